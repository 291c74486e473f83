// What the Progress view shows, as plain data.
import prettyMs from "pretty-ms";
import * as vscode from "vscode";
import type { TaskStatus } from "../../app/status.ts";
import { wordDoing, wordState, wordTokens } from "../../app/wording/activity.ts";
import type { OpenQuestion } from "../../app/wording/open-questions.ts";
import { isUnderWay, type TaskActivity, type TaskState } from "../../loop/run/state.ts";
import { errorsOf } from "../../plan/problems.ts";
import { branchOf } from "../blocked/branch.ts";
import type { Picture } from "../board/board.ts";
import type { Target } from "../board/choose.ts";
import type { ShownPlan } from "../board/project.ts";
import type { WatchedRun } from "../board/watched-run.ts";

type Icon = readonly [codicon: string, color?: string];
/** A row under a task. Without a command, a click opens the plan. */
type Detail = [label: string, icon: Icon, command?: string];

/** Its texts are raw. The view makes them inert. */
export interface Look {
  label: string;
  description?: string | undefined;
  tooltip?: string | undefined;
  icon: Icon;
  /** Decides which commands its menu offers. */
  context?: string | undefined;
  /** What a click does to `target`. */
  command?: string | undefined;
  target: Target;
  expanded?: boolean | undefined;
}

export interface Row {
  id: string;
  look: Look;
  children: Row[];
}

const NEEDS_YOU: Icon = ["bell-dot", "list.warningForeground"];
const WAITING: Icon = ["watch", "list.warningForeground"];
const ICONS: Record<TaskState, Icon> = {
  pending: ["circle-large-outline"],
  running: ["loading~spin", "charts.blue"],
  checking: ["beaker", "charts.blue"],
  reviewing: ["eye", "charts.purple"],
  landing: ["git-commit", "charts.blue"],
  done: ["pass-filled", "testing.iconPassed"],
  blocked: ["error", "testing.iconFailed"],
  skipped: ["debug-step-over", "disabledForeground"],
};

/** What needs the user comes first, so that no length of plan can hide it. */
export function rowsOf({ plans, runs, questions }: Picture): Row[] {
  const planRows = plans.length === 1 ? plans.flatMap(rowsUnder) : plans.map(planRow);
  return [...questions.map(questionRow), ...runs.flatMap(runRows), ...planRows];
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

/** What a run does outside any task. */
function runRows({ id, kind, state, elsewhere }: WatchedRun): Row[] {
  const hasTasks = [...state.tasks.values()].some((task) => isUnderWay(task.state));
  const doing = wordDoing(state);
  if (!doing && !state.ending && !elsewhere && (hasTasks || state.questions.size > 0)) return [];
  const label = {
    plan: vscode.l10n.t("Planning"),
    review: vscode.l10n.t("Reviewing the feature"),
    run: vscode.l10n.t("Iteration {0}", state.iteration),
    start: elsewhere
      ? vscode.l10n.t("Running in {0}", elsewhere)
      : state.iteration === 0
        ? vscode.l10n.t("Preparing")
        : vscode.l10n.t("Running"),
  }[kind];
  return [
    leaf(id, {
      label: state.ending ? vscode.l10n.t("Ending") : label,
      description: doing ?? (state.ending && vscode.l10n.t("no further task will start")),
      icon: state.wait ? WAITING : ICONS.running,
      command: "ralph.showLog",
      target: {},
    }),
  ];
}

function planRow(shown: ShownPlan): Row {
  const { path, label, plan, closed, tasks, run } = shown;
  const isFinished = closed === tasks.length && closed > 0;
  const look: Look = {
    label,
    description: `${closed}/${tasks.length} · ${plan.title}`,
    icon: run ? ICONS.running : isFinished ? ICONS.done : ["checklist"],
    context: run ? "plan.running" : "plan.idle",
    target: { plan: path },
    expanded: !isFinished,
  };
  return { id: path, look, children: rowsUnder(shown) };
}

function rowsUnder(shown: ShownPlan): Row[] {
  const { path, plan, tasks, interrupted, run, project } = shown;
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
    // A broken plan may use one id twice.
    ...tasks.map((task, at) => taskRow(shown, task, at)),
  ];
}

function taskRow(shown: ShownPlan, status: TaskStatus, position: number): Row {
  const { path, project, run } = shown;
  const { task, state, activity, question } = status;
  const live = run && activity && (isUnderWay(state) || activity.wait) ? activity : undefined;
  const expanded = live !== undefined || state === "blocked";
  // The view keeps a known row open or shut, so a row that should open gets another id.
  const id = `${path} ${position} ${task.key} ${expanded}`;
  const link = { command: "ralph.openPlan", target: { plan: path, task: task.id, line: task.line } };
  const details = detailsOf(shown, status, live).map(([text, icon, command = link.command]): Look => ({
    label: text,
    icon,
    command,
    target: link.target,
  }));
  const isWaiting = state !== "blocked" && (question ?? live?.wait) !== undefined;
  const word = isWaiting ? vscode.l10n.t("waiting") : wordState(state);
  // A task under way has the title that the loop read, whatever has been typed since.
  const label = `${task.id}: ${(live ?? task).title}`;
  const look: Look = {
    label,
    description: word,
    tooltip: [label, word, activity?.attempt && meterOf(activity)].filter(Boolean).join("\n"),
    icon: isWaiting ? (question ? NEEDS_YOU : WAITING) : ICONS[state],
    context: `task.${isUnderWay(state) ? "underWay" : state}.${project.loop ? "running" : "idle"}`,
    expanded,
    ...link,
  };
  return { id, look, children: details.map((each, at) => leaf(`${id} ${at}`, each)) };
}

function detailsOf(
  shown: ShownPlan,
  { task, state, question }: TaskStatus,
  live: TaskActivity | undefined,
): Detail[] {
  const criteria = task.criteria.map((criterion): Detail =>
    state === "done"
      ? [criterion, ["check", "testing.iconPassed"], "ralph.showEvidence"]
      : [criterion, ["circle-small"]],
  );
  const details = live ? liveDetails(live, question !== undefined) : [];
  if (state === "blocked" && task.blocker)
    details.push([task.blocker, ["comment", "testing.iconFailed"], "ralph.showEvidence"]);
  if (state === "blocked" && branchOf(shown, task))
    details.push([vscode.l10n.t("Open its work in a new window"), ["empty-window"], "ralph.openWork"]);
  return [...details, ...criteria];
}

/** The state leads the row, since a long title pushes it out of the task's own. */
function liveDetails(activity: TaskActivity, isAsking: boolean): Detail[] {
  const wait = isAsking ? vscode.l10n.t("waiting for your answer") : activity.wait && wordDoing(activity);
  const meter = meterOf(activity);
  const step = [wordState(activity.state), wordDoing(activity), meter].filter(Boolean).join(" · ");
  const rows: [string, Icon][] = wait
    ? [
        [wait, WAITING],
        [meter, ["dashboard"]],
      ]
    : [[step, ["arrow-small-right"]]];
  return rows.map(([label, icon]) => [label, icon, "ralph.showTranscript"]);
}

function meterOf({ attempt, usage, startedAt = Date.now(), endedAt = Date.now() }: TaskActivity): string {
  const time = prettyMs(Math.max(endedAt - startedAt, 1000), { secondsDecimalDigits: 0 });
  return [vscode.l10n.t("attempt {0}", attempt), time, wordTokens(usage)].join(" · ");
}

function leaf(id: string, look: Look): Row {
  return { id, look, children: [] };
}
