import assert from "node:assert/strict";
import { parsePlan, planFeature, type RunEvent, runPlan, runPrompt } from "../../src/index.ts";
import { folderWith } from "../support/folders.ts";
import { diligent, landed, planText, projectWith } from "../support/project.ts";
import { scriptedBackend } from "../support/scripted-backend.ts";

describe("the library", () => {
  it("resolves to an outcome for bad input, and tells it as the last event", async () => {
    const backend = scriptedBackend(diligent);
    const cases: [run: (options: never) => ReturnType<typeof runPlan>, options: object, reason: RegExp][] = [
      [runPlan, {}, /There is no PRD\.md/],
      [runPlan, { jobs: 0 }, /^jobs is 0, but must be a whole number/],
      [runPlan, { maxIteration: 1 }, /Did you mean maxIterations\?/],
      [runPlan, { plan: 7 }, /plan must be a string/],
      [runPlan, { cwd: "no/such/folder" }, /does not exist/],
      [runPrompt, {}, /The prompt is empty/],
      [runPrompt, { prompt: "Go on", backend: undefined, provider: "openai" }, /has no address/],
      [planFeature, { goal: " " }, /The goal is empty/],
      [planFeature, { goal: "Go on", dryRun: true }, /no dry run/],
    ];
    for (const [run, options, reason] of cases) {
      const events: string[] = [];
      const onEvent = ({ type }: RunEvent) => events.push(type);
      const outcome = await run({ backend, cwd: folderWith(), onEvent, ...options } as never);
      assert.match(outcome.reason, reason);
      assert.deepEqual([outcome.exitCode, outcome.stack, events.at(-1)], [1, undefined, "run.finished"]);
    }
    assert.deepEqual(backend.requests, []);
  });

  it("does nothing in a dry run", async () => {
    const [backend, workingDir] = [scriptedBackend(diligent), projectWith(["A-1"])];
    const { exitCode, dryRun } = await runPlan({ backend, workingDir, dryRun: true });
    assert.deepEqual(
      [exitCode, dryRun?.checks, backend.requests, landed(workingDir)],
      [0, ["sh check.sh"], [], []],
    );
  });

  it("is cancelled by its signal", async () => {
    const stop = new AbortController();
    const backend = scriptedBackend(() => (stop.abort(), "Not yet."));
    const options = { backend, cwd: folderWith(), sandbox: false, signal: stop.signal };
    assert.equal((await runPrompt({ ...options, prompt: "Go on" })).outcome, "cancelled");
  });

  it("reads a plan with its progress", () => {
    const { tasks } = parsePlan(planText(["A-1", "A-2"]), { progress: "- [x] A-1: Write part a-1\n" });
    assert.deepEqual(
      tasks.map(({ status }) => status),
      ["done", "pending"],
    );
  });
});
