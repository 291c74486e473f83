import * as vscode from "vscode";
import { wordDoing, wordState, wordTokens, wordWait } from "../../app/wording/activity.ts";
import type { Wait } from "../../loop/run/events.ts";
import type { Snapshot } from "../board/board.ts";
import type { WatchedRun } from "../board/watched-run.ts";
import { inertLine } from "../inert.ts";
import type { Ralph } from "../ralph.ts";
import { tasksUnderWay } from "../tasks.ts";

const WAITS_FOR_USER: Record<Wait["kind"], boolean> = {
  "in-the-way": true,
  "broken-plan": true,
  "other-checks": false,
  workspace: false,
  provider: false,
};

export function showStatusBar({ board }: Ralph): vscode.Disposable[] {
  const item = vscode.window.createStatusBarItem("ralph.status", vscode.StatusBarAlignment.Left);
  item.name = "Ralph";
  item.command = "ralph.progress.focus";
  const listener = board.onChange((snapshot) => {
    const { plans, runs, questions } = snapshot;
    if (plans.length + runs.length === 0) return item.hide();
    const waits = runs.flatMap(({ state }) =>
      [state, ...state.tasks.values()].flatMap(({ wait }) => wait ?? []),
    );
    const needsUser = questions.length > 0 || waits.some(({ kind }) => WAITS_FOR_USER[kind]);
    const lines = [
      ...questions.map(({ text }) => text),
      ...new Set(waits.map(wordWait)),
      ...runs.flatMap(workOf),
    ];
    item.text = `$(${needsUser ? "bell-dot" : iconOf(runs, waits)}) ${textOf(snapshot)}`;
    item.tooltip = lines.map((line) => inertLine(line)).join("\n") || vscode.l10n.t("Show Ralph's progress");
    item.backgroundColor = needsUser ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    item.show();
  });
  return [listener, item];
}

function iconOf(runs: readonly WatchedRun[], waits: readonly Wait[]): string {
  if (waits.length > 0) return "watch";
  return runs.length > 0 ? "loading~spin" : "checklist";
}

/** Such as `Ralph 2/5 · iteration 3`, for the plan that is being run, else the one that last was. */
function textOf({ plans, runs }: Snapshot): string {
  const classic = runs.find(({ kind }) => kind === "run");
  const shown = classic
    ? undefined
    : (plans.find(({ run }) => run) ?? plans.find(({ lastRun }) => lastRun) ?? plans[0]);
  const iteration = (classic?.state ?? shown?.lastRun)?.iteration;
  return [
    shown ? `Ralph ${shown.closed}/${shown.tasks.length}` : "Ralph",
    iteration && vscode.l10n.t("iteration {0}", iteration),
    runs.some(({ kind }) => kind === "plan") && vscode.l10n.t("planning"),
  ]
    .filter(Boolean)
    .join(" · ");
}

function workOf({ state }: WatchedRun): string[] {
  const working = tasksUnderWay(state).filter(({ wait }) => !wait);
  return [
    ...working.map((task) => `${task.id}: ${wordDoing(task) ?? wordState(task.state)}`),
    wordTokens(state.usage),
  ];
}
