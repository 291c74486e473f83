import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import * as l10n from "@vscode/l10n";
import { faultsOf, renderDraft } from "../../plan/draft.ts";
import { applyMarks } from "../../plan/marks.ts";
import { planOf } from "../../plan/parse.ts";
import type { PlanFiles } from "../../plan/plan.ts";
import { requireSound } from "../../plan/problems.ts";
import { exists } from "../../repo/disk.ts";
import { progressPathOf, readPlanFiles } from "../../repo/plan-store.ts";
import { textOf } from "../../shell/files.ts";
import { mask } from "../../shell/secrets.ts";
import { UserError } from "../../user-error.ts";
import { issueOf } from "../from-issue.ts";
import { isClosed } from "../live-plan.ts";
import type { PlanLocation } from "../open-loop.ts";
import { section } from "../prompt-parts.ts";
import type { End } from "../run/outcome.ts";
import type { Run } from "../run/run.ts";
import { archive, progressWithout } from "./archive.ts";
import { askPlanner, askForPlan } from "./planner.ts";
import { applyEdit, editOf, revisionOf, savePlan } from "./revision.ts";
import { runUnderWay } from "./running.ts";

/** Writes a plan for the goal, or revises the one that is there. */
export async function planFeature(run: Run, location: PlanLocation, goal: string): Promise<End> {
  run.emit({ type: "run.started", runId: run.id, plan: location.name });
  const existing = existingPlan(location);
  const intent = existing ? await intentFor(run, existing) : "replace";
  if (existing && intent === "revise") return followUp(run, location, existing, goal);

  await requireIdle(run, location);
  const draft = await askForPlan(run, {
    brief: () => section("The request", goal),
    faults(submission) {
      const faults = faultsOf(submission);
      if (faults.length === 0) requireSound(planOf(renderDraft(submission, location.name)));
      return faults;
    },
  });
  await requireIdle(run, location);
  const count = await replacePlan(run, location, renderDraft(draft, location.name, mask(goal)));
  return { outcome: "complete", reason: l10n.t("Wrote {0} with {1}.", location.name, counted(count)) };
}

/** A follow-up may be only a question, and then the Planner's answer is the result. */
async function followUp(run: Run, location: PlanLocation, files: PlanFiles, text: string): Promise<End> {
  // A revision keeps the old request, so nothing would record where the new commands came from.
  if (issueOf(text)) {
    throw new UserError(
      l10n.t(
        "An issue makes a plan of its own, and cannot revise {0}. Replace that with --force, or name another file with --plan.",
        location.name,
      ),
    );
  }
  const change = `${text}\n\n(If that is only a question, answer it in prose, and submit nothing.)`;
  const answer = await askPlanner(run, { ...revisionOf(location, files, change), mayReply: true });
  const unchanged = l10n.t("{0} is unchanged.", location.name);
  if (typeof answer === "string") return { outcome: "complete", reason: `${answer}\n\n${unchanged}` };

  const revised = await applyEdit(run, location, editOf(run, files, answer));
  if (!revised) return { outcome: "complete", reason: unchanged };
  return {
    outcome: "complete",
    reason: l10n.t("Revised {0}, which now has {1}.", location.name, counted(revised.tasks.length)),
  };
}

function existingPlan({ path, name }: PlanLocation): PlanFiles | undefined {
  return exists(path) ? readPlanFiles(path, name) : undefined;
}

async function intentFor(run: Run, files: PlanFiles): Promise<"replace" | "revise"> {
  const { tasks } = planOf(files);
  const open = tasks.filter((task) => !isClosed(task)).length;
  if (run.settings.revise && tasks.length > 0) return "revise";
  if (run.settings.force || (tasks.length > 0 && open === 0) || files.plan.trim() === "") return "replace";
  const answer = await run.ask({ kind: "unfinished-plan", plan: files.name, open });
  run.signal.throwIfAborted();
  if (answer === "replace" || (answer === "revise" && open > 0)) return answer;
  if (answer === "no") run.stop({ outcome: "cancelled", reason: l10n.t("{0} is as it was.", files.name) });
  throw new UserError(
    open > 0
      ? l10n.t(
          "{0} has {1} still open. Finish it, change it with --revise, or replace it with --force.",
          files.name,
          counted(open),
        )
      : l10n.t(
          "{0} is there already, and is not a plan. Move it, or replace it with --force, which keeps a copy.",
          files.name,
        ),
  );
}

async function requireIdle({ settings }: Run, { path, name }: PlanLocation): Promise<void> {
  if (await runUnderWay(settings.cwd, path)) {
    throw new UserError(
      l10n.t("{0} is being run. Stop the run before you replace it, or revise it instead.", name),
    );
  }
}

/** The old plan is archived. What else PROGRESS.md holds is the user's own or another plan's, and is added to. */
async function replacePlan(run: Run, location: PlanLocation, files: PlanFiles): Promise<number> {
  await mkdir(dirname(location.path), { recursive: true });
  const old = existingPlan(location);
  const theirs = old ? progressWithout(old) : textOf(progressPathOf(location.path));
  const reopened = planOf(files).tasks.map(({ key }) => ({ key, status: "pending" as const }));
  const whole = applyMarks({ ...files, progress: theirs }, reopened);
  await savePlan(run, location.path, whole, old && (await archive(location.path, old, run.id)));
  return reopened.length;
}

export function counted(tasks: number): string {
  return tasks === 1 ? l10n.t("1 task") : l10n.t("{0} tasks", tasks);
}
