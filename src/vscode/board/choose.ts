import { resolve } from "node:path";
import * as vscode from "vscode";
import type { TaskStatus } from "../../app/status.ts";
import { wordState } from "../../app/wording/activity.ts";
import { UserError } from "../../user-error.ts";
import { ActionableError } from "../errors.ts";
import { inertLine } from "../inert.ts";
import { button } from "../messages.ts";
import { onlyOrPicked, pick } from "../prompts.ts";
import { nameOf } from "../tasks.ts";
import type { Board } from "./board.ts";
import type { Project, ShownPlan } from "./project.ts";

/** What a command acts on, as a row of the view, a button or a message gives it. The user is asked for the rest. */
export interface Target {
  /** A path or a label. */
  plan?: string | undefined;
  /** An id. */
  task?: string | undefined;
  line?: number | undefined;
  /** An open question's `ref`. */
  question?: string | undefined;
  /** A goal, a hint, a note or an answer. */
  text?: string | undefined;
}

export async function chooseProject(board: Board): Promise<Project> {
  await board.refresh();
  const items = projectsOf(board).map((project) => ({ label: inertLine(project.folder.name), project }));
  return (await onlyOrPicked(items, vscode.l10n.t("Which folder?"))).project;
}

/** The plan that was named, else the only one, else the only one that `suits`, else the one that the user picks. */
export async function choosePlan(
  board: Board,
  { plan: named }: Target,
  suits: (plan: ShownPlan) => boolean = ({ closed, tasks }) => closed < tasks.length,
): Promise<ShownPlan> {
  await board.refresh();
  if (named !== undefined) return planNamed(board, named);
  const plans = projectsOf(board).flatMap((project) => project.plans);
  if (plans.length === 0)
    throw noPlan(vscode.l10n.t("There is no plan here yet. Have the Planner write one."));
  const items = (plans.some(suits) ? plans.filter(suits) : plans).map((shown) => ({
    label: inertLine(shown.label),
    description: inertLine(`${shown.closed}/${shown.tasks.length} · ${shown.plan.title}`),
    shown,
  }));
  return (await onlyOrPicked(items, vscode.l10n.t("Which plan?"))).shown;
}

export async function chooseTask(
  board: Board,
  target: Target,
  suits: (task: TaskStatus) => boolean,
): Promise<{ shown: ShownPlan } & TaskStatus> {
  const isNamed = ({ task }: TaskStatus): boolean => task.id.toLowerCase() === target.task?.toLowerCase();
  const shown = await choosePlan(board, target, ({ tasks }) => tasks.some(target.task ? isNamed : suits));
  if (target.task) {
    const named = shown.tasks.find(isNamed);
    if (!named) throw new UserError(vscode.l10n.t("{0} has no task {1}.", shown.label, target.task));
    if (suits(named)) return { shown, ...named };
    throw new UserError(
      vscode.l10n.t("That does not apply to {0}, which is {1}.", named.task.id, wordState(named.state)),
    );
  }
  const items = shown.tasks.filter(suits).map((status) => ({
    label: inertLine(nameOf(status.task)),
    description: wordState(status.state),
    status,
  }));
  if (items.length === 0)
    throw new UserError(vscode.l10n.t("That applies to no task of {0} now.", shown.label));
  const { status } = await pick(items, vscode.l10n.t("Which task?"));
  return { shown, ...status };
}

function projectsOf({ projects }: Board): readonly Project[] {
  if (projects.length > 0) return projects;
  throw new ActionableError(
    vscode.l10n.t("Ralph works in a folder. Open your project, or an empty folder for a new one."),
    button(vscode.l10n.t("Open Folder"), "vscode.openFolder"),
  );
}

/** A plan may lie anywhere in a folder of the workspace, and is shown from when it is named. */
async function planNamed(board: Board, name: string): Promise<ShownPlan> {
  const find = (): ShownPlan | undefined =>
    board.plans.find(({ path, label }) => path === name || label === name) ??
    board.plans.find(({ path, project }) => path === pathIn(project));
  const pathIn = (project: Project): string | undefined => {
    const uri = vscode.Uri.file(resolve(project.folder.uri.fsPath, name));
    return vscode.workspace.getWorkspaceFolder(uri)?.index === project.folder.index
      ? project.pathOf(uri)
      : undefined;
  };
  if (!find()) {
    for (const project of projectsOf(board)) {
      const path = pathIn(project);
      if (path && /\.(md|markdown|json|txt)$/i.test(path)) project.named.add(path);
    }
    await board.refresh();
  }
  const found = find();
  if (found) return found;
  throw noPlan(
    vscode.l10n.t(
      "There is no plan at {0} in this workspace. Check the path, or have the Planner write one.",
      name,
    ),
  );
}

function noPlan(message: string): ActionableError {
  return new ActionableError(message, button(vscode.l10n.t("Plan a Feature"), "ralph.plan"));
}
