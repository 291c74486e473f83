import * as vscode from "vscode";
import { previewUndo, type Undoing, undoTask } from "../../app/undo.ts";
import { namesOf } from "../../app/wording/names.ts";
import type { Task } from "../../plan/plan.ts";
import { chooseTask, type Target } from "../board/choose.ts";
import { locationOf, type Project } from "../board/project.ts";
import { ActionableError } from "../errors.ts";
import { button, notify } from "../messages.ts";
import { askInDialog } from "../prompts.ts";
import type { Ralph } from "../ralph.ts";
import { isDone, nameOf } from "../tasks.ts";
import { requireTrust } from "../trust.ts";

export async function undo({ board }: Ralph, target: Target): Promise<void> {
  requireTrust();
  await board.refresh();
  // Before a task is picked, when no pick could be undone.
  if (board.projects.every(({ loop }) => loop)) board.projects.forEach(requireIdle);
  const { shown, task } = await chooseTask(board, target, isDone);
  const { project, path } = shown;
  requireIdle(project);
  await project.savePlan(path);
  await confirm(await previewUndo(project.cwd, locationOf(shown), task.id));
  const { tasks, commit } = await vscode.window.withProgress({ location: { viewId: "ralph.progress" } }, () =>
    undoTask(project.cwd, locationOf(shown), task.id, "VS Code", [...project.unsavedDocuments().keys()]),
  );
  await board.refresh();
  notify(
    "Information",
    vscode.l10n.t("Commit {0} undoes and reopens {1}.", commit.slice(0, 7), idsOf(tasks)),
  );
}

function requireIdle({ loop }: Project): void {
  if (!loop) return;
  throw new ActionableError(
    vscode.l10n.t("A task cannot be undone while the loop runs. Pause or stop it first."),
    button(vscode.l10n.t("Pause"), "ralph.pause", { plan: loop.state.planPath }),
  );
}

async function confirm({ tasks, dependents, change }: Undoing): Promise<void> {
  const commit = change.commit.slice(0, 7);
  const detail = [vscode.l10n.t("A new commit reverts {0} and reopens the task. History is kept.", commit)];
  if (dependents.length > 0)
    detail.push(
      vscode.l10n.t("These done tasks depend on it. They stay done, and may break: {0}.", idsOf(dependents)),
    );
  const question = vscode.l10n.t("Undo {0}?", tasks.map(nameOf).join(", "));
  await askInDialog("Warning", question, detail, vscode.l10n.t("Undo Task"));
}

function idsOf(tasks: readonly Task[]): string {
  return namesOf(tasks.map(({ id }) => id));
}
