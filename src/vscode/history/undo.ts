import * as vscode from "vscode";
import { previewUndo, type Undoing, undoTask } from "../../app/undo.ts";
import { namesOf } from "../../app/wording/names.ts";
import type { Task } from "../../plan/plan.ts";
import { chooseTask, requireTrust, type Target } from "../board/choose.ts";
import { locationOf, type Project } from "../board/project.ts";
import { inert, inertLine } from "../inert.ts";
import { button, notify, Obstacle, required } from "../messages.ts";
import type { Ralph } from "../ralph.ts";
import { savePlan } from "../runs/launch.ts";

export async function undo({ board }: Ralph, target: Target): Promise<void> {
  requireTrust();
  await board.refresh();
  // Before a task is picked, when no pick could be undone.
  if (board.projects.every(({ loop }) => loop)) board.projects.forEach(requireIdle);
  const { shown, task } = await chooseTask(board, target, ({ state }) => state === "done");
  const { project, path } = shown;
  requireIdle(project);
  await savePlan(project, path);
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
  throw new Obstacle(
    vscode.l10n.t("A task cannot be undone while the loop runs. Pause or stop it first."),
    button(vscode.l10n.t("Pause"), "ralph.pause", { plan: loop.state.planPath }),
  );
}

async function confirm({ tasks, dependents, change }: Undoing): Promise<void> {
  const detail = [
    vscode.l10n.t(
      "A new commit reverts {0} and reopens the task. History is kept.",
      change.commit.slice(0, 7),
    ),
    dependents.length > 0 &&
      vscode.l10n.t("These done tasks depend on it. They stay done, and may break: {0}.", idsOf(dependents)),
  ];
  await required(
    vscode.window.showWarningMessage(
      inertLine(vscode.l10n.t("Undo {0}?", tasks.map(({ id, title }) => `${id}: ${title}`).join(", "))),
      { modal: true, detail: inert(detail.filter(Boolean).join("\n\n")) },
      vscode.l10n.t("Undo Task"),
    ),
  );
}

function idsOf(tasks: readonly Task[]): string {
  return namesOf(tasks.map(({ id }) => id));
}
