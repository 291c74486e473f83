import { dependencyReader, type Stated } from "./dependencies.ts";
import { cycleIn, inOrder } from "./graph.ts";
import type { Problem, Task } from "./plan.ts";
import type { Written } from "./reading.ts";

interface Link extends Stated {
  task: Task;
  parallelIn: number | undefined;
}

/** Two long runs of `[P]` tasks would need a link for every pair, so past this width one task stands between them. */
const WIDEST_JOIN = 12;

/** Fills in what each task waits for, and gives what is wrong with the stated dependencies. */
export function linkTasks(pairs: readonly { task: Task; written: Written }[]): Problem[] {
  const tasks = pairs.map(({ task }) => task);
  const hasParallelTags = pairs.some(({ written }) => written.parallelIn !== undefined);
  const statedBy = dependencyReader(tasks, hasParallelTags);
  const links = new Map<Task, Link>();
  for (const { task, written } of pairs) {
    const stated = statedBy(task, written);
    task.dependsOn = stated.tasks.map(({ id }) => id);
    task.waitsFor = stated.tasks.map(({ key }) => key);
    links.set(task, { ...stated, task, parallelIn: written.parallelIn });
  }
  const cycle = cycleIn(tasks);
  addImplied(inOrder(tasks).flatMap((task) => links.get(task) ?? []));
  const problems = [...links.values()].flatMap((link) => link.problems);
  if (!cycle[0]) return problems;
  const message = `${describeCycle(cycle)}, so none of them can start. Remove one of these dependencies.`;
  return [...problems, { severity: "error", line: cycle[0].line, message }];
}

export function describeCycle(cycle: readonly { id: string }[]): string {
  const ids = [...cycle, ...cycle.slice(0, 1)].map(({ id }) => id);
  return `The dependencies form a cycle (${(ids.length > 12 ? [...ids.slice(0, 10), "…"] : ids).join(" → ")})`;
}

/** Every link points backwards in `links`, which is an order that the stated ones allow, so no cycle can arise. */
function addImplied(links: readonly Link[]): void {
  // The earlier tasks that nothing waits for yet: waiting for these is waiting for all.
  const ends = new Set<string>();
  let run: { group: number | undefined; after: string[] } = { group: undefined, after: [] };
  for (const { task, followsOrder, parallelIn } of links) {
    if (followsOrder) {
      const joinsRun = parallelIn !== undefined && parallelIn === run.group;
      const after = joinsRun ? run.after : [...ends];
      run = { group: parallelIn, after: after.length > WIDEST_JOIN ? [task.key] : after };
      task.waitsFor = [...new Set([...task.waitsFor, ...after])];
    }
    for (const key of task.waitsFor) ends.delete(key);
    ends.add(task.key);
  }
}
