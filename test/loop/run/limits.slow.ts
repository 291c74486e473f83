import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { processesNaming } from "../../shell/commands.ts";
import { folderWith, read } from "../../support/folders.ts";
import { begin, briefs, diligent, doing, eventsOf, landed, projectWith, run } from "../../support/project.ts";
import { finish, runCommand, withLenientReviewer, writeFile } from "../../support/script.ts";
import { until } from "../../support/until.ts";

describe("the end of a run", () => {
  it("by a stop leaves no process, and keeps the work for the next start", async () => {
    const [cwd, outside] = [projectWith(["A-1"]), folderWith({ "child.sh": 'touch "$0.up"; sleep 600' })];
    const stop = new AbortController();
    const script = doing(writeFile("half", "done"), runCommand(`sh '${outside}/child.sh' & sleep 600`));
    const running = begin(cwd, script, { allowAllCommands: true, signal: stop.signal });
    await until("the child runs", () => existsSync(join(outside, "child.sh.up")));
    stop.abort();
    assert.equal((await running.finished).exitCode, 2);
    assert.deepEqual(processesNaming(outside), []);

    const second = await run(cwd, doing());
    assert.match(briefs(second)[0] ?? "", /Earlier work on this is in place, in: half/);
    assert.equal(read(cwd, "half"), "done");
  });

  it("by a stop at any step repeats no request", async () => {
    const cwd = projectWith(["A-1"]);
    const roles: string[] = [];
    for (const step of ["checking", "reviewing", "landing", "none"]) {
      const stop = new AbortController();
      const result = await run(cwd, diligent, {
        signal: stop.signal,
        onEvent: (event) => event.type === "task.step" && event.step === step && stop.abort(),
      });
      assert.equal(result.exitCode, step === "none" ? 0 : 2);
      roles.push(...result.requests.map(({ role }) => role));
    }
    assert.deepEqual([roles, landed(cwd)], [["executor", "reviewer"], ["A-1"]]);
  });

  it("by the time limit exits 3", async () => {
    const result = await run(projectWith(["A-1"]), () => ({ trouble: "silent" }), { timeout: 100 });
    assert.deepEqual([result.exitCode, result.blocked], [3, []]);
  });

  it("by the iteration limit exits 4, after landing what was paid for", async () => {
    const cwd = projectWith(["A-1", "A-2"]);
    assert.deepEqual([(await run(cwd, diligent, { maxIterations: 1 })).exitCode, landed(cwd)], [4, ["A-1"]]);
  });

  it("by the token limit exits 4, with no further request", async () => {
    const result = await run(projectWith(["A-1"]), diligent, { maxTokens: 1 });
    assert.deepEqual([result.exitCode, result.requests.length, result.blocked], [4, 1, []]);
  });

  it("does not come from a command that outlasts the stall timeout, nor from many steps", async () => {
    const script = withLenientReviewer(({ step }) => {
      if (step === 0) return runCommand("sleep 0.4");
      return step < 60 ? writeFile("a", String(step)) : finish();
    });
    const result = await run(projectWith(["A-1"]), script, { stallTimeout: 200, allowAllCommands: true });
    assert.deepEqual([result.exitCode, result.iterations, eventsOf(result, "waiting")], [0, 1, []]);
  });
});
