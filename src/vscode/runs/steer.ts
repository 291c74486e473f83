// Each way to correct a run's course. They resolve to what the user is told, or to the run that they had to start.
import * as vscode from "vscode";
import { UserError } from "../../user-error.ts";
import { prepareRetry } from "../blocked/branch.ts";
import { chooseTask, type Target } from "../board/choose.ts";
import { locationOf } from "../board/project.ts";
import type { WatchedRun } from "../board/watched-run.ts";
import { inertLine } from "../inert.ts";
import { askForText, inputText, onlyOrPicked } from "../prompts.ts";
import type { Ralph } from "../ralph.ts";
import { isBlocked, isOpen } from "../tasks.ts";
import { requireTrust } from "../trust.ts";
import { onFirst, type Request } from "./launch.ts";
import { startLoop } from "./start.ts";

/** Asks nothing, and stops every run in the window. */
export async function stop({ board }: Ralph): Promise<string> {
  await board.refresh();
  const { runs } = board;
  await Promise.all(runs.map((run) => run.steer({ type: "stop" })));
  return runs.length > 0
    ? vscode.l10n.t("Stopping. The work so far is kept.")
    : vscode.l10n.t("Nothing is running.");
}

export async function pause(ralph: Ralph, target: Target): Promise<string> {
  await (await chooseLoop(ralph, target)).steer({ type: "pause" });
  return vscode.l10n.t("The loop will pause when the tasks under way have ended.");
}

export async function hint(ralph: Ralph, target: Target): Promise<string> {
  const named = target.task ? await chooseTask(ralph.board, target, isOpen) : undefined;
  const loop = await chooseLoop(ralph, { plan: named?.shown.path ?? target.plan });
  const title = named
    ? vscode.l10n.t("Hint for {0}", inertLine(named.task.id))
    : vscode.l10n.t("Hint for the Tasks Under Way");
  const text =
    target.text ?? (await askForText(title, vscode.l10n.t("The Executor reads it at its next step.")));
  if (loop.state.outcome) throw new UserError(vscode.l10n.t("The loop ended before the hint was given."));
  await loop.steer({ type: "hint", text, task: named?.task.key });
  return vscode.l10n.t("The hint is on its way.");
}

export async function skip({ board }: Ralph, target: Target): Promise<string> {
  requireTrust();
  const { shown, task } = await chooseTask(board, target, isOpen);
  await shown.project.savePlan(shown.path);
  const { skipTask } = await import("../../app/steering.ts");
  await skipTask(shown.project.cwd, locationOf(shown), task.id);
  await board.refresh();
  return vscode.l10n.t("{0} is skipped.", task.id);
}

export async function retry(ralph: Ralph, request: Request): Promise<string | WatchedRun> {
  requireTrust();
  const { shown, task } = await chooseTask(ralph.board, request, isBlocked);
  const note = (request.text ?? (await askForNote(task.id, task.blocker))).trim();
  const { loop } = shown.project;
  if (loop?.state.planPath === shown.path) {
    await prepareRetry(shown, ({ key }) => key === task.key);
    await loop.steer({ type: "retry", task: task.key, note: note || undefined });
    return vscode.l10n.t("{0} will be tried again.", task.id);
  }
  const run = await startLoop(ralph, { ...request, plan: shown.path }, { task: task.id });
  const giveNote = (): Promise<void> => run.steer({ type: "hint", task: task.key, text: note });
  if (note) onFirst(ralph, run, "task.step", giveNote);
  return run;
}

function askForNote(id: string, blocker: string | undefined): Promise<string> {
  return inputText({
    title: vscode.l10n.t("Retry {0}", inertLine(id)),
    prompt: blocker && inertLine(blocker, 600),
    placeHolder: vscode.l10n.t("An answer or a note for the next attempt, if you have one"),
  });
}

async function chooseLoop({ board }: Ralph, { plan }: Target): Promise<WatchedRun> {
  await board.refresh();
  const loops = board.runs.filter(({ kind }) => kind !== "plan");
  if (loops.length === 0) throw new UserError(vscode.l10n.t("No loop is running."));
  const items = loops.map((run) => ({ label: inertLine(run.project.folder.name), run }));
  const named = loops.find(({ state }) => plan !== undefined && state.planPath === plan);
  return named ?? (await onlyOrPicked(items, vscode.l10n.t("Which folder?"))).run;
}
