import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { clean } from "../../src/app/clean.ts";
import { planAt } from "../../src/app/find-plans.ts";
import { Follower } from "../../src/app/follow.ts";
import { hintTasks, runningPlan, sendOrder, skipTask } from "../../src/app/steering.ts";
import { git, write } from "../support/folders.ts";
import { begin, diligent, landed, projectWith, run, statuses } from "../support/project.ts";
import { finish, writeFile } from "../support/script.ts";
import { until } from "../support/until.ts";

describe("steering", () => {
  it("between runs, skips an open task and refuses the rest", async () => {
    const cwd = projectWith(["A-1", "B-1"]);
    const plan = planAt(cwd, "PRD.md");
    await skipTask(cwd, plan, "b-1");
    assert.deepEqual(statuses(cwd), { "A-1": "pending", "B-1": "skipped" });
    await assert.rejects(skipTask(cwd, plan, "B-1"), /already skipped/);
    await assert.rejects(skipTask(cwd, plan, "Z"), /has no task Z\. Its tasks are A-1, B-1/);
    await assert.rejects(hintTasks(cwd, plan, "Be brief"), /No run of PRD\.md/);
    assert.equal(await sendOrder(cwd, { type: "stop" }), false);
  });

  it("hints and pauses the run of its own plan, which cannot be cleaned meanwhile", async () => {
    const cwd = projectWith(["A-1", "B-1"]);
    const plan = planAt(cwd, "PRD.md");
    const { finished, requests, state, events } = begin(cwd, async (seen) => {
      await until("the run is paused", () => state.ending);
      return diligent(seen);
    });
    await until("the Executor is asked", () => requests.length > 0);

    assert.deepEqual(await runningPlan(cwd), plan);
    await assert.rejects(clean(cwd, "a test"), /already under way/);
    assert.equal(await sendOrder(cwd, { type: "stop" }, planAt(cwd, "other.md")), false);
    await hintTasks(cwd, plan, "Be brief");
    await until("the hint arrives", () =>
      events.some((event) => event.type === "task.hinted" && event.task === "A-1"),
    );
    await sendOrder(cwd, { type: "pause" });

    assert.deepEqual([(await finished).outcome, landed(cwd)], ["paused", ["A-1"]]);
    assert.equal((await new Follower(cwd).look())?.phase, "ended");
  });
});

describe("a hint that comes before any task", () => {
  it("waits for the first, and no later one", async () => {
    const handle = begin(projectWith(["A-1", "B-1"]), diligent);
    handle.steer({ type: "hint", text: "Be brief" });
    await handle.finished;
    const hinted = handle.requests.filter((seen) => JSON.stringify(seen).includes("Be brief"));
    assert.deepEqual([...new Set(hinted.map(({ task }) => task))], ["A-1"]);
  });
});

describe("cleaning", () => {
  it("removes what is ours, says so, and leaves blocked work and the user's own", async () => {
    const cwd = projectWith(["A-1"]);
    const cache = join(homedir(), "cache-to-clean");
    process.env.XDG_CACHE_HOME = cache;
    try {
      await run(cwd, () => [writeFile("a.txt", "a"), finish("blocked")], {
        ask: async ({ kind }) => (kind === "blocked" ? undefined : "ask"),
      });
      write(cwd, { "mine.txt": "mine" });
      const before = git(cwd, "status", "--short");
      const { removed, keptBranches } = await clean(cwd, "a test");

      assert.match(
        removed.join("\n"),
        /^Workspaces: 1\nRefs .*\nRuns in the journal: 1\n.*unfinished work, and hints: 1\nRemembered/,
      );
      assert.deepEqual(keptBranches, ["ralph/blocked/A-1"]);
      assert.equal(
        git(cwd, "for-each-ref", "--format=%(refname)"),
        "refs/heads/main\nrefs/heads/ralph/blocked/A-1",
      );
      assert.deepEqual(readdirSync(join(cache, "copilot-ralph")), []);
      assert.ok(!existsSync(join(cwd, ".git/ralph/decisions.json")));
      assert.equal(git(cwd, "status", "--short"), before);
      assert.deepEqual((await clean(cwd, "a test")).removed, []);
    } finally {
      delete process.env.XDG_CACHE_HOME;
    }
  });
});
