import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { folderWith, git, read, write } from "../support/folders.ts";
import {
  begin,
  briefs,
  commitAll,
  diligent,
  doing,
  eventsOf,
  inTurn,
  landed,
  meanwhile,
  person,
  planText,
  projectWith,
  run,
} from "../support/project.ts";
import { finish, writeFile } from "../support/script.ts";
import { until } from "../support/until.ts";

const editApp = doing(writeFile("app.txt", "the task's\n"));

function hook(cwd: string, source: string) {
  write(cwd, { ".git/hooks/pre-commit": `#!/bin/sh\n${source}\n` });
  chmodSync(join(cwd, ".git/hooks/pre-commit"), 0o755);
}

describe("the user's checkout", () => {
  it("keeps staged, unstaged and untracked work, under a formatting check and merge.autostash", async () => {
    const cwd = projectWith(["A-1"], { "check.sh": "echo formatted | tee app.txt both.md\n", "both.md": "" });
    git(cwd, "config", "merge.autostash", "true");
    write(cwd, { "both.md": "staged\n" });
    git(cwd, "add", "both.md");
    const mine = { "both.md": "unstaged\r\n", "app.txt": "mine", "new.md": "untracked", ".env": "KEY=1" };
    write(cwd, mine);
    const status = git(cwd, "status", "--short");

    const result = await run(cwd, diligent);
    assert.deepEqual(eventsOf(result, "run.preflight")[0]?.preflight.uncommitted, [
      "app.txt",
      "both.md",
      "new.md",
    ]);
    for (const [path, text] of Object.entries(mine)) assert.equal(read(cwd, path), text);
    assert.deepEqual(
      [git(cwd, "status", "--short"), git(cwd, "show", ":both.md"), git(cwd, "stash", "list")],
      [status, "staged", ""],
    );
    assert.equal(git(cwd, "diff", "--name-only", "HEAD~", "HEAD"), "A-1.txt\nPROGRESS.md");
  });

  it("holds up a landing that would overwrite an edit, which then lands with no new request", async () => {
    const cwd = projectWith(["A-1"]);
    const first = await run(
      cwd,
      meanwhile(() => write(cwd, { "app.txt": "mine\n" }), editApp),
    );
    assert.deepEqual([first.exitCode, read(cwd, "app.txt"), landed(cwd)], [1, "mine\n", []]);
    assert.match(first.reason, /app\.txt/);

    git(cwd, "restore", "app.txt");
    const second = await run(cwd, editApp);
    assert.deepEqual([second.exitCode, second.requests, read(cwd, "app.txt")], [0, [], "the task's\n"]);
  });

  it("makes a landing wait for an unsaved editor while a person is there", async () => {
    const cwd = projectWith(["A-1"]);
    const unsaved = [join(cwd, "app.txt")];
    const running = begin(cwd, editApp, { ...person(), unsavedFiles: () => unsaved });
    const wait = await until("it waits", () => running.state.tasks.get("A-1")?.wait);
    assert.deepEqual([wait, landed(cwd)], [{ kind: "in-the-way", paths: ["app.txt"], unsaved: true }, []]);
    unsaved.pop();
    assert.deepEqual([(await running.finished).exitCode, running.requests.length], [0, 2]);
  });

  it("may take a commit and switch branch: the task is checked again, and lands where the run began", async () => {
    const cwd = projectWith(["A-1"], {
      "check.sh": "! { test -f rule && test -f A-1.txt && ! test -f obeyed; }\n",
    });
    const result = await run(cwd, (seen) => {
      if (seen.role === "reviewer" && !existsSync(join(cwd, "rule"))) {
        commitAll(cwd, { rule: "" });
        git(cwd, "switch", "--quiet", "--create", "elsewhere");
      }
      return seen.brief.includes("passed earlier") ? [writeFile("obeyed", ""), finish()] : diligent(seen);
    });
    assert.deepEqual(
      [result.exitCode, result.iterations, landed(cwd, "main"), landed(cwd)],
      [0, 2, ["A-1"], []],
    );
    assert.deepEqual(
      [git(cwd, "log", "-1", "--format=%s", "main~"), git(cwd, "status", "--short")],
      ["By hand", ""],
    );
  });

  it("is a clear stop when the run's branch is renamed", async () => {
    const cwd = projectWith(["A-1"]);
    const result = await run(
      cwd,
      meanwhile(() => git(cwd, "branch", "--move", "renamed")),
    );
    assert.match(result.reason, /main was renamed or deleted/);
    assert.equal(git(cwd, "branch"), "* renamed");
  });

  it("refuses a second start at once, naming the first", async () => {
    const cwd = projectWith(["A-1"]);
    let second = { exitCode: 0, reason: "" };
    const first = await run(
      cwd,
      meanwhile(async () => (second = await run(cwd, diligent))),
      { face: "VS Code" },
    );
    assert.deepEqual([first.exitCode, second.exitCode], [0, 1]);
    assert.match(second.reason, /VS Code/);
  });
});

describe("the user's git settings", () => {
  it("make a hook's rejection feedback, and what it reformats is what is checked", async () => {
    const cwd = projectWith([{ id: "A-1", verify: ["grep -x TIDY a"] }]);
    hook(cwd, "if grep -q bad a; then echo 'No bad words.'; exit 1; fi; echo TIDY > a; git add a");
    const result = await run(
      cwd,
      inTurn([writeFile("a", "bad"), finish()], [writeFile("a", "tidy"), finish()]),
    );
    assert.match(briefs(result)[1] ?? "", /No bad words/);
    assert.equal(git(cwd, "show", "HEAD:a"), "TIDY");
  });

  it("do not turn an empty change into a done task through a hook that writes a file", async () => {
    const cwd = projectWith(["A-1"]);
    hook(cwd, "echo 1 > stamp; git add stamp");
    assert.match((await run(cwd, doing(), { attempts: 1 })).blocked[0]?.reason ?? "", /changed nothing/);
  });

  it("sign the commit", async function () {
    if (!which.sync("ssh-keygen", { nothrow: true })) this.skip();
    const [cwd, key] = [projectWith(["A-1"]), join(folderWith(), "key")];
    execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
    for (const setting of [
      ["commit.gpgSign", "true"],
      ["gpg.format", "ssh"],
      ["user.signingKey", key],
    ])
      git(cwd, "config", ...setting);
    await run(cwd, diligent);
    assert.match(git(cwd, "cat-file", "commit", "HEAD"), /SSH SIGNATURE[^]*Ralph-Task/);
  });
});

describe("trouble with the disk", () => {
  it("is a clear stop when it is full", async function () {
    if (!existsSync("/dev/full")) this.skip();
    const cwd = projectWith(["A-1"]);
    const result = await run(cwd, diligent, {
      onEvent: ({ type }) => type === "review.finished" && writeFileSync("/dev/full", "the host's log"),
    });
    assert.match(result.reason, /disk is full/);
    assert.deepEqual([result.exitCode, landed(cwd), git(cwd, "status", "--short")], [1, [], ""]);
  });

  it("is a clear stop when the plan's folder vanishes", async () => {
    const cwd = projectWith([], { "specs/PRD.md": planText(["A-1"]) });
    const result = await run(
      cwd,
      meanwhile(() => rmSync(join(cwd, "specs"), { recursive: true })),
      { plan: "specs/PRD.md" },
    );
    assert.match(result.reason, /specs.PRD\.md/);
    assert.deepEqual(
      [result.exitCode, result.stack, landed(cwd), existsSync(join(cwd, "specs"))],
      [1, undefined, [], false],
    );
  });
});
