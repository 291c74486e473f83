import pLimit from "p-limit";
import { issueOf } from "../../loop/from-issue.ts";
import { isClosed } from "../../loop/live-plan.ts";
import type { Loop } from "../../loop/loop.ts";
import { openLoop, type PlanLocation } from "../../loop/open-loop.ts";
import { runPlan } from "../../loop/run-plan.ts";
import { type End, EXIT_CODES, type Outcome } from "../../loop/run/outcome.ts";
import type { Run } from "../../loop/run/run.ts";
import { joined } from "../../plan/markdown/pieces.ts";
import { planOf } from "../../plan/parse.ts";
import { findRepo, tipOf } from "../../repo/repo.ts";
import { mask } from "../../shell/secrets.ts";
import { messageOf, UserError } from "../../user-error.ts";
import { reportOn } from "../history/report.ts";
import { chooseBranch, type Destination, isAhead, enterBranch } from "./branch.ts";
import { bodyOf } from "./description.ts";
import { Gh } from "./gh.ts";
import { Remote } from "./remote.ts";
import { Repository } from "./repository.ts";
import { withoutInvisibles } from "./visible-text.ts";

const STOPPED_FIRST = "The pull request is not up to date. Start again with --pr to bring it there.";

/** Runs a plan on a branch of its own, pushes each landing, and ends with a pull request. */
export async function runToPullRequest(run: Run, location: PlanLocation): Promise<End> {
  const cancelled = cancellationOf(run);
  const to = await findDestination(run.settings.cwd, cancelled);
  const branch = await chooseBranch(to, location, run.settings.branch);
  const loop = await openLoop(run, location, () => enterBranch(to, location, branch));

  const pushes = pushEachLanding(loop, to.remote, cancelled);
  run.concludeWith(async (outcome) => {
    await pushes.settled();
    const hasWorked = [...run.state.tasks.values()].some(({ startedAt }) => startedAt !== undefined);
    if (!hasWorked && outcome.outcome !== "complete") return outcome;
    return publish(loop, to, outcome).catch((error: unknown) =>
      cancelled.aborted
        ? unpublished(outcome, "cancelled", STOPPED_FIRST)
        : unpublished(outcome, "failed", messageOf(error)),
    );
  });
  return runPlan(loop);
}

/** A run that fails or runs out of time still publishes its work. One that a person stops ends at once. */
function cancellationOf(run: Run): AbortSignal {
  const stopped = new AbortController();
  run.feed.on("event", () => run.end?.outcome === "cancelled" && stopped.abort());
  return AbortSignal.any([stopped.signal, run.host.signal ?? stopped.signal]);
}

async function findDestination(cwd: string, signal: AbortSignal): Promise<Destination> {
  const repo = await findRepo(cwd);
  if (!repo)
    throw new UserError(`${cwd} is not a git repository. Use --pr in a clone of one that is on GitHub.`);
  const remote = await Remote.find(repo, signal);
  return { repo, remote, repository: await Repository.find(new Gh(cwd, signal), remote.url) };
}

/** Tasks do not wait for a push. One that fails is made good by the next. */
function pushEachLanding(
  { run, repo, branch }: Loop,
  remote: Remote,
  cancelled: AbortSignal,
): { settled(): Promise<void> } {
  const inTurn = pLimit(1);
  let isFailing = false;
  const push = async (): Promise<void> => {
    try {
      await remote.push(await tipOf(repo, branch), branch);
      isFailing = false;
    } catch (error) {
      const message = mask(`A push failed, and will be tried again. ${messageOf(error)}`);
      if (!isFailing && !cancelled.aborted) run.emit({ type: "run.notice", message });
      isFailing = true;
    }
  };
  run.feed.on("event", ({ type }) => {
    if (type === "task.landed" && inTurn.pendingCount === 0) void inTurn(push);
  });
  return { settled: () => inTurn(() => undefined) };
}

async function publish(loop: Loop, to: Destination, outcome: Outcome): Promise<Outcome> {
  const { repo, remote, repository } = to;
  const { run, branch, source } = loop;
  const tip = await tipOf(repo, branch);
  const pulls = await repository.pullRequestsOf(branch);
  const merged = pulls.find(({ state, headRefOid }) => state === "MERGED" && headRefOid === tip);
  if (merged) return { ...outcome, pullRequest: merged.url };
  if (!(await isAhead(to, tip))) {
    const why = `${branch} has nothing that ${repository.defaultBranch} lacks, so there is no pull request.`;
    return { ...outcome, reason: joined([outcome.reason, why]) };
  }
  await remote.push(tip, branch);

  const plan = planOf(await source.read());
  const report = await reportOn(run.settings.cwd, { path: source.planPath, name: source.name }, outcome);
  const open = pulls.find(({ state }) => state === "OPEN");
  const proposal = {
    body: bodyOf({ report, root: repo.root, issue: issueOf(plan.request) }, open?.body),
    draft: outcome.outcome !== "complete" || !plan.tasks.every(isClosed),
  };
  if (open) await repository.update(open, proposal);
  const url = open?.url ?? (await repository.open(branch, withoutInvisibles(plan.title) || branch, proposal));
  return { ...outcome, pullRequest: url };
}

/** A run that was asked for a pull request is not complete without it. */
function unpublished(outcome: Outcome, instead: End["outcome"], why: string): Outcome {
  const kind = outcome.outcome === "complete" ? instead : outcome.outcome;
  return {
    ...outcome,
    outcome: kind,
    exitCode: EXIT_CODES[kind],
    reason: joined([outcome.reason, mask(why)]),
  };
}
