import assert from "node:assert/strict";
import { startSplit } from "../../../src/app/runs.ts";
import { read } from "../../support/folders.ts";
import { begin, type Extras, person, projectWith } from "../../support/project.ts";
import { call } from "../../support/script.ts";
import { until } from "../../support/until.ts";
import { plan, submit, task } from "./planning.ts";

describe("the Planner's edits to a plan that is being run", () => {
  const adding = [submit([task("A-2", { verification: ["touch made"] })])];

  async function whileRun(extras: Extras, act: (cwd: string) => Promise<void>) {
    const cwd = projectWith(["A-1", "A-9"]);
    const loop = begin(cwd, () => ({ trouble: "silent" }), extras);
    await until("the task is under way", () => loop.requests.length > 0);
    await act(cwd).finally(() => loop.steer({ type: "stop" }));
    await loop.finished;
  }

  it("add commands only when the user agrees, where there is no sandbox", () =>
    whileRun({}, async (cwd) => {
      const { ask, asked } = person({ "new-commands": ["no", "yes"] });
      assert.match(
        (await plan(cwd, "More", adding, { revise: true })).reason,
        /nobody agreed[^]*- touch made/,
      );
      assert.match((await plan(cwd, "A-1", adding, {}, startSplit)).reason, /nobody agreed/);
      assert.equal((await plan(cwd, "More", adding, { revise: true, ask })).outcome, "cancelled");
      assert.doesNotMatch(read(cwd, "PRD.md"), /touch made/);
      await plan(cwd, "More", adding, { revise: true, ask });
      assert.match(read(cwd, "PRD.md"), /touch made/);
      assert.deepEqual(asked[1], { kind: "new-commands", id: "1", plan: "PRD.md", commands: ["touch made"] });
    }));

  it("add commands unasked when that run allows all commands", () =>
    whileRun({ allowAllCommands: true }, async (cwd) => {
      assert.equal((await plan(cwd, "More", adding, { revise: true })).outcome, "complete");
    }));

  it("remove an open task only when the user agrees, whatever commands may run", () =>
    whileRun({ allowAllCommands: true }, async (cwd) => {
      const removing = [call("submit_plan", { title: "", overview: "", tasks: [], remove: ["A-9"] })];
      const { ask } = person({ "removed-tasks": ["no", "yes"] });
      assert.match((await plan(cwd, "Less", removing, { revise: true })).reason, /nobody agreed[^]*- A-9: /);
      assert.equal((await plan(cwd, "Less", removing, { revise: true, ask })).outcome, "cancelled");
      assert.match(read(cwd, "PRD.md"), /A-9/);
      await plan(cwd, "Less", removing, { revise: true, ask });
      assert.doesNotMatch(read(cwd, "PRD.md"), /A-9/);
    }));
});
