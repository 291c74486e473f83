import prettyMs from "pretty-ms";
import * as vscode from "vscode";
import type { TaskStatus } from "../../app/status.ts";
import { wordDoing, wordState, wordTokens } from "../../app/wording/activity.ts";
import { isUnderWay, type TaskActivity } from "../../loop/run/state.ts";
import { branchOf } from "../blocked/branch.ts";
import type { ShownPlan } from "../board/project.ts";
import { type Content, type Icon, ICONS, leaf, NEEDS_YOU, type Row, WAITING } from "./row.ts";

/** A row under a task. Without a command, a click opens the plan. */
type Detail = [label: string, icon: Icon, command?: string];

/** What a task is doing, while it is under way or waits. */
export function liveActivity({ run }: ShownPlan, { state, activity }: TaskStatus): TaskActivity | undefined {
  return run && (isUnderWay(state) || activity?.wait) ? activity : undefined;
}

/** The title comes first, since a narrow side bar shows only the beginning. */
export function taskRow(shown: ShownPlan, status: TaskStatus, place: string, expanded: boolean): Row {
  const { task, state, activity, question } = status;
  const live = liveActivity(shown, status);
  // The view keeps a known row open or shut, so a row that should open gets another id.
  const id = `${place} ${task.key} ${expanded}`;
  const target = { plan: shown.path, task: task.id, line: task.line };
  const isWaiting = state !== "blocked" && (question ?? live?.wait) !== undefined;
  const description = `${task.id} · ${isWaiting ? vscode.l10n.t("waiting") : wordState(state)}`;
  // A task under way has the title that the loop read, whatever has been typed since.
  const { title } = live ?? task;
  const children = detailsOf(shown, status, live).map(([label, icon, command = "ralph.openPlan"], at) =>
    leaf(`${id} ${at}`, { label, icon, command, target }),
  );
  const content: Content = {
    label: title,
    description,
    tooltip: activity?.attempt ? [title, description, meterOf(activity)].join("\n") : undefined,
    icon: isWaiting ? (question ? NEEDS_YOU : WAITING) : ICONS[state],
    context: `task.${isUnderWay(state) ? "underWay" : state}.${shown.project.loop ? "running" : "idle"}`,
    command: "ralph.openPlan",
    target,
    expanded: expanded && children.length > 0,
  };
  return { id, content, children };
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
