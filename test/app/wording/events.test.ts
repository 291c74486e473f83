import assert from "node:assert/strict";
import { wordMilestone } from "../../../src/app/wording/events.ts";
import { begin, inTurn, projectWith } from "../../support/project.ts";
import { finish, writeFile } from "../../support/script.ts";

describe("a run's milestones", () => {
  it("tell a second attempt from a first", async () => {
    const told: (string | undefined)[] = [];
    const script = inTurn([finish()], [writeFile("a.txt", "a"), finish()]);
    const running = begin(projectWith(["A-1"]), script, {
      onEvent: (event) =>
        event.type === "iteration.started" && told.push(wordMilestone(event, running.state)),
    });
    await running.finished;
    assert.deepEqual(told, ["A-1 has begun: Write part a-1", "A-1 is on attempt 2."]);
  });
});
