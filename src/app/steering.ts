import { setTimeout as sleep } from "node:timers/promises";
import { isClosed } from "../loop/live-plan.ts";
import { runUnderWay } from "../loop/planning/running.ts";
import { type Order, postOrder } from "../loop/run/orders.ts";
import { isUnderWay } from "../loop/run/state.ts";
import { requireTask } from "../loop/scope.ts";
import { applyMarks } from "../plan/marks.ts";
import { planOf } from "../plan/parse.ts";
import type { Task } from "../plan/plan.ts";
import { requireSound } from "../plan/problems.ts";
import { readPlanFiles, writePlanFiles } from "../repo/plan-store.ts";
import { UserError } from "../user-error.ts";
import { planAt, type PlanLocation } from "./find-plans.ts";
import { readStatus } from "./status.ts";

const STOP_TIMEOUT_MS = 30_000;
const POLL_MS = 50;

/** Gives an order to the run in this repository, in whichever process. False when no run, or none of that plan, is under way. */
export async function sendOrder(cwd: string, order: Order, plan?: PlanLocation): Promise<boolean> {
  const run = await runUnderWay(cwd, plan?.path);
  if (run) await postOrder(run.stateDir, run.runId, order);
  return run !== undefined;
}

/** The plan that is being run in this repository, if one is. */
export async function runningPlan(cwd: string): Promise<PlanLocation | undefined> {
  const run = await runUnderWay(cwd);
  return run && planAt(cwd, run.plan);
}

/** Waits for a run that was told to stop, so that the next command finds the repository free. */
export async function untilIdle(cwd: string): Promise<void> {
  const deadline = Date.now() + STOP_TIMEOUT_MS;
  while (await runningPlan(cwd)) {
    if (Date.now() > deadline)
      throw new UserError("The run was told to stop, but has not ended. Press Ctrl+C twice where it runs.");
    await sleep(POLL_MS);
  }
}

/** Passes a hint to one open task, or to all that are under way, and gives those. With none under way, it waits for the next. */
export async function hintTasks(
  cwd: string,
  location: PlanLocation,
  text: string,
  id?: string,
): Promise<Task[]> {
  if (text.trim() === "") throw new UserError("The hint is empty. Say what the task should know.");
  const { plan, run, tasks } = await readStatus(cwd, location);
  const named = run && id !== undefined ? requireOpen(requireTask(plan, id)) : undefined;
  if (!run || !(await sendOrder(cwd, { type: "hint", text, task: named?.key }, location)))
    throw new UserError(`No run of ${plan.name} is under way. Write the hint into the task's text instead.`);
  return named ? [named] : tasks.filter(({ state }) => isUnderWay(state)).map(({ task }) => task);
}

/** Skips a task, whether or not its plan is being run. */
export async function skipTask(cwd: string, location: PlanLocation, id: string): Promise<Task> {
  const files = readPlanFiles(location.path, location.name);
  const task = requireOpen(requireTask(requireSound(planOf(files)), id));
  if (!(await sendOrder(cwd, { type: "skip", task: task.key }, location))) {
    await writePlanFiles(location.path, applyMarks(files, [{ key: task.key, status: "skipped" }]));
  }
  return task;
}

function requireOpen(task: Task): Task {
  if (!isClosed(task)) return task;
  throw new UserError(
    `${task.id} is already ${task.status}. To reopen it, clear its mark in the plan files.`,
  );
}
