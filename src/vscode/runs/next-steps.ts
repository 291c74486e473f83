import * as vscode from "vscode";
import type { Outcome } from "../../loop/run/outcome.ts";
import type { WatchedRun } from "../board/watched-run.ts";
import { button, startButton, type StartCommand } from "../messages.ts";

/** What the user is likely to want next. */
export function nextSteps(
  { kind, state, project }: WatchedRun,
  outcome: Outcome,
  commands: { start: StartCommand; review: string },
): vscode.Command[] {
  const plan = state.planPath ?? project.planOf(state)?.path;
  const start = startButton(commands.start, plan);
  if (kind === "plan") return outcome.outcome === "complete" && !project.loop ? [start] : [];
  if (kind === "run" || plan === undefined) return [];
  const didWork = [...state.tasks.values()].some(({ startedAt }) => startedAt !== undefined);
  const report = didWork ? [button(vscode.l10n.t("Show Report"), "ralph.showReport", { plan })] : [];
  if (outcome.remaining.length + outcome.blocked.length > 0) return [start, ...report];
  const isFinished = kind === "start" && outcome.outcome === "complete" && outcome.landed.length > 0;
  return isFinished
    ? [...report, button(vscode.l10n.t("Review the Whole Feature"), commands.review, { plan })]
    : report;
}
