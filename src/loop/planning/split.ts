import * as l10n from "@vscode/l10n";
import { faultsOf } from "../../plan/draft.ts";
import { findTask } from "../../plan/graph.ts";
import { joined } from "../../plan/markdown/pieces.ts";
import { applyMarks } from "../../plan/marks.ts";
import { planOf } from "../../plan/parse.ts";
import type { Task } from "../../plan/plan.ts";
import { requireSound } from "../../plan/problems.ts";
import { insertBefore } from "../../plan/revise.ts";
import { readPlanFiles } from "../../repo/plan-store.ts";
import { findStateDir } from "../../repo/state-dir.ts";
import { excerpt } from "../../shell/excerpt.ts";
import { UserError } from "../../user-error.ts";
import { taskSection } from "../gates/review-brief.ts";
import type { PlanLocation } from "../open-loop.ts";
import { section } from "../prompt-parts.ts";
import { journalPieces, recordedRuns } from "../run/journal.ts";
import type { End } from "../run/outcome.ts";
import type { Run } from "../run/run.ts";
import { requireTask } from "../scope.ts";
import { counted } from "./plan-feature.ts";
import { askForPlan } from "./planner.ts";
import { applyEdit, planSection } from "./revision.ts";

const RUNS_SEARCHED = 5;
const MAX_TROUBLE_CHARS = 8000;

/** Puts smaller tasks before one that is too big. It stays, runs last, and must still meet every criterion. */
export async function splitTask(run: Run, location: PlanLocation, id: string): Promise<End> {
  run.emit({ type: "run.started", runId: run.id, plan: location.name });
  const files = readPlanFiles(location.path, location.name);
  const plan = requireSound(planOf(files));
  const task = requireTask(plan, id);
  if (task.status === "done") throw new UserError(`${task.id} is done, so there is nothing to split.`);
  const trouble = await troubleWith(task, run.settings.cwd);

  const { tasks } = await askForPlan(run, {
    brief: (room) =>
      joined([
        planSection(files, room),
        taskSection(task),
        section("What went wrong with it", excerpt(trouble, MAX_TROUBLE_CHARS * room)),
        `${task.id} is too big. Submit only smaller tasks, with new ids, to run before it. It stays as it is, and finishes what they leave.`,
      ]),
    faults(submission) {
      const taken = submission.tasks
        .filter((part) => findTask(plan, part.id))
        .map((part) => `${part.id} is taken. Use a new id.`);
      const faults = [...taken, ...faultsOf(submission, plan)];
      if (faults.length === 0) insertBefore(files, task.key, submission.tasks);
      return faults;
    },
  });
  await applyEdit(run, location, (current) =>
    applyMarks(insertBefore(current, task.key, tasks), [{ key: task.key, status: "pending" }]),
  );
  return { outcome: "complete", reason: l10n.t("Put {0} before {1}.", counted(tasks.length), task.id) };
}

/** The objections that the task met in the newest run that tried it. */
async function troubleWith({ key, blocker }: Task, cwd: string): Promise<string> {
  const stateDir = await findStateDir(cwd);
  if (!stateDir) return blocker ?? "";
  for (const runId of (await recordedRuns(stateDir)).slice(-RUNS_SEARCHED).toReversed()) {
    const objections: string[] = [];
    for await (const { events } of journalPieces(stateDir, runId)) {
      for (const event of events)
        if (event.type === "task.sent-back" && event.task === key) objections.push(event.feedback);
    }
    if (objections.length > 0) return joined([blocker, ...objections]);
  }
  return blocker ?? "";
}
