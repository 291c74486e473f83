import * as l10n from "@vscode/l10n";
import type { Plan, Task } from "../plan/plan.ts";
import { Coordinator } from "./coordinator.ts";
import { isClosed } from "./live-plan.ts";
import type { Loop } from "./loop.ts";
import { reviewFeature } from "./planning/final-review.ts";
import { preflight } from "./preflight.ts";
import { Spares } from "./project/spares.ts";
import { watchManifests } from "./project/stale-install.ts";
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

  const spares = new Spares(loop);
  const coordinator = new Coordinator(loop, spares, wanted);
  const staleInstall = await watchManifests(loop, plan);
  try {
    await preflight(loop, plan, openIn(plan), spares);
    await coordinator.work();
  } finally {
    await spares.close();
  }
  run.staleInstall = await staleInstall();
  run.signal.throwIfAborted();

  const last = await loop.plan.read();
  if (openIn(last).length > 0) return run.end ?? unfinished(openIn(last), coordinator.waits.held);
  const end = await finalChecks(loop, last);
  const reviewsFeature = end.outcome === "complete" && run.settings.finalReview && last.tasks.every(isClosed);
  return reviewsFeature ? reviewFeature(loop, last) : end;
}

function unfinished(open: readonly Task[], held: ReadonlyMap<string, string>): End {
  const blocked = open
    .filter(({ status, key }) => status === "blocked" && !held.has(key))
    .map(({ id }) => id);
  const reasons = [...held.values()];
  const ids = blocked.join(", ");
  if (blocked.length > 0)
    reasons.unshift(blocked.length === 1 ? l10n.t("{0} is blocked.", ids) : l10n.t("{0} are blocked.", ids));
  return {
    outcome: "blocked",
    reason:
      reasons.join("\n") || l10n.t("{0} cannot start, and nothing else is left to do.", open[0]?.id ?? ""),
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
    const headline = l10n.t(
      "No task is open, but `{0}` fails on the final code. Mend it, or add a task that does, and start again.",
      failed.command,
    );
    return { outcome: "failed", reason: `${headline}\n\n${failed.output}` };
  }
  const reason = results.some(({ ok }) => ok)
    ? l10n.t("{0}, and the checks pass on the final code.", whatIsDone(plan))
    : l10n.t("{0}, but no check of the project's has passed on the final code.", whatIsDone(plan));
  return { outcome: "complete", reason };
}

function whatIsDone({ tasks }: Plan): string {
  const someSkipped = tasks.some(({ status }) => status === "skipped");
  if (tasks.every(isClosed))
    return someSkipped ? l10n.t("Every task is done or skipped") : l10n.t("Every task is done");
  return someSkipped
    ? l10n.t("The tasks that were asked for are done or skipped")
    : l10n.t("The tasks that were asked for are done");
}
