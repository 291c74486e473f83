// Each way to begin a loop. Commands, chat and tools all come through here.
import * as vscode from "vscode";
import type { Options } from "../../app/settings.ts";
import { describeProblem, errorsOf } from "../../plan/problems.ts";
import { prepareRetry } from "../blocked/branch.ts";
import { choosePlan, chooseProject, chooseTask } from "../board/choose.ts";
import type { ShownPlan } from "../board/project.ts";
import type { WatchedRun } from "../board/watched-run.ts";
import { ActionableError } from "../errors.ts";
import { button } from "../messages.ts";
import { askForText, askInDialog } from "../prompts.ts";
import type { Ralph } from "../ralph.ts";
import { isOpen } from "../tasks.ts";
import { requireTrust } from "../trust.ts";
import { launch, type Request } from "./launch.ts";

export async function startLoop(ralph: Ralph, request: Request, options?: Options): Promise<WatchedRun> {
  requireTrust();
  const shown = runnable(await choosePlan(ralph.board, request));
  const { project, path } = shown;
  const named = [options?.task ?? []].flat();
  if (!project.loop) await prepareRetry(shown, ({ id }) => named.length === 0 || named.includes(id));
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

async function confirmAll({ label }: ShownPlan): Promise<void> {
  const text = vscode.l10n.t("The last run left no task to resume. Run all open tasks of {0}?", label);
  await askInDialog("Warning", text, [], vscode.l10n.t("Start Ralph Loop"));
}

export function runnable(shown: ShownPlan): ShownPlan {
  const [error] = errorsOf(shown.plan);
  if (!error) return shown;
  throw new ActionableError(
    describeProblem(shown.label, error),
    button(vscode.l10n.t("Open Plan"), "ralph.openPlan", { plan: shown.path, line: error.line }),
  );
}
