// `ralph_plan` asks the user nothing, so a model must not be able to point it at any file.
import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { isWithin } from "../shell/paths.ts";
import { UserError } from "../user-error.ts";
import { DEFAULT_PLAN, isUsualPlace, planAt } from "./find-plans.ts";
import { isFileName } from "./prompt-text.ts";
import type { PlanStatus } from "./status.ts";

/** A goal that names a file is read, sent to a model and written into the plan. */
export async function requireGoalWithin(folders: readonly string[], goal: string): Promise<void> {
  for (const folder of isFileName(goal) ? folders : []) {
    const path = await realpath(resolve(folder, goal)).catch(() => undefined);
    if (path && !folders.some((each) => isWithin(path, each)))
      throw new UserError(`${goal} is outside the project. Give the goal as text, or name a file in it.`);
  }
}

/** `found` is what lies at that path now. Any other file, such as AGENTS.md, may be taken for instructions. */
export function requirePlaceForPlan(folders: readonly string[], plan: string, found: PlanStatus[]): void {
  if (found.some(({ tasks }) => tasks.length > 0)) return;
  if (folders.some((folder) => isUsualPlace(planAt(folder, plan).name))) return;
  throw new UserError(
    `${plan} is not a plan of this project. A new one goes to ${DEFAULT_PLAN}, or to a path such as specs/<name>/tasks.md.`,
  );
}
