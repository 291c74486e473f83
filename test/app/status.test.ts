import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { planAt } from "../../src/app/find-plans.ts";
import { Follower } from "../../src/app/follow.ts";
import { readStatus, statusJson } from "../../src/app/status.ts";
import { Decisions } from "../../src/loop/run/decisions.ts";
import { Journal } from "../../src/loop/run/journal.ts";
import { approvalOf } from "../../src/loop/scope.ts";
import { acquireLock } from "../../src/repo/lock.ts";
import { folderWith } from "../support/folders.ts";
import { planText, projectWith } from "../support/project.ts";

/** A repository whose journal says that A is being checked. */
async function midRun() {
  const cwd = projectWith(["A-1", "B-1"]);
  const [stateDir, plan] = [join(cwd, ".git", "ralph"), planAt(cwd, "PRD.md")];
  const lock = await acquireLock(stateDir, { face: "VS Code", plan: plan.path, runId: "1" });
  const journal = new Journal(stateDir, "1");
  journal.append({
    type: "plan.read",
    tasks: [{ key: "A-1", id: "A-1", title: "", status: "pending" }],
    at: 0,
  });
  journal.append({ type: "task.step", task: "A-1", step: "checking", attempt: 1, at: 0 });
  return { cwd, plan, lock, journal };
}

describe("status", () => {
  it("shows an approval that is awaited, until it is given", async () => {
    const cwd = projectWith([{ id: "A-1", fields: "**Approval**: required" }, "B-1"], {
      "PROGRESS.md": "- [x] A-1: Write part a-1\n",
    });
    const read = () => readStatus(cwd, planAt(cwd, "PRD.md"));
    const { plan, tasks } = await read();
    assert.deepEqual(
      tasks.map(({ awaitsApproval }) => awaitsApproval),
      [true, false],
    );

    const decisions = Decisions.load(join(cwd, ".git", "ralph"));
    await decisions.add("approved", [approvalOf(plan, plan.tasks[0])]);
    assert.equal((await read()).tasks[0].awaitsApproval, false);
  });

  it("comes from the files alone, and writes nothing", async () => {
    const cwd = folderWith({
      "PRD.md": planText(["A-1", { id: "A-2", after: ["A-1"], verify: ["node a.js", "npm run dev"] }]),
      "PROGRESS.md": "- [x] A-1: Write part a-1\n",
    });
    const common = { criteria: ["It is there"], dependsOn: [], checks: [], manual: [] };
    assert.deepEqual(statusJson(await readStatus(cwd, planAt(cwd, "PRD.md"))), {
      plan: "PRD.md",
      running: false,
      tasks: [
        { ...common, id: "A-1", title: "Write part a-1", state: "done" },
        {
          ...common,
          id: "A-2",
          title: "Write part a-2",
          state: "pending",
          dependsOn: ["A-1"],
          checks: ["node a.js"],
          manual: ["npm run dev"],
        },
      ],
    });
    assert.deepEqual(readdirSync(cwd).sort(), ["PRD.md", "PROGRESS.md"]);
  });

  it("shows a task's step only while its run lives", async () => {
    const { cwd, plan, lock, journal } = await midRun();
    const states = async () => (await readStatus(cwd, plan)).tasks.map(({ state }) => state);
    journal.close();
    assert.deepEqual(await states(), ["checking", "pending"]);
    await lock.release();
    assert.deepEqual(await states(), ["pending", "pending"]);
  });
});

describe("following a run", () => {
  it("finds none outside a repository, or before the first", async () => {
    for (const cwd of [folderWith(), projectWith(["A-1"])])
      assert.equal(await new Follower(cwd).look(), undefined);
  });

  it("gives each event once, and tells a crash from a live run", async () => {
    const { cwd, lock, journal } = await midRun();
    const follower = new Follower(cwd);
    const look = async () => {
      const followed = await follower.look();
      return [followed?.phase, followed?.face, followed?.news.map(({ type }) => type)];
    };
    assert.deepEqual(await look(), ["running", "VS Code", ["plan.read", "task.step"]]);
    journal.append({ type: "task.skipped", task: "A-1", at: 1 });
    journal.close();
    await lock.release();
    assert.deepEqual(await look(), ["crashed", undefined, ["task.skipped"]]);
  });
});
