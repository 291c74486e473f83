import * as l10n from "@vscode/l10n";
import prettyMs from "pretty-ms";
import { addUsage, noUsage } from "../../agent/usage.ts";
import type { RunEvent } from "../../loop/run/events.ts";
import { requireTask } from "../../loop/scope.ts";
import type { Task } from "../../plan/plan.ts";
import type { Change } from "../../repo/change.ts";
import { findRepo } from "../../repo/repo.ts";
import type { PlanLocation } from "../find-plans.ts";
import { readStatus } from "../status.ts";
import { wordState, wordTokens } from "../wording/activity.ts";
import { commitOf, trailersOf } from "./commits.ts";
import { type Block, heading, list, message, output, paragraph, titled } from "./document.ts";
import { historyOf, ofType } from "./past-runs.ts";
import { mark } from "./transcript.ts";

export interface Evidence {
  task: Task;
  /** Its commit, when it is done. */
  change: Change | undefined;
  blocks: Block[];
  /** For its transcript. */
  events: RunEvent[];
}

/** Why a task can be trusted, or why it is not done. */
export async function evidenceFor(cwd: string, location: PlanLocation, id: string): Promise<Evidence> {
  const { plan, tasks } = await readStatus(cwd, location);
  const task = requireTask(plan, id);
  const state = tasks.find((each) => each.task === task)?.state ?? task.status;
  const repo = state === "done" ? await findRepo(cwd) : undefined;
  const change = repo && (await commitOf(repo, location, plan, task))?.change;

  const events = await historyOf(cwd, location, task.key);
  // A test-first task was judged together with the one that took it along.
  const carriedBy = ofType(events, "task.landed").at(-1)?.with;
  const judged = carriedBy === undefined ? events : await historyOf(cwd, location, carriedBy);
  const attempts = attemptsIn(judged);
  const isOnRecord =
    state !== "done" || (change !== undefined && judged.some(({ type }) => type === "task.landed"));
  const last = isOnRecord ? (attempts.pop() ?? []) : [];
  const report = ofType(last, "task.reported").at(-1)?.report;

  const blocks = [
    heading(1, `${task.id}: ${task.title}`),
    ...paragraph(headline(wordState(state), state === "done", change, judged)),
    ...message(task.blocker ?? ""),
    ...paragraph(report?.status === "blocked" ? undefined : report?.summary),
    ...titled(l10n.t("Criteria"), criteria(task, last)),
    ...titled(l10n.t("Checks"), checks(last)),
    ...titled(
      l10n.t("What its commit records"),
      list(repo && change && !isOnRecord ? await trailersOf(repo, change.commit) : []),
    ),
    ...titled(l10n.t("Left for you to try"), list(task.manual)),
    ...titled(l10n.t("Earlier attempts"), attempts.flatMap(earlierAttempt)),
  ];
  return { task, change, blocks, events };
}

function headline(state: string, isDone: boolean, change: Change | undefined, events: RunEvent[]): string {
  const usage = ofType(events, "model.usage").reduce((sum, event) => addUsage(sum, event.usage), noUsage);
  const how = change
    ? l10n.t("commit {0}", change.commit.slice(0, 7))
    : isDone && l10n.t("ticked by hand, with no commit of its own");
  return [state, how, usage.requests > 0 && wordTokens(usage)].filter(Boolean).join(" · ");
}

/** Each attempt begins with an Executor, or with work from before that is sent back. */
function attemptsIn(events: readonly RunEvent[]): RunEvent[][] {
  const attempts: RunEvent[][] = [];
  for (const event of events) {
    if (event.type === "iteration.started" || attempts.length === 0) attempts.push([]);
    attempts.at(-1)?.push(event);
  }
  return attempts;
}

function criteria(task: Task, attempt: RunEvent[]): Block[] {
  const reviews = new Map(ofType(attempt, "review.finished").map((review) => [review.reviewer, review]));
  if (reviews.size === 0) return list(task.criteria);
  return [...reviews.values()].flatMap(({ reviewer, passed, criteria: judged, feedback }) => [
    heading(3, `${mark(passed)} ${reviewer}`),
    ...list(judged.map(({ criterion, met, evidence }) => `${mark(met)} ${criterion}\n${evidence}`)),
    ...paragraph(feedback),
  ]);
}

/** A check may have run again on a newer base. The last run is the one that counts. */
function checks(attempt: RunEvent[]): Block[] {
  const results = new Map(
    ofType(attempt, "check.finished").flatMap((check) =>
      check.setup && check.ok ? [] : [[check.command, check] as const],
    ),
  );
  const passed = ofType(attempt, "task.landed").at(-1)?.checks;
  const ran = [...results.values()].flatMap(({ command, ok, durationMs, output: text }) => [
    heading(3, `${mark(ok)} ${command} (${prettyMs(durationMs)})`),
    ...output(text),
  ]);
  const known = (passed ?? []).filter((command) => !results.has(command));
  return [
    ...ran,
    ...list(
      known.map((command) => `${mark(true)} ${l10n.t("{0} had already passed on the same code.", command)}`),
    ),
    ...paragraph(
      passed?.length === 0
        ? l10n.t("No check passed on this task: only a model's review judged it.")
        : undefined,
    ),
  ];
}

function earlierAttempt(attempt: RunEvent[], index: number): Block[] {
  const objection =
    ofType(attempt, "task.sent-back").at(-1)?.feedback ?? ofType(attempt, "task.blocked").at(-1)?.reason;
  return [
    heading(3, l10n.t("Attempt {0}", index + 1)),
    ...message(objection ?? l10n.t("It was interrupted.")),
  ];
}
