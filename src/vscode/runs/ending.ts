import * as vscode from "vscode";
import type { Outcome } from "../../loop/run/outcome.ts";
import type { WatchedRun } from "../board/watched-run.ts";
import { button } from "../messages.ts";

/** Why a run ended. */
export function reasonOf({ reason }: Outcome): string {
  return inEditorTerms(reason);
}

/**
 * Where the engine's remedy is a flag of the CLI, the editor's counterpart stands in for it. Only the editor loads
 * translations, so they name the counterpart themselves.
 */
export function inEditorTerms(text: string): string {
  return text
    .replace(/(?<=change it with )--revise\b/, vscode.l10n.t("Ralph: Revise the Plan"))
    .replace(
      /(?<=eplace (?:it|that) with )--force(, or name another file with --plan)?/,
      vscode.l10n.t("Ralph: Plan a Feature"),
    )
    .replace(/(?<=or use )--until \S+(?=\.$)/, vscode.l10n.t("Run Up to Here"))
    .replaceAll(/(?<=Start again) with --approve \S+(?=\.$)/gm, "")
    .replaceAll(/(?<=with |\()--model\b/g, "ralph.model")
    .replace("(--allow-failing-checks)", "(ralph.allowFailingChecks)")
    .replace("--allow-command or --allow-all-commands", "ralph.allowCommand or ralph.allowAllCommands")
    .replaceAll(/(?<=with )--base-url( or COPILOT_PROVIDER_BASE_URL)?/g, "ralph.provider.baseUrl")
    .replace(
      /(?<=the key )in (COPILOT_PROVIDER_|AZURE_OPENAI_)[^.]+/,
      vscode.l10n.t("with Ralph: Set Provider Key"),
    );
}

/** What the user is likely to want next. `start` is the command that starts the loop. */
export function nextSteps(
  { kind, state, project }: WatchedRun,
  outcome: Outcome,
  start: string,
): vscode.Command[] {
  const plan = state.planPath ?? project.plans.find((shown) => shown.plan.name === state.plan)?.path;
  const startButton = button(vscode.l10n.t("Start Ralph Loop"), start, { plan });
  if (kind === "plan") return outcome.outcome === "complete" ? [startButton] : [];
  if (kind === "run" || plan === undefined) return [];
  const didWork = [...state.tasks.values()].some(({ startedAt }) => startedAt !== undefined);
  const report = didWork ? [button(vscode.l10n.t("Show Report"), "ralph.showReport", { plan })] : [];
  if (outcome.remaining.length + outcome.blocked.length > 0) return [startButton, ...report];
  const isFinished = kind === "start" && outcome.outcome === "complete" && outcome.landed.length > 0;
  return isFinished
    ? [...report, button(vscode.l10n.t("Review the Whole Feature"), "ralph.review", { plan })]
    : report;
}
