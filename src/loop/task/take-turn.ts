import type { Plan } from "../../plan/plan.ts";
import { keepBlockedWork } from "../../repo/kept-work.ts";
import { leaksIn } from "../gates/secrets.ts";
import type { Loop } from "../loop.ts";
import { siteIn } from "../project/workspace-site.ts";
import type { Turn } from "../scheduler.ts";
import { attempts } from "./attempts.ts";
import { Job, type Result } from "./job.ts";
import { workToResume } from "./resume.ts";

/** The whole life of a task in this run. However it ends, its work is landed or kept. */
export async function takeTurn(
  loop: Loop,
  plan: Plan,
  turn: Turn,
  hints: string[],
  signal: AbortSignal,
): Promise<Result> {
  const { run, repo, workspaces, checkout } = loop;
  const workspace = await workspaces.acquire();
  try {
    const site = siteIn(workspace, { repo, cwd: checkout.cwd, signal, task: turn.task.key });
    const job = new Job({ loop, plan, turn, site, hints, work: await workToResume(loop, turn, workspace) });
    job.recallHints();
    const result = await attempts(job).catch(
      (error: unknown): Result => run.fail(error) ?? { kind: "interrupted" },
    );
    if (result.kind === "landed") for (const task of job.tasks) await loop.shelf.discard(task);
    else if (result.kind === "blocked") await block(job, result.reason);
    else await setAside(job, result.kind === "carried");
    return result;
  } finally {
    workspaces.release(workspace);
  }
}

async function setAside(job: Job, carried: boolean): Promise<void> {
  const { run, shelf } = job.loop;
  job.takeHints();
  await job.gather();
  const leaks = await leaksIn((await job.candidate()).diff);
  // No ref may lead to a secret.
  await (leaks.length > 0 ? shelf.put(job.task.key, job.work) : shelf.putAway(job.task.key, job.work));
  run.emit({ type: "task.set-aside", task: job.task.key, carried });
}

async function block(job: Job, reason: string): Promise<void> {
  const { run, repo, shelf, source } = job.loop;
  const { key, id } = job.task;
  job.takeHints();
  await job.gather();
  const isEmpty = await dropSecrets(job);
  // A report that no gate has objected to stands, so that only the review is asked for again.
  const gaveUp = job.work.report?.status === "blocked" && {
    report: undefined,
    feedback: `An earlier attempt was blocked: ${reason}`,
  };
  const branch = isEmpty ? undefined : await keepBlockedWork(repo, id, job.work.change);
  const shownOn = branch === undefined ? undefined : { branch, head: job.work.change.commit };
  await shelf.putAway(key, { ...job.work, ...gaveUp, shownOn });
  await source.mark([
    { key, status: "blocked", reason: branch ? `${reason} Its work is on the branch ${branch}.` : reason },
  ]);
  run.emit({ type: "task.blocked", task: key, reason, branch });
}

/** A branch may be pushed, so files that hold a secret stay off it. Tells whether any work is left. */
async function dropSecrets(job: Job): Promise<boolean> {
  const { workspace } = job.site;
  const { diff, change } = await job.candidate();
  const leaks = await leaksIn(diff);
  if (leaks.length > 0) {
    await workspace.checkout(change.base, change.commit);
    await workspace.restore(
      leaks.map(({ path }) => path),
      change.base,
    );
    await job.save({ change: await workspace.snapshot(change.base) });
  }
  return leaks.length === diff.length;
}
