import assert from "node:assert/strict";
import fc from "fast-check";
import { Scheduler, type Turn } from "../../src/loop/scheduler.ts";
import { dependentsOf, upTo } from "../../src/plan/graph.ts";
import type { Task } from "../../src/plan/plan.ts";

const everything = { wants: () => true, holdsBack: () => false };

function taskOf(key: string, waitsFor: string[] = [], files: string[] = []) {
  return { key, id: key, waitsFor, files, description: files.join(" "), status: "pending" } as Task;
}

/** A graph without cycles, whose tasks stand in any order. */
const graphs = fc
  .array(fc.array(fc.nat(), { maxLength: 2 }), { minLength: 1, maxLength: 10 })
  .map((rows) =>
    rows.map((needs, at) => ({ key: `T${at}`, needs: at ? needs.map((need) => `T${need % at}`) : [] })),
  )
  .chain((rows) => fc.shuffledSubarray(rows, { minLength: rows.length }));
const endings = fc.constantFrom("lands", "carries", "carries", "blocks");

describe("the scheduler", () => {
  it("starts no task early or twice at once, and ends with all done that no block holds up", () => {
    const steps = fc.infiniteStream(fc.tuple(fc.nat(), endings));
    const property = fc.property(graphs, fc.integer({ min: 1, max: 4 }), steps, (rows, jobs, choices) => {
      const tasks = rows.map(({ key, needs }) => taskOf(key, [...new Set(needs)]));
      const scheduler = new Scheduler(everything);
      const turns: Turn[] = [];
      const blocked: Task[] = [];
      const groupOf = ({ carried, task }: Turn) => [...carried, task];
      for (let count = 0; ; count++) {
        assert.ok(count <= tasks.length * 2, "It never ends.");
        for (let turn; turns.length < jobs && (turn = scheduler.next(tasks)); turns.push(turn)) {
          const [group, taken] = [groupOf(turn), [...turns.flatMap(groupOf), ...blocked]];
          assert.ok(
            group.every((task) => task.status === "pending" && !taken.includes(task)),
            "Taken twice.",
          );
          const needed = group.flatMap(({ key }) => upTo(tasks, key));
          assert.ok(
            needed.every((task) => task.status === "done" || group.includes(task)),
            "Started early.",
          );
        }
        const [which, ending] = choices.next().value;
        const [turn] = turns.splice(which % turns.length, 1);
        if (!turn) break;
        const how =
          ending === "blocks" ? "resting" : ending === "carries" && turn.mayCarry ? "carried" : "over";
        if (how === "resting") blocked.push(...groupOf(turn));
        if (how === "over") for (const task of groupOf(turn)) task.status = "done";
        scheduler.end(turn, how);
      }
      // Carried work also stays open when the task that would have taken it along is held up.
      const heldUp = blocked.flatMap((task) => [task, ...dependentsOf(tasks, task.key)]);
      const excused = heldUp
        .flatMap(({ key }) => upTo(tasks, key))
        .flatMap((task) => [task, ...dependentsOf(tasks, task.key)]);
      assert.ok(
        blocked.length > 0
          ? tasks.every((task) => task.status === "done" || excused.includes(task))
          : tasks.every(({ status }) => status === "done"),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 1500 });
  });

  it("bounds a chain of carries", () => {
    const tasks = Array.from({ length: 40 }, (_, at) => taskOf(`T${at}`, at ? [`T${at - 1}`] : []));
    const scheduler = new Scheduler(everything);
    let turn = scheduler.next(tasks);
    for (; turn?.mayCarry; turn = scheduler.next(tasks)) scheduler.end(turn, "carried");
    assert.equal(turn?.carried.length, 23);
  });

  it("keeps apart tasks that name the same file", () => {
    const tasks = [taskOf("A", [], ["a.js"]), taskOf("B", [], ["a.js"]), taskOf("C", [], ["c.js"])];
    const scheduler = new Scheduler(everything);
    assert.deepEqual(
      tasks.map(() => scheduler.next(tasks)?.task.key),
      ["A", "C", undefined],
    );
  });
});
