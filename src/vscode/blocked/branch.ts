import type { Task } from "../../plan/plan.ts";
import type { ShownPlan } from "../board/project.ts";

/** The branch that holds a blocked task's work. After its run, only the reason in PROGRESS.md names it. */
export function branchOf({ lastRun }: ShownPlan, { key, blocker = "" }: Task): string | undefined {
  return lastRun?.tasks.get(key)?.branch ?? / branch (ralph\/blocked\/\S+)\.$/.exec(blocker)?.[1];
}

/** Call it before blocked tasks are tried again. It rejects when the user would rather not go on. */
export async function settleHandWork(shown: ShownPlan, isRetried: (task: Task) => boolean): Promise<void> {
  const tasks = shown.plan.tasks.filter((task) => task.status === "blocked" && isRetried(task));
  for (const task of tasks) {
    const branch = branchOf(shown, task);
    if (branch) await (await import("./loose-edits.ts")).settleEdits(shown.project.cwd, task.id, branch);
  }
}
