import type { Mark } from "../../plan/plan.ts";
import { land } from "../../repo/landing.ts";
import type { Candidate, Findings } from "../gates/checks.ts";
import type { Objection } from "../gates/objection.ts";
import { unsavedAmong } from "../in-the-way.ts";
import { isClosed } from "../live-plan.ts";
import { withEvidence } from "./commit-message.ts";
import type { Job, Result } from "./job.ts";

/** Takes a reviewed change through the queue. What lands has passed its checks exactly as it lands. */
export async function queueToLand(
  job: Job,
  reviewed: Candidate,
  firstFindings: Findings,
): Promise<Result | Objection> {
  const { checks, queue, slots } = job.loop;
  let stacked = reviewed.change;
  let checked = { candidate: reviewed, findings: firstFindings };

  job.step("landing");
  const result = await queue.join<Objection, Result | Objection>({
    signal: job.site.signal,
    async stackOn(onto) {
      const { change, conflict } = await job.rebased(onto);
      stacked = change;
      return conflict ? { refusal: conflict } : { commit: change.commit };
    },
    async check() {
      if (
        stacked.commit !== checked.candidate.change.commit ||
        checks.isStale(checked.findings, job.demands)
      ) {
        slots.release(job.task.key);
        const candidate = await job.candidate(stacked);
        checked = { candidate, findings: await checks.examine(candidate) };
      }
      const objected = checks.objectionTo(checked.findings, job.tasks);
      return objected && onceCombined(objected);
    },
    land: () => arrive(job, checked.candidate, checked.findings),
  });
  if (result.kind === "objection") await job.save({ change: stacked });
  return result;
}

async function arrive(
  job: Job,
  candidate: Candidate,
  findings: Findings,
): Promise<Result | Objection | "moved"> {
  const { run, checks, source, decisions } = job.loop;
  const current = await job.stillPlanned();
  if (!current) return { kind: "withdrawn" };
  if (checks.isStale(findings, job.demands)) return "moved";

  // A task that landed meanwhile may have turned a check green, which this one must now keep so.
  const objected = checks.objectionTo(findings, job.tasks);
  if (objected) return onceCombined(objected);
  const unsaved = unsavedAmong(
    job.loop,
    candidate.diff.map(({ path, from }) => from ?? path),
  );
  if (unsaved.length > 0) return { kind: "in-the-way", paths: unsaved };

  job.site.signal.throwIfAborted();
  const passed = findings.checks.filter(({ ok }) => ok).map(({ command }) => command);
  const premature = checks.standing.premature.filter((command) => !passed.includes(command));
  if (premature.length > 0) await decisions.add("premature", premature);
  const landing = await land(source, {
    onto: candidate.change.base,
    commit: candidate.change.commit,
    message: withEvidence(job.work.message ?? "", current, passed, job.work.passedBy),
    marks: await marksFor(job),
  });
  if (landing.kind !== "landed") return landing.kind === "moved" ? "moved" : landing;

  checks.standing.adopt(findings.inferred);
  checks.standing.learn([...findings.setup, ...findings.checks]);
  for (const { key, manual } of job.tasks) {
    const along = key === job.task.key ? undefined : job.task.key;
    run.emit({ type: "task.landed", task: key, commit: landing.commit, checks: passed, manual, with: along });
  }
  await decisions.forgetExcuses(passed);
  await requireTicked(job);
  return { kind: "landed" };
}

/** A tick that does not read back would have the task run and land again, for ever. */
async function requireTicked({ loop, task }: Job): Promise<void> {
  const { name, tasks } = await loop.plan.read();
  if (!tasks.some((each) => each.key === task.key && !isClosed(each))) return;
  const reason = `${task.id} has landed, but ${name} still shows it as open. Tick it by hand, and start again.`;
  loop.run.windDown({ outcome: "failed", reason });
}

function marksFor({ tasks, loop }: Job): Promise<Mark[]> {
  return Promise.all(
    tasks.map(async ({ key }): Promise<Mark> => ({
      key,
      status: "done",
      note: await loop.shelf.noteOf(key),
    })),
  );
}

function onceCombined(objected: Objection): Objection {
  const context = "It passed alone, and fails with what has landed or been added to the plan since.";
  return { ...objected, feedback: `${context} ${objected.feedback}` };
}
