import { codeId } from "../../repo/change.ts";
import { UserError } from "../../user-error.ts";
import type { Objection } from "../gates/objection.ts";
import { attempt } from "./attempt.ts";
import type { Job, Result } from "./job.ts";

/** Others landing first is no fault of the task's, so this many conflicts spend no attempt. */
const FREE_CONFLICTS = 3;

/** Attempts a task until it lands, or until another attempt is not worth its tokens. */
export async function attempts(job: Job): Promise<Result> {
  const { run, repo, source } = job.loop;
  const { attempts: allowed, escalateModel } = run.settings;
  const met = new Set<string>();
  let conflicts = 0;
  for (;;) {
    const result = await attempt(job);
    if (result.kind !== "objection") return result;
    await job.gather();
    await requireMended(job, result);
    await job.sendBack(result);
    if (
      !job.executed ||
      result.gate === "person" ||
      (result.gate === "conflict" && ++conflicts <= FREE_CONFLICTS)
    )
      continue;

    const meeting = `${result.gate} ${await codeId(repo, job.work.change.commit, source.paths)}`;
    const isRepeat = met.has(meeting);
    met.add(meeting);
    if (job.attempt >= allowed) return { kind: "blocked", reason: afterAttempts(job.attempt, result) };
    if (isRepeat && !escalateModel) {
      return {
        kind: "blocked",
        reason: `${result.summary} Another attempt made the same change and met the same objection.`,
      };
    }
    job.attempt = isRepeat ? allowed : job.attempt + 1;
  }
}

function afterAttempts(count: number, { summary }: Objection): string {
  return `${summary} (${count} ${count === 1 ? "attempt" : "attempts"})`;
}

/** A check that was red before the run gets one attempt: more would burn tokens on what the task did not break. */
async function requireMended(job: Job, objected: Objection): Promise<void> {
  const { loop, task } = job;
  const { onTrial } = loop.checks.standing;
  const neverChecked = job.attempt === 1 && ["executor", "hook", "guard"].includes(objected.gate);
  const red = neverChecked ? [...onTrial.values()][0] : onTrial.get(objected.redCheck ?? "");
  if (!red || !job.executed) return;
  // Otherwise the report stays, so that the change can land with no new request once the check is dealt with.
  if (neverChecked) await job.sendBack(objected);
  throw new UserError(
    [
      `\`${red.command}\` was red before the run, and one attempt at ${task.id} did not mend it.`,
      red.output,
      "Mend it and commit, or go on without it (--allow-failing-checks). If it needs an ignored file such as .env, name that in .worktreeinclude. If it needs a local service, start where you can answer, and let it run outside the sandbox.",
    ].join("\n\n"),
  );
}
