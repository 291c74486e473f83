import assert from "node:assert/strict";
import { diligent, landed, projectWith, run } from "../support/project.ts";

describe("the part of a plan that is asked for", () => {
  const tasks = ["A-1", "A-2", { id: "A-3", after: ["A-1"] }];

  it("is refused when a task is unknown, or its stated dependency is open", async () => {
    const cwd = projectWith(tasks);
    assert.match((await run(cwd, diligent, { task: "A-9" })).reason, /no task A-9.*A-1, A-2, A-3/);
    assert.match((await run(cwd, diligent, { task: "A-3" })).reason, /A-3 depends on A-1.*--until A-3/);
  });

  it("is one task with --task, and all up to one with --until, on the branch that --branch names", async () => {
    const cwd = projectWith(tasks);
    assert.equal((await run(cwd, diligent, { task: "a-2", branch: "feature/x" })).exitCode, 0);
    assert.equal((await run(cwd, diligent, { until: "A-2" })).exitCode, 0);
    assert.deepEqual([landed(cwd, "feature/x"), landed(cwd, "main")], [["A-2", "A-1"], []]);
  });
});
