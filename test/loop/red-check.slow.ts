import assert from "node:assert/strict";
import { stagesOf } from "../../src/loop/project/stages.ts";
import { folderWith, git, write } from "../support/folders.ts";
import {
  briefs,
  diligent,
  doing,
  eventsOf,
  inTurn,
  person,
  planText,
  projectWith,
  run,
  statuses,
} from "../support/project.ts";
import { finish, writeFile } from "../support/script.ts";

const red = { "old.txt": "broken\n" };
const independent = ["A-1", "B-1"].map((id) => ({ id, after: [] }));

describe("a check that is red before the run", () => {
  it("gets one attempt and a stop that says so, and that work lands once the check is allowed to fail", async () => {
    const cwd = projectWith(independent, red);
    const first = await run(cwd, diligent);
    assert.deepEqual([first.exitCode, first.requests.length, first.blocked], [1, 1, []]);
    assert.match(first.reason, /red before the run[^]*old\.txt:broken[^]*--allow-failing-checks/);

    const second = await run(cwd, diligent, { allowFailingChecks: true, task: "A-1" });
    assert.deepEqual([second.exitCode, second.iterations, second.failingChecks], [0, 0, ["sh check.sh"]]);
  });

  it("is not tried on task after task when the first gives up", async () => {
    const result = await run(projectWith(independent, red), () => finish("blocked", "It needs a database."));
    assert.equal(result.requests.length, 1);
    assert.match(result.reason, /red before the run[^]*needs a database/);
  });

  it("can be mended by the first task, which is shown its output", async () => {
    const cwd = projectWith(["A-1"], red);
    const result = await run(cwd, doing(writeFile("old.txt", "fine\n")), person({ "red-check": ["try"] }));
    assert.match(briefs(result)[0] ?? "", /yours to mend[^]*old\.txt:broken/);
    assert.equal(result.exitCode, 0);
  });

  it("can be mended with a copy of .env, which is remembered and never committed", async () => {
    const cwd = projectWith(["A-1", "A-2"], { "check.sh": "test -f .env\n" });
    write(cwd, { ".env": "A=1" });
    const { ask, asked } = person({ "red-check": ["copy"] });
    await run(cwd, diligent, { ask, task: "A-1" });
    assert.equal((await run(cwd, diligent)).exitCode, 0);
    assert.deepEqual(
      asked.map((question) => "ignored" in question && question.ignored),
      [[".env"]],
    );
    assert.equal(git(cwd, "ls-files", ".env"), "");
  });

  it("can be allowed to fail, which is remembered until it first passes", async () => {
    const cwd = projectWith(["A-1", "A-2", "A-3"], red);
    await run(cwd, diligent, { ...person({ "red-check": ["allow"] }), task: "A-1" });
    const script = inTurn(
      [writeFile("old.txt", "fine\n"), finish()],
      [writeFile("app.txt", "broken\n"), finish()],
    );
    const result = await run(cwd, script, { attempts: 1 });
    assert.match(eventsOf(result, "run.notice")[0]?.message ?? "", /may fail until/);
    assert.deepEqual(statuses(cwd), { "A-1": "done", "A-2": "done", "A-3": "blocked" });
  });

  it("keeps the green stages of a chain enforced, and names the red one", async () => {
    const cwd = projectWith([], {
      "package.json": JSON.stringify({ scripts: { test: "true && sh check.sh && test -f types" } }),
      "PRD.md": planText(["A-1"], { checks: [] }),
    });
    const result = await run(cwd, doing(writeFile("app.txt", "broken\n")), {
      allowFailingChecks: true,
      attempts: 1,
    });
    assert.match(eventsOf(result, "run.notice")[0]?.message ?? "", /at its stage test -f types/);
    assert.match(result.blocked[0]?.reason ?? "", /`sh check.sh` failed/);
  });

  it("has its stages found through scripts and after a cd", () => {
    const scripts = { pretest: "lint", test: "npm run both && types", both: "a && b", loop: "npm run loop" };
    const cwd = folderWith({ "package.json": JSON.stringify({ scripts }) });
    assert.deepEqual(stagesOf("npm test", cwd), ["lint", "a", "b", "types"]);
    assert.deepEqual(stagesOf("cd api && lint && unit", cwd), ["cd api && lint", "cd api && unit"]);
    for (const whole of ["npm run loop", "a && b || true"]) assert.deepEqual(stagesOf(whole, cwd), [whole]);
  });
});
