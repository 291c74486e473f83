import { indexById } from "./ids.ts";
import type { Plan, Task } from "./plan.ts";
import type { Size } from "./size.ts";

type Waiting = Pick<Task, "key" | "waitsFor" | "priority">;

const LENGTHS: Record<Size, number> = { small: 1, medium: 2, large: 3 };

/** The open tasks that can start: the one that heads the longest chain first, then by priority and file order. */
export function readyTasks(tasks: readonly Task[], closed: (task: Task) => boolean): Task[] {
  const ordered = inOrder(tasks);
  const settled = new Set<string>();
  const ready = new Set<Task>();
  for (const task of ordered) {
    if (!task.waitsFor.every((key) => settled.has(key))) continue;
    if (closed(task)) settled.add(task.key);
    else ready.add(task);
  }
  const behind = new Map<string, number>();
  const chainOf = (task: Task): number =>
    (closed(task) ? 0 : LENGTHS[task.size ?? "medium"]) + (behind.get(task.key) ?? 0);
  for (const task of ordered.toReversed()) {
    const length = chainOf(task);
    for (const key of task.waitsFor) behind.set(key, Math.max(behind.get(key) ?? 0, length));
  }
  return byPriority(tasks.filter((task) => ready.has(task))).toSorted((a, b) => chainOf(b) - chainOf(a));
}

/** The task and all that it waits for, however indirectly, in file order. */
export function upTo(tasks: readonly Task[], key: string): Task[] {
  const reached = reach(key, new Map(tasks.map((task) => [task.key, task.waitsFor])));
  return tasks.filter((task) => reached.has(task.key));
}

/** All that waits for the task, however indirectly, in file order. */
export function dependentsOf(tasks: readonly Task[], key: string): Task[] {
  const waiters = new Map(tasks.map((task): [string, string[]] => [task.key, []]));
  for (const task of tasks) for (const awaited of task.waitsFor) waiters.get(awaited)?.push(task.key);
  const reached = reach(key, waiters);
  return tasks.filter((task) => task.key !== key && reached.has(task.key));
}

export function findTask(plan: Plan, idAsTyped: string): Task | undefined {
  return indexById(plan.tasks)(idAsTyped.trim());
}

/** Priority and file order, except that a task is put off until after all it waits for. Cycles are left out. */
export function inOrder<T extends Waiting>(tasks: readonly T[]): T[] {
  const placed = new Set<string>();
  const putOff = new Map<string, { task: T; missing: number }[]>();
  const ordered: T[] = [];
  for (const task of byPriority(tasks)) {
    const awaited = task.waitsFor.filter((key) => !placed.has(key));
    const waiter = { task, missing: awaited.length };
    for (const key of awaited) if (!putOff.get(key)?.push(waiter)) putOff.set(key, [waiter]);
    const released = awaited.length === 0 ? [task] : [];
    for (const next of released) {
      ordered.push(next);
      placed.add(next.key);
      for (const each of putOff.get(next.key) ?? []) if (--each.missing === 0) released.push(each.task);
    }
  }
  return ordered;
}

/** The tasks of one cycle, each waiting for the next; none when there is no cycle. */
export function cycleIn<T extends Waiting>(tasks: readonly T[]): T[] {
  const ordered = new Set(inOrder(tasks));
  const stuck = new Map(tasks.filter((task) => !ordered.has(task)).map((task) => [task.key, task]));
  const path = new Set<T>();
  let [task] = stuck.values();
  while (task && !path.has(task)) {
    path.add(task);
    task = task.waitsFor.map((key) => stuck.get(key)).find(Boolean);
  }
  return task ? [...path].slice([...path].indexOf(task)) : [];
}

function byPriority<T extends Waiting>(tasks: readonly T[]): T[] {
  const last = Number.MAX_SAFE_INTEGER;
  return tasks.toSorted((a, b) => (a.priority ?? last) - (b.priority ?? last));
}

function reach(start: string, links: Map<string, string[]>): Set<string> {
  const reached = new Set([start]);
  for (const key of reached) for (const next of links.get(key) ?? []) reached.add(next);
  return reached;
}
