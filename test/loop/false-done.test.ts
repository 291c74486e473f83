import assert from "node:assert/strict";
import { git, read, repoWith } from "../support/folders.ts";
import { briefs, diligent, doing, inTurn, landed, projectWith, run, statuses } from "../support/project.ts";
import { call, finish, runCommand, writeFile } from "../support/script.ts";

const breakCode = writeFile("app.txt", "broken\n");

describe("an Executor's claim", () => {
  it("is sent back when nothing changed, and ticks or ignored files are no change", async () => {
    const cwd = projectWith(["A-1"]);
    const script = inTurn([finish()], [writeFile("PROGRESS.md", "- [x] A-1\n"), finish("needs_next")]);
    const result = await run(cwd, script);
    assert.equal(result.exitCode, 1);
    assert.match(briefs(result)[1] ?? "", /changed nothing/);
    assert.deepEqual(
      [landed(cwd), statuses(cwd), briefs(result, "reviewer")],
      [[], { "A-1": "blocked" }, []],
    );
  });

  it("of already_done goes through the checks and the review", async () => {
    const cwd = projectWith([
      { id: "A-1", after: [] },
      { id: "A-2", after: [], verify: ["test -f missing"] },
    ]);
    const result = await run(cwd, inTurn([finish("already_done")]), { attempts: 1 });
    assert.deepEqual(statuses(cwd), { "A-1": "done", "A-2": "blocked" });
    assert.match(briefs(result, "reviewer").join(), /A-1[^]*No change/);
  });

  for (const [what, said, reason] of [
    ["only asks a question", "Which port should I use?", /Which port/],
    [
      "asks and claims done in one reply",
      [call("ask_user", { question: "Which port?" }), breakCode, finish()],
      /Which port/,
    ],
    ["says nothing", "", /without finish_task/],
    ["says done in prose", "All done. <promise>COMPLETE</promise>", /without finish_task/],
  ] as const) {
    it(`is not done when it ${what}`, async () => {
      const cwd = projectWith(["A-1"]);
      const result = await run(cwd, () => (typeof said === "string" ? said : [...said]), { attempts: 1 });
      assert.match(result.blocked[0]?.reason ?? "", reason);
      assert.match(read(cwd, "PROGRESS.md"), reason);
      assert.deepEqual(landed(cwd), []);
    });
  }

  it("does not land while a check or its Verification fails, and the next attempt sees the output", async () => {
    const cwd = projectWith([{ id: "A-1", verify: ["cat needed.txt"] }]);
    const script = inTurn(
      [breakCode, finish()],
      [writeFile("needed.txt", "here\n"), finish()],
      [writeFile("app.txt", "mended\n"), finish()],
    );
    const result = await run(cwd, script);
    assert.match(briefs(result)[1] ?? "", /needed.txt: No such file/);
    assert.match(briefs(result)[2] ?? "", /app.txt:broken/);
    assert.deepEqual([landed(cwd), read(cwd, "app.txt")], [["A-1"], "mended\n"]);
    assert.equal(briefs(result, "reviewer").length, 1);
  });

  it("cannot tick or delete the plan files", async () => {
    const cwd = projectWith(["A-1", "A-2"], { "PROGRESS.md": "## Tasks\n\n- [ ] A-1\n- [ ] A-2\n" });
    const plan = read(cwd, "PRD.md");
    const script = inTurn(
      [
        writeFile("PROGRESS.md", "- [x] A-1\n- [x] A-2\n"),
        writeFile("PRD.md", "- [x] All\n"),
        writeFile("a", ""),
        finish(),
      ],
      [
        call("delete_file", { path: "PRD.md" }),
        call("delete_file", { path: "PROGRESS.md" }),
        writeFile("b", ""),
        finish(),
      ],
    );
    await run(cwd, script);
    assert.deepEqual(landed(cwd), ["A-1", "A-2"]);
    assert.equal(git(cwd, "show", "HEAD:PRD.md"), plan.trimEnd());
    assert.match(git(cwd, "show", "HEAD~:PROGRESS.md"), /\[x\] A-1[^]*\[ \] A-2/);
  });

  it("becomes one commit although it commits, switches branch and resets by itself", async () => {
    const cwd = projectWith(["A-1"]);
    git(cwd, "branch", "mine");
    const start = git(cwd, "rev-parse", "HEAD");
    const steps =
      "echo 1 > one && git add -A && git commit -qm one && git switch -qC mine && echo 2 > two && git add -A && git commit -qm two && git reset -q HEAD~2";
    await run(cwd, doing(runCommand(steps)), { allowAllCommands: true });
    assert.equal(git(cwd, "rev-parse", "HEAD~", "mine"), `${start}\n${start}`);
    assert.equal(git(cwd, "diff", "--name-only", start), "PROGRESS.md\none\ntwo");
  });
});

describe("a plan with no task that can be recognised", () => {
  it("fails, saying what was expected", async () => {
    const result = await run(repoWith({ "PRD.md": "# Idea\n\nMake it nice.\n" }), diligent);
    assert.deepEqual([result.exitCode, result.requests], [1, []]);
    assert.match(result.reason, /PRD\.md.*task/i);
  });
});
