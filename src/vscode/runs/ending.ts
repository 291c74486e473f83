import * as vscode from "vscode";
import type { Outcome } from "../../loop/run/outcome.ts";
import type { WatchedRun } from "../board/watched-run.ts";
import { button } from "../messages.ts";
import { inEditorTerms } from "./remedies.ts";

/** Why a run ended. */
export function reasonOf({ reason }: Outcome): string {
  return inEditorTerms(reason);
}

/** What the user is likely to want next. `start` is the command that starts the loop. */
export function nextSteps(
  { kind, state, project }: WatchedRun,
  outcome: Outcome,
  start: string,
): vscode.Command[] {
  const plan = state.planPath ?? project.plans.find((shown) => shown.plan.name === state.plan)?.path;
  const startButton = button(vscode.l10n.t("Start Ralph Loop"), start, { plan });
  if (kind === "plan") return outcome.outcome === "complete" && !project.loop ? [startButton] : [];
  if (kind === "run" || plan === undefined) return [];
  const didWork = [...state.tasks.values()].some(({ startedAt }) => startedAt !== undefined);
  const report = didWork ? [button(vscode.l10n.t("Show Report"), "ralph.showReport", { plan })] : [];
  if (outcome.remaining.length + outcome.blocked.length > 0) return [startButton, ...report];
  const isFinished = kind === "start" && outcome.outcome === "complete" && outcome.landed.length > 0;
  return isFinished
    ? [...report, button(vscode.l10n.t("Review the Whole Feature"), "ralph.review", { plan })]
    : report;
}
