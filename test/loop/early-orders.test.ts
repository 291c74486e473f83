import assert from "node:assert/strict";
import { begin, diligent, landed, projectWith, statuses } from "../support/project.ts";

describe("an order given before the first task starts", () => {
  it("is obeyed", async () => {
    const cwd = projectWith(["A-1", "A-2"]);
    const run = begin(cwd, diligent);
    run.steer({ type: "skip", task: "A-1" });
    run.steer({ type: "hint", task: "A-2", text: "Keep it short." });
    await run.finished;

    assert.deepEqual([statuses(cwd), landed(cwd)], [{ "A-1": "skipped", "A-2": "done" }, ["A-2"]]);
    assert.match(run.requests[0]?.brief ?? "", /Keep it short\./);
  });
});
