import * as vscode from "vscode";
import { changedFiles, landedChange } from "../../app/history/commits.ts";
import type { OpenQuestion } from "../../app/wording/open-questions.ts";
import type { Task } from "../../plan/plan.ts";
import type { Change } from "../../repo/change.ts";
import { UserError } from "../../user-error.ts";
import { chooseTask, type Target } from "../board/choose.ts";
import { locationOf, type ShownPlan } from "../board/project.ts";
import type { WatchedRun } from "../board/watched-run.ts";
import { inertLine } from "../inert.ts";
import type { Ralph } from "../ralph.ts";
import { isDone, nameOf } from "../tasks.ts";
import { requireTrust } from "../trust.ts";
import { uriAt } from "./commit-files.ts";

export async function showChanges({ board }: Ralph, target: Target): Promise<void> {
  requireTrust();
  const { shown, task } = await chooseTask(board, target, isDone);
  const change = await landedChange(shown.project.cwd, locationOf(shown), shown.plan, task);
  if (!change)
    throw new UserError(
      vscode.l10n.t("{0} has no commit of its own on this branch, so there is no change to show.", task.id),
    );
  if (!(await openDiff(shown, task, change)))
    throw new UserError(vscode.l10n.t("{0} changed no file apart from its tick.", task.id));
}

/** Shows the change that a landing or a checkpoint asks about, and tells whether there is one. */
export async function showAskedChange({ run, asked }: OpenQuestion<WatchedRun>): Promise<boolean> {
  if (asked.kind !== "landing" && asked.kind !== "checkpoint") return false;
  const shown = run.project.planOf(run.state);
  const task = shown?.plan.tasks.find(({ key }) => key === asked.task);
  if (!shown || !task) return false;
  const change =
    asked.kind === "landing"
      ? asked.change
      : await landedChange(run.project.cwd, locationOf(shown), shown.plan, task);
  return change !== undefined && openDiff(shown, task, change);
}

async function openDiff(shown: ShownPlan, task: Task, change: Change): Promise<boolean> {
  const { cwd } = shown.project;
  const files = await changedFiles(cwd, locationOf(shown), change);
  const resources = files.map(({ path, from = path, status, binary }) => {
    const before = uriAt(from, { cwd, commit: change.base, binary });
    const after = uriAt(path, { cwd, commit: change.commit, binary });
    return [after, status === "added" ? undefined : before, status === "deleted" ? undefined : after];
  });
  if (resources.length === 0) return false;
  await vscode.commands.executeCommand("vscode.changes", inertLine(nameOf(task)), resources);
  return true;
}
