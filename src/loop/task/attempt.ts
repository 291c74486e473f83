import type { Report } from "../../agent/tools/finish-task.ts";
import { fenced } from "../../plan/markdown/pieces.ts";
import { emptiness, guard, secretInReport } from "../gates/guards.ts";
import { type Objection, objection } from "../gates/objection.ts";
import { messageFor } from "./commit-message.ts";
import { execute } from "./execute.ts";
import type { Job, Result } from "./job.ts";
import { queueToLand } from "./land.ts";
import { review } from "./review.ts";
import type { Summoned } from "./reviewer.ts";
import { checkFirst } from "./stacking.ts";
import { warmUpGates } from "./warm-up.ts";

/** One attempt at a task, from wherever its work was left. Done is whatever gets through all of this. */
export async function attempt(job: Job): Promise<Result | Objection> {
  const executing = Promise.resolve(job.work.report ?? executeOnNewest(job));
  const reviewer = await warmUpGates(job, executing);
  try {
    const report = await executing;
    return "gate" in report ? report : await actOn(job, report, reviewer);
  } finally {
    await reviewer?.close();
  }
}

async function actOn(job: Job, report: Report, reviewer: Summoned | undefined): Promise<Result | Objection> {
  const leak = await secretInReport(report);
  if (leak) return leak;
  if (report.status === "blocked") return { kind: "blocked", reason: report.summary };
  if (report.status === "needs_next" && job.turn.mayCarry) return carry(job, report);

  job.step("checking");
  return (
    (await commit(job, report)) ??
    (await guard(job.loop.repo, await job.candidate(), report, job.work.inherited)) ??
    (await judgeAndLand(job, reviewer))
  );
}

async function judgeAndLand(job: Job, reviewer: Summoned | undefined): Promise<Result | Objection> {
  const { queue } = job.loop;
  const position = queue.reserve();
  try {
    const began = performance.now();
    const checked = await checkFirst(job, position);
    if ("gate" in checked) return checked;
    const checkingMs = performance.now() - began;
    return (
      (await review(job, checked, reviewer)) ??
      (await approval(job)) ??
      (await queueToLand(job, position, checked, checkingMs))
    );
  } finally {
    queue.cancel(position);
  }
}

async function executeOnNewest(job: Job): Promise<Report | Objection> {
  await job.loop.slots.retake(job.task.key, job.site.signal);
  const conflict = await job.catchUp();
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
  const { change, message, rejection, isByHooks } = await site.workspace.commit(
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
    change: isByHooks ? { ...change, commit: change.base } : change,
    workspace: undefined,
    message,
  });
  return undefined;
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
