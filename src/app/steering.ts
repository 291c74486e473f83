import { isClosed } from "../loop/live-plan.ts";
import { type Order, postOrder } from "../loop/run/orders.ts";
import { requireTask } from "../loop/scope.ts";
import { applyMarks } from "../plan/marks.ts";
import { planOf } from "../plan/parse.ts";
import type { Task } from "../plan/plan.ts";
import { requireSound } from "../plan/problems.ts";
import { lockHolder } from "../repo/lock.ts";
import { readPlanFiles, writePlanFiles } from "../repo/plan-store.ts";
import { findStateDir } from "../repo/state-dir.ts";
import { UserError } from "../user-error.ts";
import type { PlanLocation } from "./find-plans.ts";

/** Gives an order to the run in this repository, in whichever process. False when no run, or none of that plan, is under way. */
export async function sendOrder(cwd: string, order: Order, plan?: PlanLocation): Promise<boolean> {
  const stateDir = await findStateDir(cwd);
  const holder = stateDir && (await lockHolder(stateDir));
  if (!stateDir || !holder || (plan && holder.plan !== plan.path)) return false;
  await postOrder(stateDir, holder.runId, order);
  return true;
}

/** Skips a task, whether or not its plan is being run. */
export async function skipTask(cwd: string, location: PlanLocation, id: string): Promise<Task> {
  const files = await readPlanFiles(location.path, location.name);
  const task = requireTask(requireSound(planOf(files)), id);
  if (isClosed(task))
    throw new UserError(
      `${task.id} is already ${task.status}. To reopen it, clear its mark in the plan files.`,
    );
  if (!(await sendOrder(cwd, { type: "skip", task: task.key }, location))) {
    await writePlanFiles(location.path, applyMarks(files, [{ key: task.key, status: "skipped" }]));
  }
  return task;
}
