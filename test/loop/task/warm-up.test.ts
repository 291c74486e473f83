import assert from "node:assert/strict";
import type { Backend } from "../../../src/agent/backend.ts";
import { startPlan } from "../../../src/app/runs.ts";
import { settingsFrom } from "../../../src/app/settings.ts";
import { diligent, landed, projectWith } from "../../support/project.ts";
import { finish, type Script } from "../../support/script.ts";
import { scriptedBackend } from "../../support/scripted-backend.ts";
import { until } from "../../support/until.ts";

/** Runs one task whose Executor answers only when a Reviewer's conversation has been opened. */
async function runWith(script: Script, failures = 0) {
  const cwd = projectWith(["A-1"]);
  const reviewers = { opened: 0, closed: 0 };
  const scripted = scriptedBackend(async (seen) => {
    await until("a Reviewer's conversation is open", () => reviewers.opened > 0);
    return script(seen);
  });
  const open: Backend["open"] = async (setup) => {
    const conversation = await scripted.open(setup);
    if (!setup.tools.some(({ name }) => name === "submit_review")) return conversation;
    if (++reviewers.opened <= failures) throw new Error("Not now.");
    return Object.assign(conversation, { close: async () => reviewers.closed++ });
  };
  await startPlan(settingsFrom({ sandbox: false, cwd }, "start"), { backend: { ...scripted, open } })
    .finished;
  return { landed: landed(cwd), asked: scripted.requests.map(({ role }) => role), ...reviewers };
}

describe("the Reviewer's conversation", () => {
  it("is opened while the Executor works, and is the one that gives the verdict", async () => {
    assert.deepEqual(await runWith(diligent), {
      landed: ["A-1"],
      asked: ["executor", "reviewer"],
      opened: 1,
      closed: 1,
    });
  });

  it("is opened again for the review if it could not be opened early", async () => {
    const { landed, opened } = await runWith(diligent, 1);
    assert.deepEqual({ landed, opened }, { landed: ["A-1"], opened: 2 });
  });

  it("is closed without a request when there is nothing to review", async () => {
    assert.deepEqual(await runWith(() => finish("blocked", "It cannot be done.")), {
      landed: [],
      asked: ["executor"],
      opened: 1,
      closed: 1,
    });
  });
});
