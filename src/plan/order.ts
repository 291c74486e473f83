import type { Stated } from "./dependencies.ts";
import { cycleIn, inOrder } from "./graph.ts";
import type { Problem, Task } from "./plan.ts";

export interface Link extends Stated {
  task: Task;
  parallelIn: number | undefined;
}

/** Two long runs of `[P]` tasks would need a link for every pair, so past this width one task stands between them. */
const WIDEST_JOIN = 12;

/** Fills in what each task waits for, and reports a cycle among the stated dependencies. */
export function linkTasks(links: readonly Link[]): Problem[] {
  for (const { task, tasks } of links) {
    task.dependsOn = tasks.map(({ id }) => id);
    task.waitsFor = tasks.map(({ key }) => key);
  }
  const tasks = links.map(({ task }) => task);
  const cycle = cycleIn(tasks);
  const linkOf = new Map(links.map((link) => [link.task, link]));
  addImplied(inOrder(tasks).flatMap((task) => linkOf.get(task) ?? []));
  if (!cycle[0]) return [];
  const message = `${describeCycle(cycle)}, so none of them can start. Remove one of these dependencies.`;
  return [{ severity: "error", line: cycle[0].line, message }];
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
