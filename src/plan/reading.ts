import type { Plan, Problem, Task } from "./plan.ts";
import type { Sign } from "./signs.ts";

/** A task as one format's reader finds it, before ids, dependencies and PROGRESS.md are worked out. */
export interface Written extends Omit<
  Task,
  "id" | "key" | "dependsOn" | "waitsFor" | "files" | "size" | "status" | "blocker"
> {
  id?: string | undefined;
  /** What its Depends on field says, piece by piece. Absent when it has none. */
  depends?: string[] | undefined;
  /** What a remark such as "(depends on T012)" says. */
  mentioned?: string | undefined;
  /** Tasks with the same value may run side by side when they are adjacent. */
  parallelIn?: number | undefined;
  signs: Sign[];
  /** Why it may be finished though it is read as open. */
  doubts?: Problem[];
  /** It stands under a heading such as Completed, or says when it was finished. Any sign says more than this. */
  presumedDone?: boolean;
}

export interface Reading<T extends Written = Written> extends Omit<Plan, "name" | "tasks" | "notes"> {
  tasks: T[];
  problems: Problem[];
}

/** Every brief carries the context, so it has a bound however long the plan is. */
const MOST_CONTEXT = 16_000;

export function boundedContext(text: string): string {
  const context = text.replaceAll(/\n{3,}/g, "\n\n").trim();
  if (context.length <= MOST_CONTEXT) return context;
  const cut = Math.max(context.lastIndexOf("\n", MOST_CONTEXT), MOST_CONTEXT / 2);
  return `${context.slice(0, cut)}\n\n(The plan's file has the rest.)`;
}
