import * as vscode from "vscode";
import type { TaskStatus } from "../../app/status.ts";
import { wordDoing } from "../../app/wording/activity.ts";
import type { OpenQuestion } from "../../app/wording/open-questions.ts";
import { errorsOf } from "../../plan/problems.ts";
import type { Snapshot } from "../board/board.ts";
import type { ShownPlan } from "../board/project.ts";
import type { WatchedRun } from "../board/watched-run.ts";
import { isBlocked, tasksUnderWay } from "../tasks.ts";
import { type Content, ICONS, leaf, NEEDS_YOU, type Row, WAITING } from "./row.ts";
import { liveActivity, taskRow } from "./task-row.ts";

/**
 * In a view with more tasks than this, those under way are opened below the run's row, where they are in sight.
 * Opening them in their places would refresh the whole tree, and VS Code keeps memory for each row of each refresh.
 */
const LONG_VIEW = 30;

/** What needs the user comes first, so that no length of plan can hide it. */
export function rowsOf({ plans, runs, questions }: Snapshot): Row[] {
  const isLong = plans.reduce((sum, { tasks }) => sum + tasks.length, 0) > LONG_VIEW;
  return [
    ...questions.map(questionRow),
    ...runs.flatMap((run) =>
      runRows(run, isLong ? plans.find((shown) => shown.run === run.state) : undefined),
    ),
    ...plans.flatMap((shown) => (plans.length === 1 ? rowsUnder(shown, isLong) : planRow(shown, isLong))),
  ];
}

function questionRow({ ref, text, detail, asked, run }: OpenQuestion): Row {
  // The reason for a block stands under its task, where it has the whole row.
  const blocked = asked.kind === "blocked" ? run.state.tasks.get(asked.task) : undefined;
  const tooltip = [text, detail].filter(Boolean).join("\n\n");
  const target = { question: ref };
  return leaf(ref, {
    label: blocked ? vscode.l10n.t("{0} is blocked", blocked.id) : text,
    tooltip,
    icon: NEEDS_YOU,
    context: "question",
    command: "ralph.answer",
    target,
  });
}

/** What a run does outside any task, and the tasks under way in its plan, if the view is long. */
function runRows(run: WatchedRun, long: ShownPlan | undefined): Row[] {
  const { id, state, elsewhere } = run;
  const doing = wordDoing(state);
  const isShownByOtherRows = tasksUnderWay(state).length > 0 || state.questions.size > 0;
  if (isShownByOtherRows && !long && !doing && !state.ending && !elsewhere) return [];
  const content: Content = {
    label: state.ending ? vscode.l10n.t("Ending") : labelOf(run),
    description: doing ?? (state.ending && vscode.l10n.t("no further task will start")),
    icon: state.wait ? WAITING : ICONS.running,
    command: "ralph.showLog",
    target: {},
  };
  if (!long) return [leaf(id, content)];
  const live = long.tasks.filter((task) => liveActivity(long, task));
  const children = live.map((task) => taskRow(long, task, `${id} ${task.task.line}`, true));
  return [{ id: `${id} tasks`, content: { ...content, expanded: true }, children }];
}

function labelOf({ kind, state, elsewhere }: WatchedRun): string {
  switch (kind) {
    case "plan":
      return vscode.l10n.t("Planning");
    case "review":
      return vscode.l10n.t("Reviewing the feature");
    case "run":
      return vscode.l10n.t("Iteration {0}", state.iteration);
    case "start":
      if (elsewhere) return vscode.l10n.t("Running in {0}", elsewhere);
      return state.iteration === 0 ? vscode.l10n.t("Preparing") : vscode.l10n.t("Running");
  }
}

function planRow(shown: ShownPlan, isLong: boolean): Row {
  const { path, label, plan, closed, tasks, run } = shown;
  const isFinished = closed === tasks.length && closed > 0;
  const content: Content = {
    label,
    description: `${closed}/${tasks.length} · ${plan.title}`,
    icon: run ? ICONS.running : isFinished ? ICONS.done : ["checklist"],
    context: run ? "plan.running" : "plan.idle",
    target: { plan: path },
    expanded: !isFinished,
  };
  return { id: path, content, children: rowsUnder(shown, isLong) };
}

function rowsUnder(shown: ShownPlan, isLong: boolean): Row[] {
  const isExpanded = (task: TaskStatus): boolean =>
    isBlocked(task) || (!isLong && liveActivity(shown, task) !== undefined);
  // A broken plan may use one id twice.
  const tasks = shown.tasks.map((task, at) => taskRow(shown, task, `${shown.path} ${at}`, isExpanded(task)));
  return [...warningRows(shown), ...tasks];
}

function warningRows({ path, plan, interrupted, run, project }: ShownPlan): Row[] {
  const resume = leaf(`${path} resume`, {
    label: vscode.l10n.t("Interrupted"),
    description: vscode.l10n.t("click to resume"),
    icon: ["debug-continue", "list.warningForeground"],
    command: "ralph.resume",
    target: { plan: path },
  });
  const unsaved = leaf(`${path} unsaved`, {
    label: vscode.l10n.t("Save the plan"),
    description: vscode.l10n.t("the loop does not see unsaved edits"),
    icon: ["save", "list.warningForeground"],
    command: "ralph.openPlan",
    target: { plan: path },
  });
  const errors = errorsOf(plan)
    .slice(0, 3)
    .map(({ line, message }, at) =>
      leaf(`${path} error ${at}`, {
        label: message,
        icon: ["warning", "list.errorForeground"],
        command: "ralph.openPlan",
        target: { plan: path, line },
      }),
    );
  return [
    ...(interrupted ? [resume] : []),
    ...(run && project.unsavedDocuments().has(path) ? [unsaved] : []),
    ...errors,
  ];
}
