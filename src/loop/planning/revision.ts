import type { Submission } from "../../agent/tools/submit-plan.ts";
import { faultsOf } from "../../plan/draft.ts";
import { fenced, joined } from "../../plan/markdown/pieces.ts";
import { planOf } from "../../plan/parse.ts";
import type { Plan, PlanFiles } from "../../plan/plan.ts";
import { revise } from "../../plan/revise.ts";
import { readPlanFiles, writePlanFiles } from "../../repo/plan-store.ts";
import { clip } from "../../shell/clip.ts";
import { plannedTasks } from "../live-plan.ts";
import type { PlanLocation } from "../open-loop.ts";
import { section } from "../prompt-parts.ts";
import type { Run } from "../run/run.ts";
import { consentsFor, requireConsent } from "./consent.ts";
import type { PlannerRequest } from "./planner.ts";
import { rebased } from "./rebase.ts";

const MAX_PLAN_CHARS = 60_000;

/** A change to a plan, which can be applied to whatever its text is by then. */
export type Edit = (files: PlanFiles) => PlanFiles;

export function planSection(files: PlanFiles, room: number): string {
  const done = planOf(files)
    .tasks.filter(({ status }) => status === "done")
    .map(({ id }) => id);
  return section(
    `The plan as it stands (${files.name})`,
    joined([
      fenced(clip(files.plan, MAX_PLAN_CHARS * room)),
      done.length > 0 && `Finished, and not to be changed: ${done.join(", ")}`,
    ]),
  );
}

/** Asks the Planner to change `files`, which is the plan as it stood when the Planner began. */
export function revisionOf({ path, name }: PlanLocation, files: PlanFiles, change: string): PlannerRequest {
  return {
    brief: (room) =>
      joined([
        planSection(files, room),
        section("The change that is wanted", change),
        "Submit only new and changed tasks, in order. To place a new task, list the task before it too, with all but its id empty. Leave title and overview empty to keep them.",
      ]),
    faults(submission) {
      const current = readPlanFiles(path, name);
      const { draft } = rebased(submission, planOf(files), planOf(current));
      const faults = draft.tasks.length > 0 ? faultsOf(draft, planOf(current)) : [];
      if (faults.length === 0) revise(current, draft, draft.remove ?? []);
      return faults;
    },
  };
}

/** The edit that a submission makes to `files`. Where the user has changed the same part since, theirs stands. */
export function editOf(run: Run, files: PlanFiles, submission: Submission): Edit {
  return (current) => {
    const { draft, overruled } = rebased(submission, planOf(files), planOf(current));
    if (overruled.length > 0) {
      const message = `You changed ${overruled.join(", ")} while the Planner worked, and your version is kept.`;
      run.emit({ type: "run.notice", message });
    }
    return revise(current, draft, draft.remove ?? []);
  };
}

/**
 * Undefined when it changes nothing. The files are read again after each wait, for the Planner or for an answer:
 * the user, or a run, may have changed them.
 */
export async function applyEdit(
  run: Run,
  { path, name }: PlanLocation,
  edit: Edit,
): Promise<Plan | undefined> {
  const current = readPlanFiles(path, name);
  const edited = edit(current);
  if (edited.plan === current.plan) return undefined;
  const consents = await consentsFor(run, path, current, edited);
  if (consents.length === 0) return savePlan(run, path, edited);
  for (const consent of consents) await requireConsent(run, consent);
  return savePlan(run, path, edit(readPlanFiles(path, name)));
}

export async function savePlan(run: Run, path: string, files: PlanFiles, archived?: string): Promise<Plan> {
  run.signal.throwIfAborted();
  await writePlanFiles(path, files);
  const plan = planOf(files);
  run.emit({ type: "plan.written", plan: files.name, tasks: plannedTasks(plan), archived });
  return plan;
}
