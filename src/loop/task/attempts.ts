import * as l10n from "@vscode/l10n";
import { signatureOf } from "../gates/guards.ts";
import type { Objection } from "../gates/objection.ts";
import type { CheckResult } from "../run/events.ts";
import { attempt } from "./attempt.ts";
import type { Job, Result } from "./job.ts";

/** Others landing first is no fault of the task's, so this many conflicts spend no attempt. */
const FREE_CONFLICTS = 3;

/** Attempts a task until it lands, or until another attempt is not worth its tokens. */
export async function attempts(job: Job): Promise<Result> {
  const { escalateModel } = job.loop.run.settings;
  const met = new Set<string>();
  let conflicts = 0;
  for (;;) {
    const result = await attempt(job);
    const stillRed = unmended(job, result);
    if (stillRed) return stopFor(stillRed, job, result);
    if (result.kind === "blocked") return blocked(job, result.reason);
    if (result.kind !== "objection") return result;

    await job.gather();
    await job.sendBack(result);
    const isFree = result.gate === "person" || (result.gate === "conflict" && ++conflicts <= FREE_CONFLICTS);
    if (isFree || !job.executed) continue;
    if (job.attempt >= job.lastAttempt) return blocked(job, afterAttempts(job.attempt, result));

    const meeting = `${result.gate} ${signatureOf((await job.candidate()).diff)}`;
    if (met.has(meeting) && !escalateModel)
      return blocked(
        job,
        `${result.summary} Another attempt made the same change and met the same objection.`,
      );
    job.attempt++;
    if (met.has(meeting)) job.lastAttempt = job.attempt;
    met.add(meeting);
  }
}

/** A block must not overwrite a person's tick, nor stand against words that the task no longer has. */
async function blocked(job: Job, reason: string): Promise<Result> {
  return (await job.stillPlanned()) ? { kind: "blocked", reason } : { kind: "withdrawn" };
}

function afterAttempts(count: number, { summary }: Objection): string {
  return `${summary} (${count} ${count === 1 ? "attempt" : "attempts"})`;
}

/** A check that was red before the run gets one attempt: more would burn tokens on what the task did not break. */
function unmended({ loop, attempt, executed }: Job, result: Result | Objection): CheckResult | undefined {
  const { onTrial } = loop.checks.standing;
  if (!executed) return undefined;
  if (result.kind === "objection" && result.redCheck) return onTrial.get(result.redCheck);
  const neverChecked =
    result.kind === "blocked" ||
    (result.kind === "objection" && ["executor", "hook", "guard"].includes(result.gate));
  return neverChecked && attempt === 1 ? [...onTrial.values()][0] : undefined;
}

async function stopFor(red: CheckResult, job: Job, result: Result | Objection): Promise<Result> {
  // After the red check itself the report stays, so that the change can land with no new request.
  if (result.kind === "blocked") await job.save({ report: undefined, feedback: result.reason });
  else if (result.kind === "objection" && !result.redCheck) await job.sendBack(result);
  const reason = [
    `\`${red.command}\` was red before the run, and one attempt at task ${job.task.id} did not mend it.`,
    ...(result.kind === "blocked" ? [result.reason] : []),
    red.output,
    l10n.t(
      "Mend it and commit, or go on without it (--allow-failing-checks). If it needs an ignored file such as .env, name that in .worktreeinclude. If it needs a local service, start where you can answer, and let it run outside the sandbox.",
    ),
  ].join("\n\n");
  job.loop.run.stop({ outcome: "failed", reason });
  return { kind: "interrupted" };
}
