import * as vscode from "vscode";
import type { TaskStatus } from "../../app/status.ts";
import { wordState } from "../../app/wording/activity.ts";
import { isUnderWay } from "../../loop/run/state.ts";
import type { ShownPlan } from "../board/project.ts";
import { button } from "../messages.ts";
import type { Ralph } from "../ralph.ts";

/** VS Code asks for the commands only of the lenses on screen, so a long plan costs little. */
interface Lens extends vscode.CodeLens {
  resolved: vscode.Command;
}

/** Above each task of a plan: its state, and what can be done with it. */
export function showCodeLenses({ board }: Ralph): vscode.Disposable[] {
  let plans: ShownPlan[] = [];
  let drawn = "";
  const changed = new vscode.EventEmitter<void>();
  const provider: vscode.CodeLensProvider<Lens> = {
    onDidChangeCodeLenses: changed.event,
    provideCodeLenses: ({ uri }) => plans.filter((plan) => plan.uri.fsPath === uri.fsPath).flatMap(lensesOf),
    resolveCodeLens: (lens) => Object.assign(lens, { command: lens.resolved }),
  };
  return [
    changed,
    vscode.languages.registerCodeLensProvider(
      { scheme: "file", pattern: "**/*.{md,MD,markdown,json,txt}" },
      provider,
    ),
    vscode.workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
    board.onChange((snapshot) => {
      plans = snapshot.plans;
      const summary = plans.map(summaryOf).join();
      if (summary !== drawn) changed.fire();
      drawn = summary;
    }),
  ];
}

/** All that a plan's lenses depend on. */
function summaryOf({ path, project, tasks }: ShownPlan): string {
  return [path, !project.loop, ...tasks.map(({ task, state }) => `${task.line} ${task.id} ${state}`)].join();
}

function lensesOf(shown: ShownPlan): Lens[] {
  const canStart = !shown.project.loop;
  return shown.tasks.flatMap((status) => {
    const range = new vscode.Range(status.task.line - 1, 0, status.task.line - 1, 0);
    const target = { plan: shown.path, task: status.task.id };
    return offersFor(status, canStart).map(([title, command]) =>
      Object.assign(new vscode.CodeLens(range), { resolved: button(title, command, target) }),
    );
  });
}

/** An empty command makes a plain label. */
function offersFor({ state }: TaskStatus, canStart: boolean): [title: string, command: string][] {
  const label: [string, string] = [wordState(state), ""];
  if (!vscode.workspace.isTrusted || state === "skipped") return [label];
  if (isUnderWay(state)) return [label, [vscode.l10n.t("Show Transcript"), "ralph.showTranscript"]];
  if (state === "done") {
    return [
      label,
      [vscode.l10n.t("Show Changes"), "ralph.showChanges"],
      [vscode.l10n.t("Show Evidence"), "ralph.showEvidence"],
    ];
  }
  const offers = [label];
  if (state === "blocked") offers.push([vscode.l10n.t("Retry with a Note"), "ralph.retry"]);
  else if (canStart) offers.push([vscode.l10n.t("Run This Task"), "ralph.runTask"]);
  if (canStart) offers.push([vscode.l10n.t("Run Up to Here"), "ralph.runUntil"]);
  return offers;
}
