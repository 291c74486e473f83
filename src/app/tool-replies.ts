// What the `ralph_` tools say of plans and runs. It is for a model, so it is not translated.
import { describeProblem } from "../plan/problems.ts";
import type { PlanStatus, TaskStatus } from "./status.ts";
import type { ToolRun } from "./tool-run.ts";
import { wordDoing } from "./wording/activity.ts";
import { type OpenQuestion, openQuestions } from "./wording/open-questions.ts";
import { type Row, wordOutcome } from "./wording/summaries.ts";

const MAX_LISTED_TASKS = 60;

/** How it ended, or what it asks. Undefined while it simply runs. */
export function describeRun(run: ToolRun): string | undefined {
  const { outcome } = run.state;
  if (outcome) return [outcome.reason, ...describeRows(wordOutcome(outcome))].join("\n");
  return openQuestions([run]).map(describeQuestion).join("\n\n") || undefined;
}

export function describeRows(rows: readonly Row[]): string[] {
  return rows.map(({ label, items }) => `${label}: ${items.join("; ")}`);
}

export function describeQuestion({ ref, text: asks, detail, choices, freeText }: OpenQuestion): string {
  const answers = choices.map(({ answer, label }) => (answer === label ? answer : `${answer} (${label})`));
  return [
    `Question ${ref} waits for the user: ${asks}`,
    ...(detail ? [detail] : []),
    `Answers: ${[...answers, ...(freeText ? ["any text"] : [])].join(", ")}`,
    "Put it to the user, and pass what they say to ralph_start as `answer`.",
  ].join("\n");
}

export function describePlan({ plan, run, tasks, closed }: PlanStatus): string {
  const listed = tasks.length > MAX_LISTED_TASKS ? tasks.filter(({ state }) => state !== "done") : tasks;
  const unlisted = tasks.length - Math.min(listed.length, MAX_LISTED_TASKS);
  const running = run ? `Running, at iteration ${run.iteration}.` : "Not running.";
  return [
    `${plan.name}: ${closed} of ${tasks.length} tasks are done or skipped. ${running}`,
    ...plan.problems.slice(0, MAX_LISTED_TASKS).map((problem) => describeProblem(plan.name, problem)),
    ...listed.slice(0, MAX_LISTED_TASKS).map(describeTask),
    ...(unlisted > 0 ? [`${unlisted} more are not listed.`] : []),
  ].join("\n");
}

function describeTask({ task, state, activity }: TaskStatus): string {
  const more = state === "blocked" ? task.blocker : activity && wordDoing(activity);
  return `- ${task.id} [${state}] ${task.title}${more ? ` (${more})` : ""}`;
}
