import type { Task } from "../../plan/plan.ts";
import type { ShownPlan } from "../board/project.ts";

/** The branch that holds a blocked task's work. After its run, only the reason in PROGRESS.md names it. */
export function branchOf({ lastRun }: ShownPlan, { key, blocker = "" }: Task): string | undefined {
  return lastRun?.tasks.get(key)?.branch ?? / branch (ralph\/blocked\/\S+)\.$/.exec(blocker)?.[1];
}

/** Offers to commit the user's edits to blocked tasks' work. It rejects when the user would rather not go on. */
export async function prepareRetry(shown: ShownPlan, isRetried: (task: Task) => boolean): Promise<void> {
  const tasks = shown.plan.tasks.filter((task) => task.status === "blocked" && isRetried(task));
  for (const task of tasks) {
    const branch = branchOf(shown, task);
    if (branch)
      await (await import("./uncommitted-edits.ts")).offerToCommit(shown.project.cwd, task.id, branch);
  }
}
