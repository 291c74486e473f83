import type { Change } from "../../repo/change.ts";
import type { Candidate, Findings } from "../gates/checks.ts";
import type { Objection } from "../gates/objection.ts";
import type { Position, Stack } from "../landing-queue.ts";
import type { Job } from "./job.ts";

/** A task's change on top of those ahead of it. */
export type Stacked = Change & Stack;

export interface Checked {
  stacked: Stacked;
  candidate: Candidate;
  findings: Findings;
}

export async function stackOn(
  job: Job,
  onto: Stack,
): Promise<{ stacked: Stacked; conflict?: Objection | undefined }> {
  const { change, conflict } = await job.rebased(onto.commit);
  const checks = [...onto.checks, ...job.tasks.flatMap((task) => task.checks)];
  return { stacked: { ...change, checks }, conflict };
}

export async function check(job: Job, stacked: Stacked, signal = job.site.signal): Promise<Checked> {
  const candidate = await job.candidate(stacked, stacked.checks);
  const findings = await job.loop.checks.examine({ ...candidate, site: { ...job.site, signal } });
  return { stacked, candidate, findings };
}

/**
 * The first check is on top of the changes that are expected to land before this one, so that it is usually the
 * only one. A failure there may be theirs, so only a failure on the branch's own code counts. When one of them drops
 * out, the check is cut short: it would fail or hang as theirs did, and be run again alone while all others wait.
 */
export async function checkFirst(job: Job, position: Position): Promise<Checked | Objection> {
  const { queue, checks } = job.loop;
  const checkOn = async (onto: Stack, signal?: AbortSignal): Promise<Checked | Objection> => {
    const { stacked, conflict } = await stackOn(job, onto);
    if (conflict) return conflict;
    queue.expect(position, stacked);
    const checked = await check(job, stacked, signal);
    return checks.objectionTo(checked.findings, job.demands) ?? checked;
  };
  const ahead = await queue.ahead(position, job.site.signal);
  if (ahead) {
    const { signal } = position.undermined;
    const checked = await checkOn(ahead, AbortSignal.any([job.site.signal, signal])).catch(
      (error: unknown) => {
        if (!signal.aborted || error !== signal.reason) throw error;
      },
    );
    if (checked && "findings" in checked) return checked;
    queue.cancel(position);
  }
  return (await job.catchUp()) ?? checkOn({ commit: job.work.change.base, checks: [] });
}
