import type { Outcome } from "../loop/run/outcome.ts";
import { quote } from "../shell/quote.ts";
import { commandLine } from "./command-line.ts";
import type { Flags } from "./invocation.ts";

/** What to type after `start`. `unapproved` holds the ids of the done tasks that wait for an approval. */
export function nextSteps(outcome: Outcome, flags: Flags, unapproved: string[] = []): string[] {
  const git = flags.workingDir ? `git -C ${quote(flags.workingDir)}` : "git";
  const commits = new Set(outcome.landed.map(({ commit }) => commit)).size;
  const read = commits > 0 ? [`Read what landed: ${git} log -p -${commits}`] : [];
  if (outcome.outcome === "complete") return [...read, ...afterSuccess(outcome, flags)];
  if (outcome.outcome === "failed") return [...read, ...afterFailure(outcome, flags)];
  return [...read, ...afterHalt(outcome, flags, unapproved)];
}

function afterSuccess({ landed, remaining }: Outcome, flags: Flags): string[] {
  if (remaining.length > 0) return [`Run the rest: ${start({ ...flags, task: [], until: undefined })}`];
  const isUnreviewed = landed.length > 0 && !flags.finalReview;
  return isUnreviewed ? [`Review the whole feature: ${commandLine("review", undefined, flags)}`] : [];
}

/** The same command would fail in the same way, and the reason says what to mend first. */
function afterFailure({ reason }: Outcome, flags: Flags): string[] {
  return reason.includes("--allow-failing-checks")
    ? [`Go on without the red check: ${start({ ...flags, allowFailingChecks: true })}`]
    : [];
}

function afterHalt({ blocked, remaining }: Outcome, flags: Flags, unapproved: string[]): string[] {
  const approve =
    unapproved.length > 0 && `Approve, and carry on: ${start({ ...flags, approve: unapproved })}`;
  const [first] = blocked;
  if (!first) return remaining.length > 0 ? [approve || `Carry on: ${start(flags)}`] : [];
  const which = blocked.length > 1 ? "one, such as" : "it";
  const hasQuestion = blocked.some(({ reason }) => reason.startsWith("It needs an answer"));
  const remedy = hasQuestion
    ? "Answer its question, in the plan or in a terminal"
    : "Add what was missing to the plan";
  return [
    approve,
    `See what was tried: ${commandLine("log", first.id, flags)}`,
    ...blocked.map(({ id, branch }) => branch && `To mend ${id} by hand, commit to ${branch}.`),
    `${remedy}, and try again: ${start(flags)}`,
    `Or split ${which}: ${commandLine("split", first.id, flags)}`,
    `Or skip ${which}: ${commandLine("skip", first.id, flags)}`,
  ].filter((step) => typeof step === "string");
}

function start(flags: Flags): string {
  return commandLine("start", undefined, flags);
}
