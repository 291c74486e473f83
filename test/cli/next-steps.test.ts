import assert from "node:assert/strict";
import { outcomeWithoutRun } from "../../src/app/no-run.ts";
import { nextSteps } from "../../src/cli/next-steps.ts";
import type { End } from "../../src/loop/run/outcome.ts";
import { projectWith, run } from "../support/project.ts";
import { call } from "../support/script.ts";

const ended = (outcome: End["outcome"], reason = "") => ({
  ...outcomeWithoutRun({ outcome, reason }),
  remaining: [{ id: "C-1", title: "" }],
});

describe("what to type after a start", () => {
  it("is never the command that has just failed", () => {
    assert.deepEqual(nextSteps(ended("failed"), { task: ["9"] }), []);
    assert.deepEqual(nextSteps(ended("paused"), { task: ["9"] }), ["Carry on: copilot-ralph start --task 9"]);
  });

  it("has the option that the run lacked", () => {
    assert.deepEqual(nextSteps(ended("blocked"), {}, ["A-1"]), [
      "Approve, and carry on: copilot-ralph start --approve A-1",
    ]);
    assert.deepEqual(nextSteps(ended("failed", "Go on without it (--allow-failing-checks)."), {}), [
      "Go on without the red check: copilot-ralph start --allow-failing-checks",
    ]);
  });

  it("names the branch of each blocked task that has one", () => {
    const blocked = [
      { id: "A-1", title: "", reason: "" },
      { id: "B-1", title: "", reason: "", branch: "ralph/blocked/B-1" },
    ];
    const [log, first, second] = nextSteps({ ...ended("blocked"), blocked }, {});
    assert.equal(log, "See what was tried: copilot-ralph log A-1");
    assert.equal(first, "To mend B-1 by hand, commit to ralph/blocked/B-1.");
    assert.match(second, /^Add what was missing to the plan, and try again: copilot-ralph start$/);
  });

  it("speaks of a question when a task has asked one", async () => {
    const outcome = await run(projectWith(["A-1"]), () => call("ask_user", { question: "Which port?" }));
    assert.match(nextSteps(outcome, {}).join("\n"), /^Answer its question.*: copilot-ralph start$/m);
  });
});
