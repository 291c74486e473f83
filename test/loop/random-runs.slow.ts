import assert from "node:assert/strict";
import fc from "fast-check";
import type { RunEvent } from "../../src/loop/run/events.ts";
import { git } from "../support/folders.ts";
import { eventsOf, projectWith, run } from "../support/project.ts";
import { finish, type Script, verdict, writeFile } from "../support/script.ts";
import { until } from "../support/until.ts";

/** It prints the code that it was run on. One file may be greedy, but not two. */
const check = `grep '' *.txt; ! grep -q broken *.txt && test "$(cat *.txt | grep -c greedy)" -le 1`;

const habits = fc.record({
  after: fc.uniqueArray(fc.nat(9), { maxLength: 1 }),
  /** What its own file says at the first attempt. */
  writes: fc.constantFrom("fine", "fine", "broken", "greedy", "greedy"),
  /** Each task gives `contested` a text of its own, and all give `agreed` the same. */
  alsoWrites: fc.constantFrom(undefined, "contested", "agreed"),
  failedReviews: fc.constantFrom(0, 0, 1, Infinity),
  /** Its review lasts until no other task is being written or checked, so that those are stacked on it. */
  lingers: fc.boolean(),
});

const plans = fc.array(habits, { minLength: 4, maxLength: 5 }).map((tasks) =>
  tasks.map((task, at) => ({
    ...task,
    id: `T-${at}`,
    after: task.after.filter((other) => other < at).map((other) => `T-${other}`),
  })),
);

type Habits = typeof plans extends fc.Arbitrary<(infer Each)[]> ? Each : never;

/** A model with these habits. It keeps the brief of each task's last review, if that was a pass. */
function modelFor(tasks: Habits[]) {
  const passed = new Map<string, string>();
  const turns: string[] = [];
  const busy = new Set<string>();
  const onEvent = (event: RunEvent) => {
    if (event.type === "task.step" && ["running", "checking"].includes(event.step)) busy.add(event.task);
    else if (event.type === "task.step" || event.type === "task.sent-back") busy.delete(event.task);
  };
  const script: Script = async (seen) => {
    const { id, writes, alsoWrites, failedReviews, lingers } = tasks[Number(seen.task?.slice(2))];
    const earlier = turns.filter((turn) => turn === seen.role + id).length;
    turns.push(seen.role + id);
    passed.delete(id);
    if (seen.role === "reviewer") {
      if (lingers) await until("the others are checked", () => busy.size === 0);
      if (earlier >= failedReviews) passed.set(id, seen.brief);
      return verdict(seen, passed.has(id));
    }
    const own = writeFile(`${id}.txt`, `${earlier === 0 ? writes : `mended ${earlier}`}\n`);
    const shared = writeFile(`${alsoWrites}.txt`, alsoWrites === "agreed" ? "by all\n" : `by ${id}\n`);
    return alsoWrites ? [own, shared, finish()] : [own, finish()];
  };
  return { script, onEvent, passed };
}

const linesOf = (text: string) => text.split("\n").filter(Boolean);

describe("a run with random graphs, red checks, failed reviews and conflicts", () => {
  it("lands each task's own work alone, as it was checked and as a Reviewer passed it", async () => {
    const property = fc.asyncProperty(plans, fc.integer({ min: 2, max: 4 }), async (tasks, jobs) => {
      const cwd = projectWith(tasks, { "check.sh": check });
      const start = git(cwd, "rev-parse", "HEAD");
      const { script, onEvent, passed } = modelFor(tasks);
      const result = await run(cwd, script, { jobs, attempts: 2, onEvent });
      assert.match(result.outcome, /^(complete|blocked)$/, result.reason);

      const ownFilesIn = (range: string, id: string) => {
        const paths = linesOf(git(cwd, "diff", "--name-only", range, "--", "*.txt"));
        const shared = `${tasks.find((task) => task.id === id)?.alsoWrites}.txt`;
        assert.deepEqual(
          paths.filter((path) => path !== shared),
          [`${id}.txt`],
        );
        return paths;
      };
      const green = eventsOf(result, "check.finished").filter(({ ok }) => ok);
      const done: string[] = [];
      for (const commit of linesOf(git(cwd, "rev-list", "--reverse", `${start}..HEAD`))) {
        const id = git(cwd, "show", "-s", "--format=%(trailers:key=Ralph-Task,valueonly)", commit);
        const code = linesOf(git(cwd, "grep", "", commit, "--", "*.txt").replaceAll(`${commit}:`, ""));
        const isOfThisCode = ({ output }: { output: string }) =>
          linesOf(output).toSorted().join() === code.toSorted().join();
        assert.ok(green.some(isOfThisCode), `${id} landed unchecked.`);
        for (const path of ownFilesIn(`${commit}^!`, id)) {
          const added = `+${git(cwd, "show", `${commit}:${path}`)}\n`;
          assert.ok(passed.get(id)?.includes(added), `No Reviewer passed ${path} of ${id}.`);
        }
        done.push(id);
      }

      const blocked = result.blocked.map(({ id }) => id);
      for (const id of blocked) ownFilesIn(`HEAD...ralph/blocked/${id}`, id);
      for (const { id, after } of tasks) {
        const turnsEnded = [...done, ...blocked].filter((each) => each === id).length;
        assert.equal(turnsEnded, after.every((other) => done.includes(other)) ? 1 : 0, id);
      }
    });
    await fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: 3, endOnFailure: true });
  });
});
