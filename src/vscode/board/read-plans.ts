import { findPlans, planAt, type PlanLocation } from "../../app/find-plans.ts";
import { type PlanStatus, statusOf } from "../../app/status.ts";
import type { RunState } from "../../loop/run/state.ts";
import { planOf } from "../../plan/parse.ts";
import type { Plan, PlanFiles } from "../../plan/plan.ts";
import { exists } from "../../repo/disk.ts";
import { readPlanFiles } from "../../repo/plan-store.ts";
import { messageOf } from "../../user-error.ts";

export interface ReadPlan {
  location: PlanLocation;
  files: PlanFiles | undefined;
  plan: Plan;
  statusIn(run: RunState | undefined): PlanStatus;
}

interface Search {
  cwd: string;
  /** Plans outside the usual places. */
  named: Iterable<string>;
  /** The last reading, which saves parsing what has not changed. */
  known: readonly ReadPlan[];
  unsavedText(path: string): string | undefined;
}

/** Every plan in a folder, as it stands in its editor. One that cannot be read has that as its problem. */
export function readPlans(search: Search): ReadPlan[] {
  const paths = new Set(findPlans(search.cwd).map(({ path }) => path));
  // A plan must not vanish from under someone who is retyping its only task.
  for (const path of [...search.named, ...search.known.map(({ location }) => location.path)])
    if (exists(path)) paths.add(path);
  return [...paths].map((path) => read(planAt(search.cwd, path), search));
}

function read(location: PlanLocation, search: Search): ReadPlan {
  const { path, name } = location;
  try {
    const saved = readPlanFiles(path, name);
    const files = { ...saved, plan: search.unsavedText(path) ?? saved.plan };
    const known = search.known.find((each) => each.location.path === path);
    if (known?.files?.plan === files.plan && known.files.progress === files.progress) return known;
    return reading(location, files, planOf(files));
  } catch (error) {
    const problem = { severity: "error", line: 1, message: messageOf(error) } as const;
    return reading(location, undefined, { ...planOf({ name, plan: "" }), problems: [problem] });
  }
}

function reading(location: PlanLocation, files: PlanFiles | undefined, plan: Plan): ReadPlan {
  return { location, files, plan, statusIn: (run) => statusOf(plan, run) };
}
