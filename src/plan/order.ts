import { dependencyReader, type Stated } from "./dependencies.ts";
import { cycleIn, inOrder } from "./graph.ts";
import { duplicatesIn } from "./keys.ts";
import type { Problem, Task } from "./plan.ts";
import type { Written } from "./reading.ts";

interface Link extends Omit<Stated, "tasks"> {
  task: Task;
  parallelIn: number | undefined;
}

/** Two long runs of `[P]` tasks would need a link for every pair, so past this width one task stands between them. */
const WIDEST_JOIN = 12;

export interface LinkProblems {
  /** What is unsure or wrong about each task, in file order. It no longer matters once the task is done. */
  doubts: Problem[][];
  errors: Problem[];
}

/** Fills in what each task waits for. */
export function linkTasks(pairs: readonly { task: Task; written: Written }[]): LinkProblems {
  const tasks = pairs.map(({ task }) => task);
  const hasParallelTags = pairs.some(({ written }) => written.parallelIn !== undefined);
  const statedBy = dependencyReader(tasks, hasParallelTags);
  const links = new Map<Task, Link>();
  for (const { task, written } of pairs) {
    const { tasks: awaited, followsOrder, problems } = statedBy(task, written);
    task.dependsOn = awaited.map(({ id }) => id);
    task.waitsFor = awaited.map(({ key }) => key);
    links.set(task, { task, followsOrder, problems, parallelIn: written.parallelIn });
  }
  const ordered = inOrder(tasks);
  const cycle = ordered.length < tasks.length ? cycleIn(tasks) : [];
  addImplied(ordered.flatMap((task) => links.get(task) ?? []));
  const message = `${describeCycle(cycle)}, so none of them can start. Remove one of these dependencies.`;
  return {
    doubts: pairs.map(({ task, written }) => [
      ...(written.doubts ?? []),
      ...(links.get(task)?.problems ?? []),
    ]),
    errors: duplicatesIn(tasks).concat(cycle[0] ? { severity: "error", line: cycle[0].line, message } : []),
  };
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
