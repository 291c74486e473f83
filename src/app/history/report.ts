import * as l10n from "@vscode/l10n";
import prettyMs from "pretty-ms";
import type { Usage } from "../../agent/backend.ts";
import { addUsage, noUsage } from "../../agent/usage.ts";
import type { RunEvent } from "../../loop/run/events.ts";
import type { Outcome } from "../../loop/run/outcome.ts";
import type { RunState, TaskActivity } from "../../loop/run/state.ts";
import { UserError } from "../../user-error.ts";
import type { PlanLocation } from "../find-plans.ts";
import { type PlanStatus, readStatus } from "../status.ts";
import { wordCount, wordState } from "../wording/activity.ts";
import { wordOutcome } from "../wording/summaries.ts";
import { type Block, heading, list, message, paragraph, titled } from "./document.ts";
import { ofType } from "./evidence.ts";
import { pastRuns } from "./past-runs.ts";
import { replay } from "./timeline.ts";

/**
 * The newest run of a plan that did any work: what needs a person, what landed, and what it cost.
 * `ending` is the outcome of a run that is not yet on record as ended.
 */
export async function reportOn(cwd: string, location: PlanLocation, ending?: Outcome): Promise<Block[]> {
  const [status, events] = await Promise.all([readStatus(cwd, location), newestWork(cwd, location)]);
  const { state, lanes } = replay(events);
  state.outcome = ending ?? state.outcome;
  const legend = {
    running: wordState("running"),
    checking: wordState("checking"),
    reviewing: wordState("reviewing"),
    landing: wordState("landing"),
    waiting: l10n.t("waiting"),
  };
  const scale = l10n.t(
    "The full width is {0}. Setup and the first checks come before any task.",
    lengthOf(events),
  );
  return [
    heading(1, status.plan.title),
    ...paragraph(headline(status, events)),
    ...message(
      state.outcome?.reason ??
        (status.run
          ? l10n.t("The run is under way.")
          : l10n.t("The run was cut off. Start again to carry on.")),
    ),
    ...titled(l10n.t("Needs you"), list(needs(status, state))),
    ...titled(l10n.t("Tasks"), [taskTable(status, state)]),
    ...titled(
      l10n.t("Checks"),
      list([...new Set([...state.tasks.values()].flatMap(({ landed }) => landed?.checks ?? []))]),
    ),
    ...titled(
      l10n.t("Timeline"),
      lanes.length > 0 ? [...paragraph(scale), { kind: "timeline", legend, lanes }] : [],
    ),
    ...titled(l10n.t("Cost"), state.usage.requests > 0 ? [costTable(events, state.usage)] : []),
  ];
}

async function newestWork(cwd: string, location: PlanLocation): Promise<RunEvent[]> {
  let newest: RunEvent[] | undefined;
  for await (const events of pastRuns(
    cwd,
    location,
    ({ type }) => type !== "model.text" && type !== "tool.finished",
  )) {
    if (events.some(({ type }) => type === "task.step")) return events;
    newest ??= events;
  }
  if (!newest)
    throw new UserError(`No run of ${location.name} is on record in this clone. Start the plan first.`);
  return newest;
}

function headline({ plan, closed }: PlanStatus, events: readonly RunEvent[]): string {
  const tally = l10n.t("{0} of {1} tasks closed", closed, plan.tasks.length);
  return [plan.name, tally, new Date(events[0]?.at ?? 0).toLocaleString(), lengthOf(events)].join(" · ");
}

function lengthOf(events: readonly RunEvent[]): string {
  return prettyMs((events.at(-1)?.at ?? 0) - (events[0]?.at ?? 0));
}

function needs({ tasks }: PlanStatus, { outcome }: RunState): string[] {
  const blocked = tasks.flatMap(({ task, state }) =>
    state === "blocked" ? [`${task.id}: ${task.blocker ?? wordState(state)}`] : [],
  );
  const manual = tasks.flatMap(({ task, state }) =>
    state === "done" ? task.manual.map((step) => l10n.t("{0}: try by hand: {1}", task.id, step)) : [],
  );
  const warnings = outcome ? wordOutcome({ ...outcome, blocked: [] }).filter(({ warning }) => warning) : [];
  return [
    ...blocked,
    ...warnings.flatMap(({ label, items }) => items.map((item) => `${label}: ${item}`)),
    ...manual,
  ];
}

function taskTable({ tasks }: PlanStatus, run: RunState): Block {
  const head = [
    l10n.t("Task"),
    l10n.t("State"),
    l10n.t("Commit"),
    l10n.t("Attempts"),
    l10n.t("Time"),
    l10n.t("Requests"),
    l10n.t("Tokens"),
  ];
  const rows = tasks.map(({ task, state }) => [
    `${task.id}: ${task.title}`,
    wordState(state),
    ...figuresOf(run.tasks.get(task.key)),
  ]);
  return { kind: "table", head, rows };
}

function figuresOf(task: TaskActivity | undefined): string[] {
  if (task?.startedAt === undefined) return ["", "", "", "", ""];
  const { landed, attempt, startedAt, endedAt, usage } = task;
  const time = endedAt === undefined ? "" : prettyMs(endedAt - startedAt);
  return [
    landed?.commit.slice(0, 7) ?? "",
    String(attempt),
    time,
    String(usage.requests),
    wordCount(usage.inputTokens + usage.outputTokens),
  ];
}

function costTable(events: readonly RunEvent[], total: Usage): Block {
  const byRole = new Map<string, Usage>();
  for (const { role, model, usage } of ofType(events, "model.usage")) {
    const name = `${role} (${model})`;
    byRole.set(name, addUsage(byRole.get(name) ?? noUsage, usage));
  }
  const priced = total.credits !== undefined;
  const row = ([name, { requests, inputTokens, cachedTokens, outputTokens, credits = 0 }]: [
    string,
    Usage,
  ]): string[] => [
    name,
    ...[requests, inputTokens, cachedTokens, outputTokens].map(wordCount),
    ...(priced ? [credits.toFixed(2)] : []),
  ];
  const head = [
    l10n.t("Role"),
    l10n.t("Requests"),
    l10n.t("Tokens in"),
    l10n.t("Of those, cached"),
    l10n.t("Tokens out"),
  ];
  return {
    kind: "table",
    head: priced ? [...head, l10n.t("AI credits")] : head,
    rows: [...[...byRole].map(row), row([l10n.t("In all"), total])],
  };
}
