import assert from "node:assert/strict";
import { folderWith, git, write } from "../support/folders.ts";
import {
  commitAll,
  diligent,
  doing,
  eventsOf,
  inTurn,
  landed,
  person,
  planText,
  projectWith,
  run,
} from "../support/project.ts";
import { finish, writeFile } from "../support/script.ts";

const blankPlan = { "PRD.md": planText(["A-1"], { checks: [] }) };

describe("the preflight", () => {
  it("starts a repository in an empty folder, and says that no check has verified the result", async () => {
    const cwd = folderWith(blankPlan);
    const result = await run(cwd, diligent);
    assert.deepEqual([result.exitCode, landed(cwd), git(cwd, "status", "--short")], [0, ["A-1"], ""]);
    assert.deepEqual(
      [eventsOf(result, "run.preflight")[0]?.preflight.checks, result.landed[0]?.checks],
      [[], []],
    );
    assert.match(result.reason, /no check/);
  });

  it("offers git init where there is code, and leaves the first commit to the user", async () => {
    const cwd = folderWith({ ...blankPlan, "app.js": "" });
    assert.match((await run(cwd, diligent)).reason, /not a git repository.*git init/);
    assert.match((await run(cwd, diligent, person({ "git-init": ["no"] }))).reason, /not a git repository/);
    assert.match((await run(cwd, diligent, person({ "git-init": ["yes"] }))).reason, /no commit yet/);
  });

  for (const [what, spoil, remedy] of [
    ["a detached HEAD", (cwd: string) => git(cwd, "switch", "--detach"), /git switch -c/],
    ["no identity", (cwd: string) => git(cwd, "config", "user.name", ""), /user\.name/],
    [
      "a merge under way",
      (cwd: string) => write(cwd, { ".git/MERGE_HEAD": git(cwd, "rev-parse", "HEAD") }),
      /merge --abort/,
    ],
    [
      "a failed Setup",
      (cwd: string) => commitAll(cwd, { "PRD.md": planText(["A-1"], { setup: ["cat absent"] }) }),
      /Setup failed[^]*absent: No such/,
    ],
    [
      "a Setup that adds a dependency",
      (cwd: string) =>
        commitAll(cwd, {
          "api/Gemfile": "",
          "PRD.md": planText(["A-1"], { setup: ["echo rake >> api/Gemfile"] }),
        }),
      /Setup may not change api\/Gemfile[^]*into a task/,
    ],
  ] as const) {
    it(`says what to do about ${what}, before any request`, async () => {
      const cwd = projectWith(["A-1"]);
      spoil(cwd);
      const result = await run(cwd, diligent);
      assert.match(result.reason, remedy);
      assert.deepEqual([result.exitCode, result.requests, result.stack], [1, [], undefined]);
    });
  }

  it("lets a new project's check be red until its last task, which must make it pass", async () => {
    const cwd = folderWith({ "PRD.md": planText(["A-1", "A-2"], { checks: ["test -f main.c"] }) });
    const result = await run(cwd, (seen) =>
      seen.brief.includes("main.c` failed") ? [writeFile("main.c", ""), finish()] : diligent(seen),
    );
    assert.deepEqual([result.exitCode, result.iterations, landed(cwd)], [0, 3, ["A-1", "A-2"]]);
  });

  it("holds the last to land to a new project's check, when the last tasks run side by side", async () => {
    const tasks = ["A-1", "B-1"].map((id) => ({ id, after: [] }));
    const cwd = folderWith({ "PRD.md": planText(tasks, { checks: ["test -f main.c"] }) });
    const result = await run(cwd, (seen) =>
      seen.brief.includes("main.c` failed") ? [writeFile("main.c", ""), finish()] : diligent(seen),
    );
    assert.deepEqual([result.exitCode, result.iterations], [0, 3]);
  });

  it("infers a new project's check once it is there, and enforces it from when it passes", async () => {
    const cwd = folderWith({ "PRD.md": planText(["A-1", "A-2", "A-3"], { checks: [] }) });
    const manifest = JSON.stringify({ scripts: { test: "test ! -f bug" } });
    const script = inTurn([writeFile("package.json", manifest), finish()], [writeFile("bug", ""), finish()]);
    const result = await run(cwd, script, { attempts: 1 });
    assert.deepEqual([result.landed[0]?.checks, result.blocked[0]?.id], [["npm test"], "A-2"]);
  });

  it("holds a project whose manifests are all in subfolders to its checks from the first task", async () => {
    const cwd = projectWith([], {
      "backend/package.json": JSON.stringify({ scripts: { test: "grep fine ../app.txt" } }),
      "PRD.md": planText(["A-1", "A-2"], { checks: ["npm --prefix backend test"] }),
    });
    const result = await run(cwd, doing(writeFile("app.txt", "broken\n")), { attempts: 1 });
    assert.deepEqual([landed(cwd), result.blocked[0]?.id], [[], "A-1"]);
  });

  it("asks nothing about a check whose script a later task is to write", async () => {
    const cwd = projectWith([], {
      "package.json": JSON.stringify({ scripts: { test: 'echo "Error: no test specified" && exit 1' } }),
      "PRD.md": planText(["A-1", "A-2"], { checks: ["npm test"] }),
    });
    const { ask, asked } = person();
    assert.deepEqual([(await run(cwd, diligent, { ask, task: "A-1" })).exitCode, asked], [0, []]);
  });

  it("remembers that a new project's check has yet to pass, when it is started again", async () => {
    const cwd = folderWith({ "PRD.md": planText(["A-1", "A-2", "A-3"], { checks: ["test -f main.c"] }) });
    await run(cwd, doing(writeFile("Makefile", "")), { task: "A-1" });
    assert.equal((await run(cwd, diligent, { task: "A-2" })).exitCode, 0);
  });

  it("does not call a plan done whose checks fail on the final code", async () => {
    const result = await run(
      projectWith(["A-1"], { "PROGRESS.md": "- [x] A-1\n", "app.txt": "broken" }),
      diligent,
    );
    assert.deepEqual([result.exitCode, result.requests], [1, []]);
    assert.match(result.reason, /fails on the final code/);
  });
});
