import * as l10n from "@vscode/l10n";
import prettyMs from "pretty-ms";
import type { Usage } from "../../agent/backend.ts";
import { addUsage, noUsage, tokensOf } from "../../agent/usage.ts";
import type { RunEvent } from "../../loop/run/events.ts";
import type { Outcome } from "../../loop/run/outcome.ts";
import type { RunState } from "../../loop/run/state.ts";
import type { Plan } from "../../plan/plan.ts";
import { UserError } from "../../user-error.ts";
import type { PlanLocation } from "../find-plans.ts";
import { type PlanStatus, readStatus } from "../status.ts";
import { wordCount, wordState } from "../wording/activity.ts";
import { wordOutcome } from "../wording/summaries.ts";
import { type Block, heading, type Lane, list, message, output, paragraph, titled } from "./document.ts";
import { type Figures, figuresOf } from "./figures.ts";
import { ofType, pastRuns } from "./past-runs.ts";
import { replay } from "./timeline.ts";

/**
 * What needs a person, what landed, and what it cost, over all runs of a plan. The ending and the timeline are those
 * of the newest run that did any work.
 * `ending` is the outcome of a run that is not yet on record as ended.
 */
export async function reportOn(cwd: string, location: PlanLocation, ending?: Outcome): Promise<Block[]> {
  const status = await readStatus(cwd, location);
  const runs = await runsOf(cwd, location, status.plan);
  const events = runs.findLast((run) => run.some(({ type }) => type === "task.step")) ?? runs.at(-1);
  if (!events)
    throw new UserError(`No run of ${location.name} is on record in this clone. Start the plan first.`);
  const figures = figuresOf(runs);
  const { state, lanes } = replay(events);
  state.outcome = ending ?? state.outcome;
  const coverage = l10n.t(
    "Tasks and cost cover {0} runs of this plan. The timeline shows the last that did any work.",
    runs.length,
  );
  return [
    heading(1, status.plan.title),
    ...paragraph(headline(status, runs)),
    ...message(
      state.outcome?.reason ??
        (status.run
          ? l10n.t("The run is under way.")
          : l10n.t("The run was cut off. Start again to carry on.")),
    ),
    ...paragraph(runs.length > 1 ? coverage : undefined),
    ...titled(l10n.t("Needs you"), list(whatNeedsUser(status, state))),
    ...titled(l10n.t("Tasks"), [taskTable(status, figures)]),
    ...titled(
      l10n.t("Checks"),
      output([...new Set([...figures.values()].flatMap(({ landed }) => landed?.checks ?? []))].join("\n")),
    ),
    ...titled(l10n.t("Timeline"), timeline(lanes, lengthOf([events]))),
    ...titled(l10n.t("Cost"), costTable(runs.flat())),
  ];
}

/** Oldest first, back to when another plan stood at that path. */
async function runsOf(cwd: string, location: PlanLocation, plan: Plan): Promise<RunEvent[][]> {
  const titles = new Map(plan.tasks.map(({ key, title }) => [key, title]));
  const runs: RunEvent[][] = [];
  for await (const events of pastRuns(
    cwd,
    location,
    ({ type }) => type !== "model.text" && type !== "tool.finished",
  )) {
    const planned = ofType(events, "plan.read").flatMap(({ tasks }) => tasks);
    if (planned.length > 0 && !planned.some(({ key, title }) => titles.get(key) === title)) break;
    runs.unshift(events);
  }
  return runs;
}

function headline({ plan, closed }: PlanStatus, runs: readonly RunEvent[][]): string {
  const tally = l10n.t("{0} of {1} tasks closed", closed, plan.tasks.length);
  return [plan.name, tally, new Date(runs[0]?.[0]?.at ?? 0).toLocaleString(), lengthOf(runs)].join(" · ");
}

function lengthOf(runs: readonly RunEvent[][]): string {
  return prettyMs(runs.reduce((sum, events) => sum + (events.at(-1)?.at ?? 0) - (events[0]?.at ?? 0), 0));
}

function whatNeedsUser({ tasks }: PlanStatus, { outcome }: RunState): string[] {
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

function timeline(lanes: Lane[], length: string): Block[] {
  if (lanes.length === 0) return [];
  const legend = {
    running: wordState("running"),
    checking: wordState("checking"),
    reviewing: wordState("reviewing"),
    landing: wordState("landing"),
    waiting: l10n.t("waiting"),
  };
  const scale = l10n.t("The full width is {0}. Setup and the first checks come before any task.", length);
  return [...paragraph(scale), { kind: "timeline", legend, lanes }];
}

function taskTable({ tasks }: PlanStatus, figures: ReadonlyMap<string, Figures>): Block {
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
    ...cellsOf(figures.get(task.key), state === "done"),
  ]);
  return { kind: "table", head, rows };
}

function cellsOf(figures: Figures | undefined, isDone: boolean): string[] {
  if (!figures) return ["", "", "", "", ""];
  const { landed, attempts, durationMs, usage } = figures;
  return [
    isDone && landed ? landed.commit.slice(0, 7) : "",
    String(attempts),
    prettyMs(durationMs),
    String(usage.requests),
    wordCount(tokensOf(usage)),
  ];
}

function costTable(events: readonly RunEvent[]): Block[] {
  const byRole = new Map<string, Usage>();
  for (const { role, model, usage } of ofType(events, "model.usage")) {
    const name = `${role} (${model})`;
    byRole.set(name, addUsage(byRole.get(name) ?? noUsage, usage));
  }
  const total = [...byRole.values()].reduce(addUsage, noUsage);
  if (total.requests === 0) return [];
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
  const rows = [...[...byRole].map(row), row([l10n.t("In all"), total])];
  return [{ kind: "table", head: priced ? [...head, l10n.t("AI credits")] : head, rows }];
}
