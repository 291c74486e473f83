import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { planAt } from "../../src/app/find-plans.ts";
import { RALPH_TOOLS, type ToolHost } from "../../src/app/ralph-tools.ts";
import { readStatus } from "../../src/app/status.ts";
import { ownRun, type ToolRun } from "../../src/app/tool-run.ts";
import { begin, projectWith } from "../support/project.ts";
import { finish, runCommand, withLenientReviewer } from "../support/script.ts";
import { until } from "../support/until.ts";

describe("the ralph_ tools", () => {
  const script = withLenientReviewer(({ step }) =>
    step === 0 ? runCommand("touch made.txt # \u202E") : finish(),
  );

  function toolsOn(cwd: string, confirms: boolean[]) {
    const runs: ToolRun[] = [];
    const host: ToolHost = {
      folders: async () => [cwd],
      plan: () => assert.fail("No plan was asked for."),
      async start() {
        const handle = begin(cwd, script, { ask: () => new Promise(() => {}) });
        const run = ownRun("start", handle);
        runs.push(run);
        return run;
      },
      statuses: async () => [await readStatus(cwd, planAt(cwd, "PRD.md"))],
      runs: async () => runs.filter(({ state }) => !state.outcome),
      confirm: async () => confirms.shift() ?? assert.fail("The user was asked once too often."),
    };
    return (name: keyof typeof RALPH_TOOLS, input: object = {}) =>
      RALPH_TOOLS[name].call(host, input, new AbortController().signal);
  }

  it("grant a policy or a command only when the user confirms it", async () => {
    const cwd = projectWith(["A-1"]);
    const use = toolsOn(cwd, [false, true, false, true]);
    assert.match(await use("ralph_start", { answer: null }), /Commands are not confined/);
    assert.match(await use("ralph_start", { answer: "Allow All" }), /did not confirm/);
    assert.match(await use("ralph_start", { answer: "whatever" }), /not one of the answers/);
    await use("ralph_start", { answer: "ask" });
    await until("the command waits, with nothing hidden", async () =>
      (await use("ralph_status")).includes("touch made.txt # \\u{202e}"),
    );
    assert.match(await use("ralph_start", { answer: "once" }), /did not confirm/);
    await use("ralph_start", { answer: "once" });
    await until("the task is done", async () => /1 of 1 .* Not running/.test(await use("ralph_status")));
    assert.ok(existsSync(join(cwd, "made.txt")));
  });

  it("say what is wrong with a call, and start nothing for an answer that nobody waits for", async () => {
    const use = toolsOn(projectWith(["A-1"]), []);
    assert.match(await use("ralph_plan"), /not valid[^]*goal/);
    assert.match(await use("ralph_start", { answer: "yes" }), /No question waits/);
    assert.equal(await use("ralph_stop"), "Nothing is running.");
  });
});
