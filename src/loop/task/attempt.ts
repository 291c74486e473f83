import type { Report } from "../../agent/tools/finish-task.ts";
import { emptiness, guard, secretInReport } from "../gates/guards.ts";
import { type Objection, objection } from "../gates/objection.ts";
import { fenced } from "../prompt-parts.ts";
import { messageFor } from "./commit-message.ts";
import { execute } from "./execute.ts";
import type { Job, Result } from "./job.ts";
import { queueToLand } from "./land.ts";
import { review } from "./review.ts";

/** One attempt at a task, from wherever its work was left. Done is whatever gets through all of this. */
export async function attempt(job: Job): Promise<Result | Objection> {
  const { repo, checks } = job.loop;
  const report = job.work.report ?? (await executeOnNewest(job));
  if ("gate" in report) return report;
  const leak = await secretInReport(report);
  if (leak) return leak;
  if (report.status === "blocked") return { kind: "blocked", reason: report.summary };
  if (report.status === "needs_next" && job.turn.mayCarry) return carry(job, report);

  job.step("checking");
  const uncommitted = (await commit(job, report)) ?? (await catchUp(job));
  if (uncommitted) return uncommitted;

  const candidate = await job.candidate();
  const guarded = await guard(repo, candidate, report, job.work.inherited);
  if (guarded) return guarded;

  const findings = await checks.examine(candidate);
  return (
    checks.objectionTo(findings, job.tasks) ??
    (await review(job, candidate, findings)) ??
    (await approval(job)) ??
    (await queueToLand(job, candidate, findings))
  );
}

async function executeOnNewest(job: Job): Promise<Report | Objection> {
  await job.loop.slots.retake(job.task.key, job.site.signal);
  const conflict = await catchUp(job);
  if (conflict)
    await job.save({ feedback: [job.work.feedback, conflict.feedback].filter(Boolean).join("\n\n") });
  return execute(job);
}

async function carry(job: Job, report: Report): Promise<Result | Objection> {
  await job.gather();
  return emptiness((await job.candidate()).diff, report, job.work.inherited) ?? { kind: "carried" };
}

/** Folds the work into one commit, under the user's hooks. */
async function commit(job: Job, report: Report): Promise<Objection | undefined> {
  const { work, site, loop } = job;
  if (work.message !== undefined) return undefined;
  if (!work.workspace) await loop.setup.prepare(site, job.plan, work.change.base, work.change.commit);
  const { change, message, rejection, wasUntouched } = await site.workspace.commit(
    work.change.base,
    messageFor(job.tasks, report),
    site.signal,
  );
  site.signal.throwIfAborted();
  if (rejection !== undefined) {
    await job.save({ change, workspace: undefined });
    return objection("hook", "A git hook rejected the commit.", fenced(rejection));
  }
  // What a hook writes, such as a version stamp, is not the Executor's change.
  await job.save({
    change: wasUntouched ? { ...change, commit: change.base } : change,
    workspace: undefined,
    message,
  });
  return undefined;
}

/** Moves the work onto the branch's newest commit. A clean move costs no new review. */
async function catchUp(job: Job): Promise<Objection | undefined> {
  const { change, conflict } = await job.rebased(await job.loop.tip());
  if (conflict) await job.save({ change, report: undefined, message: undefined, passedBy: [] });
  else if (change !== job.work.change) await job.save({ change });
  return conflict;
}

async function approval(job: Job): Promise<Result | Objection | undefined> {
  const { run } = job.loop;
  if (!run.settings.approveLandings || job.work.approved) return undefined;
  job.step("landing");
  const answer = await run.ask(
    { kind: "landing", task: job.task.key, change: job.work.change },
    job.site.signal,
  );
  job.site.signal.throwIfAborted();
  if (answer === undefined || answer === "no") return { kind: "unapproved" };
  if (answer !== "yes") {
    job.work.guidance.push(answer);
    return objection("person", `The user asked for a change: ${answer}`);
  }
  await job.save({ approved: true });
  return undefined;
}
