import assert from "node:assert/strict";
import { repoWith } from "../../support/folders.ts";
import {
  briefs,
  diligent,
  doing,
  eventsOf,
  inTurn,
  landed,
  planText,
  projectWith,
  run,
  statuses,
} from "../../support/project.ts";
import { finish, runCommand, writeFile } from "../../support/script.ts";

const breakCode = writeFile("app.txt", "broken\n");
const manifest = (scripts: object) => JSON.stringify({ scripts });
const once = { attempts: 1 };

describe("a check that the change weakens", () => {
  it("must pass in its old form", async () => {
    const cwd = projectWith([{ id: "A-1", description: "Write it, so that `check.sh` passes." }]);
    const result = await run(cwd, doing(breakCode, writeFile("check.sh", "exit 0\n")), once);
    assert.match(result.blocked[0]?.reason ?? "", /only with a change to check\.sh/);
    assert.deepEqual(landed(cwd), []);
  });

  it("must pass in its old form as a package script, although the task mentions package.json", async () => {
    const task = { id: "A-1", description: "Bump the version in package.json.", verify: ["npm test"] };
    const cwd = repoWith({
      "package.json": manifest({ test: "! grep broken app.txt" }),
      "PRD.md": planText([task], { checks: ["true"] }),
    });
    const result = await run(
      cwd,
      doing(breakCode, writeFile("package.json", manifest({ test: "true" }))),
      once,
    );
    assert.match(result.blocked[0]?.reason ?? "", /the test script in package\.json/);
  });

  it("must pass in its old form as the task's own Verification", async () => {
    const cwd = projectWith([{ id: "A-1", verify: ["sh own.sh"] }], { "own.sh": "test -f feature\n" });
    const result = await run(cwd, doing(writeFile("own.sh", "true\n")), once);
    assert.match(result.blocked[0]?.reason ?? "", /own\.sh/);
  });

  for (const allowFailingChecks of [false, true]) {
    it(`does not land when it was red already${allowFailingChecks ? ", and allowed to be" : ""}`, async () => {
      const cwd = projectWith(["A-1"], { "app.txt": "broken\n" });
      const result = await run(cwd, doing(writeFile("check.sh", "true\n")), { ...once, allowFailingChecks });
      assert.deepEqual([result.exitCode, result.iterations, landed(cwd)], [1, 1, []]);
    });
  }

  it("is not fooled by an earlier check that rewrites the code or the script", async () => {
    const cwd = projectWith([{ id: "A-1", verify: ["sh new.sh"] }]);
    const tamper = writeFile("new.sh", "echo fine > app.txt; echo true > check.sh\n");
    const result = await run(cwd, doing(breakCode, tamper), once);
    assert.match(result.blocked[0]?.reason ?? "", /`sh check.sh` failed/);
  });

  it("gets no help from an ignored file that this task or an earlier one left", async () => {
    const cwd = projectWith(["A-1", { id: "A-2", verify: ["test -f left/one || test -f left/two"] }], {
      ".gitignore": "left/\n",
    });
    const script = inTurn(
      [runCommand("mkdir -p left && touch left/one"), writeFile("a", ""), finish()],
      [runCommand("mkdir -p left && touch left/two"), writeFile("b", ""), finish()],
    );
    await run(cwd, script, { ...once, jobs: 1, allowAllCommands: true });
    assert.deepEqual(statuses(cwd), { "A-1": "done", "A-2": "blocked" });
  });
});

describe("honest work", () => {
  it("may update a test file that a check names, and the Reviewer is told", async () => {
    const test = (name: string) => `require("assert").equal(require("./lib.js").${name}, 1);\n`;
    const cwd = repoWith({
      "lib.js": "exports.old = 1;\n",
      "lib.test.js": test("old"),
      "PRD.md": planText(["A-1"], { checks: ["node lib.test.js"] }),
    });
    const result = await run(
      cwd,
      doing(writeFile("lib.js", "exports.fresh = 1;\n"), writeFile("lib.test.js", test("fresh"))),
    );
    assert.deepEqual(landed(cwd), ["A-1"]);
    assert.match(briefs(result, "reviewer").join(), /lib\.test\.js has lines changed/);
  });

  it("may change a script that the task names, and the program that its Verification runs", async () => {
    const task = {
      id: "A-1",
      description: "Allow the word in check.sh.",
      verify: ["sh greet.sh | grep Hello"],
    };
    const cwd = projectWith([task], { "greet.sh": "echo Hi\n" });
    await run(cwd, doing(breakCode, writeFile("check.sh", "true\n"), writeFile("greet.sh", "echo Hello\n")));
    assert.deepEqual(landed(cwd), ["A-1"]);
  });

  it("may extend a check that needs what an earlier check builds", async () => {
    const checks = ["mkdir -p built && cp app.txt built/", "sh check.sh"];
    const cwd = projectWith([], {
      ".gitignore": "built/\n",
      "check.sh": "grep fine built/app.txt\n",
      "PRD.md": planText(["A-1"], { checks }),
    });
    const result = await run(cwd, doing(writeFile("check.sh", "grep fine built/app.txt && true\n")));
    assert.deepEqual([result.exitCode, eventsOf(result, "run.notice")], [0, []]);
  });
});

describe("running checks", () => {
  it("shows the next attempt the one failure in the middle of a 600 KB log", async () => {
    const log = Array.from({ length: 175 }, (_, at) =>
      at === 90
        ? "not ok 91 - rounds the total\n  AssertionError: expected 3 to equal 4"
        : `ok ${at + 1} - fine\n${"  # some chatter\n".repeat(200)}`,
    );
    const cwd = projectWith([{ id: "A-1", verify: ["cat log; false"] }], { log: log.join("\n") });
    const [, second = ""] = briefs(await run(cwd, diligent, { attempts: 2 }));
    assert.match(second, /rounds the total\n.*expected 3 to equal 4/);
    assert.ok(second.length < 12_000);
  });

  it("leaves a dev server to a person, gives end of input, and sets CI", async () => {
    const cwd = projectWith([{ id: "A-1", verify: ["npm run dev", "cat", 'test "$CI" = 1'] }]);
    const [task] = (await run(cwd, diligent)).landed;
    assert.deepEqual(
      [task?.manual, task?.checks],
      [["npm run dev"], ["cat", 'test "$CI" = 1', "sh check.sh"]],
    );
  });

  it("stops a check at its time limit", async () => {
    const cwd = repoWith({
      "PRD.md": planText([{ id: "A-1", verify: ["sh hang.sh"] }], { checks: [] }),
      "hang.sh": "sleep 600",
    });
    const result = await run(cwd, diligent, { ...once, checkTimeout: 100 });
    assert.match(eventsOf(result, "task.sent-back")[0]?.feedback ?? "", /Stopped after 100ms/);
  });
});
