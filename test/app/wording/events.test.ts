import assert from "node:assert/strict";
import { wordMilestone } from "../../../src/app/wording/events.ts";
import { begin, type Extras, inTurn, projectWith } from "../../support/project.ts";
import { finish, writeFile } from "../../support/script.ts";

async function toldOfTwoAttempts(options: Extras = {}) {
  const told: (string | undefined)[] = [];
  const script = inTurn([finish()], [writeFile("a.txt", "a"), finish()]);
  const running = begin(projectWith(["A-1"]), script, {
    ...options,
    onEvent: (event) => event.type === "iteration.started" && told.push(wordMilestone(event, running.state)),
  });
  await running.finished;
  return told;
}

describe("a run's milestones", () => {
  it("tell a second attempt from a first", async () => {
    assert.deepEqual(await toldOfTwoAttempts(), ["A-1 has begun: Write part a-1", "A-1 is on attempt 2."]);
  });

  it("name the model that an attempt escalates to", async () => {
    const told = await toldOfTwoAttempts({ attempts: 2, escalateModel: "strong" });
    assert.deepEqual(told, ["A-1 has begun: Write part a-1", "A-1 is on attempt 2, with strong."]);
  });
});
