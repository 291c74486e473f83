import type { Role } from "../../agent/roles.ts";
import { passes, type Verdict } from "../../agent/tools/submit-review.ts";
import { mask } from "../../shell/secrets.ts";
import { type Objection, objection } from "../gates/objection.ts";
import { criteriaOf } from "../gates/review-brief.ts";
import { bullets } from "../prompt-parts.ts";
import type { Job, Result } from "./job.ts";
import { summon, type Summoned } from "./reviewer.ts";
import type { Checked } from "./stacking.ts";

export async function summonFirst(job: Job): Promise<Summoned | undefined> {
  const [first] = reviewersDue(job);
  return first && summon(first, job);
}

/**
 * Every Reviewer must pass the change. What lands is the commit, so nothing that they do can alter it. They never see
 * it stacked: work beneath it could meet its criteria, or hide an edit that both make, and then fail to land.
 */
export async function review(
  job: Job,
  checked: Checked,
  first: Summoned | undefined,
): Promise<Result | Objection | undefined> {
  for (const reviewer of reviewersDue(job)) {
    job.step("reviewing");
    const ask = async (summoned?: Summoned): Promise<Verdict | undefined> =>
      (summoned ?? (await summon(reviewer, job))).verdictOn(checked);
    // Silence is nothing that an Executor could mend, so it is the Reviewer that gets another go.
    const verdict = (await ask(first?.role === reviewer ? first : undefined)) ?? (await ask());
    if (!verdict)
      return {
        kind: "blocked",
        reason: `${reviewer.name} gave no verdict, twice. Try another model for it.`,
      };
    // A pass is shelved before it is told, so that no kill can have it asked for again.
    if (passes(verdict)) await job.save({ passedBy: [...job.work.passedBy, reviewer.name] });
    const objected = record(reviewer, job, verdict);
    if (objected) return objected;
  }
  return undefined;
}

function reviewersDue({ loop, work }: Job): Role[] {
  return loop.roles.reviewers.filter(({ name }) => !work.passedBy.includes(name));
}

function record(reviewer: Role, job: Job, verdict: Verdict): Objection | undefined {
  const names = criteriaOf(job.tasks);
  const criteria = verdict.criteria.map(({ met, evidence }, at) => ({
    criterion: names[at] ?? "",
    met,
    evidence: mask(evidence),
  }));
  const feedback = verdict.feedback && mask(verdict.feedback);
  const passed = passes(verdict);
  job.loop.run.emit({
    type: "review.finished",
    task: job.task.key,
    reviewer: reviewer.name,
    passed,
    criteria,
    feedback,
  });
  if (passed) return undefined;

  const unmet = criteria
    .filter(({ met }) => !met)
    .map(({ criterion, evidence }) => `Not met: ${criterion} (${evidence})`);
  const [first = "It gave no reason.", ...rest] = (feedback?.trim() || unmet.shift())?.split("\n") ?? [];
  return objection("review", `${reviewer.name} failed it: ${first}`, rest.join("\n"), bullets(unmet));
}
