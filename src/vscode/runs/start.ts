// Each way to begin a run. Commands, chat and tools all come through here.
import { resolve } from "node:path";
import * as vscode from "vscode";
import type { TaskStatus } from "../../app/status.ts";
import type { Options } from "../../app/settings.ts";
import type { RunEvent } from "../../loop/run/events.ts";
import { closes } from "../../loop/run/state.ts";
import { describeProblem, errorsOf } from "../../plan/problems.ts";
import { settleHandWork } from "../blocked/branch.ts";
import {
  choosePlan,
  chooseProject,
  chooseTask,
  onlyOrPicked,
  requireTrust,
  type Target,
} from "../board/choose.ts";
import type { Project, ShownPlan } from "../board/project.ts";
import type { WatchedRun } from "../board/watched-run.ts";
import { inertLine } from "../inert.ts";
import { askForText, button, Obstacle, required } from "../messages.ts";
import type { Ralph } from "../ralph.ts";
import { launch } from "./launch.ts";

export interface Request extends Target {
  /** The model picked in the chat that asks. */
  model?: vscode.LanguageModelChat | undefined;
}

export function isOpen({ state }: TaskStatus): boolean {
  return !closes(state);
}

export function isIdle({ state }: TaskStatus): boolean {
  return state === "pending" || state === "blocked";
}

export async function startLoop(ralph: Ralph, request: Request, options?: Options): Promise<WatchedRun> {
  requireTrust();
  const shown = runnable(await choosePlan(ralph.board, request));
  const { project, path } = shown;
  const named = [options?.task ?? []].flat();
  if (!project.loop) await settleHandWork(shown, ({ id }) => named.length === 0 || named.includes(id));
  return launch(ralph, {
    kind: "start",
    project,
    plan: path,
    options,
    model: request.model,
    begin: (engine, settings, host) => engine.startPlan(settings, host, path),
  });
}

export async function runTask(ralph: Ralph, request: Request, scope: "task" | "until"): Promise<WatchedRun> {
  const { shown, task } = await chooseTask(ralph.board, request, isOpen);
  return startLoop(ralph, { ...request, plan: shown.path }, { [scope]: task.id });
}

/** A run that was asked for some of the tasks resumes with those. */
export async function resume(ralph: Ralph, request: Request): Promise<WatchedRun> {
  const shown = await choosePlan(ralph.board, request, ({ interrupted }) => interrupted);
  const open = shown.tasks.filter(isOpen).map(({ task }) => task.id);
  const asked = new Set(shown.lastRun?.preflight?.tasks.map(({ id }) => id));
  const left = open.filter((id) => asked.has(id));
  if (left.length === 0 && open.length > 0) await confirmAll(shown);
  return startLoop(ralph, { plan: shown.path }, { task: left.length < open.length ? left : [] });
}

export async function planFeature(
  ralph: Ralph,
  request: Request,
  { revise = false, planner }: { revise?: boolean | undefined; planner?: string | undefined } = {},
): Promise<WatchedRun> {
  requireTrust();
  const find = (): Promise<ShownPlan> => choosePlan(ralph.board, request, () => true);
  // The plan that is named may be yet to be written.
  const shown = revise ? await find() : request.plan ? await find().catch(() => undefined) : undefined;
  const project = shown?.project ?? (await chooseProject(ralph.board));
  const goal = request.text ?? (await askForGoal(revise));
  const path = shown?.path ?? resolve(project.cwd, request.plan ?? "PRD.md");
  return launch(ralph, {
    kind: "plan",
    project,
    plan: path,
    options: { revise, planner: planner ?? (revise ? undefined : await choosePlanner(project)) },
    model: request.model,
    begin: (engine, settings, host) => engine.startPlanning(settings, host, goal, path),
  });
}

export async function splitTask(ralph: Ralph, request: Request): Promise<WatchedRun> {
  requireTrust();
  const { shown, task } = await chooseTask(ralph.board, request, isIdle);
  const { project, path } = runnable(shown);
  const run = await launch(ralph, {
    kind: "plan",
    project,
    plan: path,
    model: request.model,
    begin: (engine, settings, host) => engine.startSplit(settings, host, task.id, path),
  });
  // A loop that has blocked the task leaves it alone until it is told otherwise.
  atFirst(
    ralph,
    run,
    (event) => event.type === "plan.written",
    async () => {
      if (project.loop?.state.planPath === path) await project.loop.steer({ type: "retry", task: task.key });
    },
  );
  return run;
}

export async function reviewFeature(ralph: Ralph, request: Request): Promise<WatchedRun> {
  requireTrust();
  const { project, path } = runnable(await choosePlan(ralph.board, request, ({ closed }) => closed > 0));
  return launch(ralph, {
    kind: "review",
    project,
    plan: path,
    model: request.model,
    begin: (engine, settings, host) => engine.startReview(settings, host, path),
  });
}

export async function runPrompt(ralph: Ralph, request: Request): Promise<WatchedRun> {
  requireTrust();
  const project = await chooseProject(ralph.board);
  const prompt =
    request.text ??
    (await askForText(
      vscode.l10n.t("Run a Prompt in a Loop"),
      vscode.l10n.t(
        "A prompt, or a .md or .txt file that holds one. The model edits your files in place, and nothing is committed.",
      ),
    ));
  return launch(ralph, {
    kind: "run",
    project,
    begin: (engine, settings, host) => engine.startPrompt(settings, host, prompt),
  });
}

/** Acts on the run's first such event, if it has one. */
export function atFirst(
  { board }: Ralph,
  watched: WatchedRun,
  isAwaited: (event: RunEvent) => boolean,
  act: () => Promise<void>,
): void {
  const listener = board.onEvent(({ run, event }) => {
    if (run !== watched) return;
    if (isAwaited(event) || event.type === "run.finished") listener.dispose();
    if (isAwaited(event)) void act();
  });
}

async function confirmAll({ label }: ShownPlan): Promise<void> {
  const text = vscode.l10n.t("The last run left no task to resume. Run all open tasks of {0}?", label);
  await required(
    vscode.window.showWarningMessage(inertLine(text), { modal: true }, vscode.l10n.t("Start Ralph Loop")),
  );
}

function runnable(shown: ShownPlan): ShownPlan {
  const [error] = errorsOf(shown.plan);
  if (!error) return shown;
  throw new Obstacle(
    describeProblem(shown.label, error),
    button(vscode.l10n.t("Open Plan"), "ralph.openPlan", { plan: shown.path, line: error.line }),
  );
}

function askForGoal(revise: boolean): Promise<string> {
  return revise
    ? askForText(
        vscode.l10n.t("Revise the Plan"),
        vscode.l10n.t("What should change? Finished tasks and your edits are kept."),
      )
    : askForText(
        vscode.l10n.t("Plan a Feature"),
        vscode.l10n.t("Describe the feature, or name a .md or .txt file that does."),
      );
}

async function choosePlanner({ cwd }: Project): Promise<string> {
  const { loadRoles } = await import("../../agent/roles.ts");
  const items = (await loadRoles([cwd])).planners.map(({ name }) => ({ label: inertLine(name), name }));
  return (await onlyOrPicked(items, vscode.l10n.t("Which Planner?"))).name;
}
