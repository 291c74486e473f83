import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { PlanLocation } from "../loop/open-loop.ts";
import { planOf } from "../plan/parse.ts";
import type { Plan } from "../plan/plan.ts";
import { namesIn } from "../repo/disk.ts";
import { readPlanFiles } from "../repo/plan-store.ts";
import { gitDirOf } from "../repo/state-dir.ts";
import { pathWithin } from "../shell/paths.ts";
import { escapeRegExp } from "../shell/regexp.ts";
import { UserError } from "../user-error.ts";

export type { PlanLocation };

export const DEFAULT_PLAN = "PRD.md";

/** Where other tools keep their plans. `*` stands for any text in one name, and letter case does not matter. */
const USUAL_PLACES = [
  "prd.md",
  "prd.json",
  "fix_plan.md",
  "@fix_plan.md",
  "implementation_plan.md",
  "tasks.md",
  ".ralph/fix_plan.md",
  "scripts/ralph/prd.json",
  "tasks/prd*.md",
  "tasks/prd.json",
  "specs/*/tasks.md",
  ".kiro/specs/*/tasks.md",
  "openspec/changes/*/tasks.md",
];

export function planAt(cwd: string, plan: string): PlanLocation {
  const path = resolve(cwd, plan);
  return { path, name: pathWithin(cwd, path) ?? path };
}

/** The plan as it stands on disk. It may have problems. */
export function readPlan({ path, name }: PlanLocation): Plan {
  return planOf(readPlanFiles(path, name));
}

/** Undefined if it cannot be read. */
export function planIfAny(location: PlanLocation): Plan | undefined {
  try {
    return readPlan(location);
  } catch {
    return undefined;
  }
}

export function isUsualPlace(name: string): boolean {
  return USUAL_PLACES.some((place) => patternOf(place).test(name));
}

/** Every plan in the usual places, PRD.md first. Of the others, only files in which tasks are found count. */
export function findPlans(cwd: string): PlanLocation[] {
  const paths = USUAL_PLACES.flatMap((place) => matching(cwd, place.split("/")));
  const plans = paths.map((path) => planAt(cwd, path));
  const others = plans.filter(({ name }) => name !== DEFAULT_PLAN);
  return [
    ...plans.filter(({ name }) => name === DEFAULT_PLAN),
    ...others.filter((plan) => plans.length === 1 || planIfAny(plan)?.tasks.length),
  ];
}

/** The plan that was named, else PRD.md, else the only one found, else the one that `choose` gives. */
export async function choosePlan(
  cwd: string,
  named: string | undefined,
  choose?: (plans: PlanLocation[]) => Promise<PlanLocation | undefined>,
): Promise<PlanLocation> {
  const folder = resolve(cwd, named ?? ".");
  const isFolder = named !== DEFAULT_PLAN && (await stat(folder).catch(() => undefined))?.isDirectory();
  if (named !== undefined && !isFolder) return planAt(cwd, named);
  if (namesIn(folder).includes(DEFAULT_PLAN)) return planAt(cwd, join(folder, DEFAULT_PLAN));

  const plans = findPlans(folder).map(({ path }) => planAt(cwd, path));
  const chosen = plans.length > 1 ? await choose?.(plans) : plans[0];
  if (chosen) return chosen;
  if (plans.length > 1)
    throw new UserError(
      `There are several plans. Name one of them:\n${plans.map(({ name }) => `  ${name}`).join("\n")}`,
    );
  const above = await folderWithPlanAbove(folder);
  throw new UserError(
    above
      ? `There is no ${DEFAULT_PLAN} in ${folder}, but there is one in ${above}. Work from that folder.`
      : `There is no ${DEFAULT_PLAN} in ${folder}, and no plan in the usual places. Have the Planner write one (\`copilot-ralph plan "your goal"\`), or name your plan's file.`,
  );
}

/** It looks no higher than the repository's root. */
async function folderWithPlanAbove(folder: string): Promise<string | undefined> {
  const parent = dirname(folder);
  if (parent === folder || (await gitDirOf(folder))) return undefined;
  return existsSync(join(parent, DEFAULT_PLAN)) ? parent : folderWithPlanAbove(parent);
}

function matching(folder: string, [first, ...rest]: string[]): string[] {
  if (first === undefined) return [folder];
  const pattern = patternOf(first);
  const names = namesIn(folder)
    .filter((name) => pattern.test(name))
    .sort();
  return names.flatMap((name) => matching(join(folder, name), rest));
}

function patternOf(place: string): RegExp {
  return new RegExp(`^${place.split("*").map(escapeRegExp).join("[^/]*")}$`, "i");
}
