import type { Plan, Task } from "../plan/plan.ts";
import { Coordinator } from "./coordinator.ts";
import { isClosed } from "./live-plan.ts";
import type { Loop } from "./loop.ts";
import { reviewFeature } from "./planning/final-review.ts";
import { preflight } from "./preflight.ts";
import { inWorkspace } from "./project/workspace-site.ts";
import type { End } from "./run/outcome.ts";
import { approvalOf, requireTask, wantedKeys } from "./scope.ts";

/** Runs or resumes a plan. Start here. */
export async function runPlan(loop: Loop): Promise<End> {
  const { run } = loop;
  const plan = await loop.plan.read();
  const wanted = wantedKeys(plan, run.settings);
  const openIn = ({ tasks }: Plan): Task[] =>
    tasks.filter((task) => !isClosed(task) && (wanted?.has(task.key) ?? true));
  const approvals = run.settings.approve.map((id) => approvalOf(plan, requireTask(plan, id)));
  if (approvals.length > 0) await loop.decisions.add("approved", approvals);

  await preflight(loop, plan, openIn(plan));
  const coordinator = new Coordinator(loop, wanted);
  await coordinator.work();
  run.signal.throwIfAborted();

  const last = await loop.plan.read();
  if (openIn(last).length > 0) return run.end ?? unfinished(openIn(last), coordinator.held);
  const end = await finalChecks(loop, last);
  const reviewsFeature = end.outcome === "complete" && run.settings.finalReview && last.tasks.every(isClosed);
  return reviewsFeature ? reviewFeature(loop, last) : end;
}

function unfinished(open: readonly Task[], held: ReadonlyMap<string, string>): End {
  const blocked = open
    .filter(({ status, key }) => status === "blocked" && !held.has(key))
    .map(({ id }) => id);
  const reasons = [...held.values()];
  if (blocked.length > 0)
    reasons.unshift(`${blocked.join(", ")} ${blocked.length === 1 ? "is" : "are"} blocked.`);
  return {
    outcome: "blocked",
    reason: reasons.join("\n") || `${open[0]?.id} cannot start, and nothing else is left to do.`,
  };
}

/** Success is every task closed and the enforced checks green on the final code. Usually they just ran on it. */
async function finalChecks(loop: Loop, plan: Plan): Promise<End> {
  const { run, checks, decisions } = loop;
  const tip = await loop.tip();
  const results = await inWorkspace(loop, (site) =>
    checks.survey(checks.standing.checks(plan), site, plan, tip),
  );
  const red = results.filter(({ ok }) => !ok);
  const isWhole = plan.tasks.every(isClosed);
  const wasGiven = (command: string): boolean =>
    run.settings.allowFailingChecks || decisions.made.mayFail.includes(command);
  const mayFail = (command: string): boolean => {
    const excuse = checks.standing.excuseFor(command);
    return (
      excuse === "allowed" ||
      (excuse === "premature" && !isWhole) ||
      (run.state.preflight?.tasks.length === 0 && wasGiven(command))
    );
  };
  run.failingChecks = red.map(({ command }) => command).filter(mayFail);

  const failed = red.find(({ command }) => !mayFail(command));
  if (failed) {
    const remedy = "Mend it, or add a task that does, and start again.";
    return {
      outcome: "failed",
      reason: `No task is open, but \`${failed.command}\` fails on the final code. ${remedy}\n\n${failed.output}`,
    };
  }
  const done = isWhole ? "Every task is done" : "The tasks that were asked for are done";
  const skipped = plan.tasks.some(({ status }) => status === "skipped") ? " or skipped" : "";
  const proof = results.some(({ ok }) => ok)
    ? "the checks pass on the final code"
    : "no check of the project's has verified the final code";
  return { outcome: "complete", reason: `${done}${skipped}, and ${proof}.` };
}
