// What the commands and the views ask about a task.
import type { TaskStatus } from "../app/status.ts";
import { closes, isUnderWay, type RunState, type TaskActivity } from "../loop/run/state.ts";
import type { Task } from "../plan/plan.ts";

export function nameOf({ id, title }: Pick<Task, "id" | "title">): string {
  return `${id}: ${title}`;
}

export function isOpen({ state }: TaskStatus): boolean {
  return !closes(state);
}

export function isBlocked({ state }: TaskStatus): boolean {
  return state === "blocked";
}

export function isDone({ state }: TaskStatus): boolean {
  return state === "done";
}

export function tasksUnderWay({ tasks }: RunState): TaskActivity[] {
  return [...tasks.values()].filter(({ state }) => isUnderWay(state));
}
