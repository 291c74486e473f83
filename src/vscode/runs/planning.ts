// Each way to set the Planner to work. Commands, chat and tools all come through here.
import { resolve } from "node:path";
import * as vscode from "vscode";
import { choosePlan, chooseProject, chooseTask } from "../board/choose.ts";
import { Project, type ShownPlan } from "../board/project.ts";
import type { WatchedRun } from "../board/watched-run.ts";
import { inertLine } from "../inert.ts";
import { askForText, onlyOrPicked } from "../prompts.ts";
import type { Ralph } from "../ralph.ts";
import { requireTrust } from "../trust.ts";
import { launch, onFirst, type Request } from "./launch.ts";
import { runnable } from "./start.ts";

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
  const { shown, task } = await chooseTask(
    ralph.board,
    request,
    ({ state }) => state === "pending" || state === "blocked",
  );
  const { project, path } = runnable(shown);
  const run = await launch(ralph, {
    kind: "plan",
    project,
    plan: path,
    model: request.model,
    begin: (engine, settings, host) => engine.startSplit(settings, host, task.id, path),
  });
  // A loop that has blocked the task leaves it alone until it is told otherwise.
  onFirst(ralph, run, "plan.written", async () => {
    if (project.loop?.state.planPath === path) await project.loop.steer({ type: "retry", task: task.key });
  });
  return run;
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
