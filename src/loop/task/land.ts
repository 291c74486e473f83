import type { Mark } from "../../plan/plan.ts";
import { pathsIn } from "../../repo/change.ts";
import { haveSameCode, land } from "../../repo/landing.ts";
import { pause } from "../../shell/pause.ts";
import type { Objection } from "../gates/objection.ts";
import { unsavedAmong } from "../in-the-way.ts";
import type { Position } from "../landing-queue.ts";
import { isClosed } from "../live-plan.ts";
import { withEvidence } from "./commit-message.ts";
import type { Job, Result } from "./job.ts";
import { check, type Checked, stackOn } from "./stacking.ts";

/** Takes a reviewed change through the queue. What lands has passed its checks exactly as it lands. */
export async function queueToLand(
  job: Job,
  position: Position,
  first: Checked,
  checkingMs: number,
): Promise<Result | Objection> {
  const { checks, queue, slots, source } = job.loop;
  let checked = first;
  let { stacked } = first;

  job.step("landing");
  if (queue.isEarly(position)) slots.release(job.task.key);
  const result = await queue.join<Objection, Result | Objection>(position, {
    signal: job.site.signal,
    // Overtaking costs a second check, so that is how long a wait can pay.
    patience: pause(checkingMs, job.site.signal),
    async stackOn(onto) {
      const isAsChecked = await haveSameCode(source, checked.stacked.base, onto.commit);
      const again = isAsChecked ? { stacked: checked.stacked } : await stackOn(job, onto);
      stacked = again.stacked;
      return again.conflict ? { refusal: again.conflict } : stacked;
    },
    async check() {
      if (stacked !== checked.stacked || checks.isStale(checked.findings, job.demands)) {
        slots.release(job.task.key);
        checked = await check(job, stacked);
      }
      const objected = checks.objectionTo(checked.findings, job.demands);
      return objected && onceCombined(objected);
    },
    land: () => arrive(job, checked),
  });
  if (result.kind === "objection" && result.gate === "conflict")
    await job.save({ change: { base: stacked.base, commit: stacked.commit } });
  return result;
}

async function arrive(job: Job, { candidate, findings }: Checked): Promise<Result | Objection | "moved"> {
  const { run, checks, source, decisions } = job.loop;
  const current = await job.stillPlanned();
  if (!current) return { kind: "withdrawn" };
  if (checks.isStale(findings, job.demands)) return "moved";

  // A task that landed meanwhile may have turned a check green, which this one must now keep so.
  const objected = checks.objectionTo(findings, job.demands);
  if (objected) return onceCombined(objected);
  const unsaved = unsavedAmong(job.loop, pathsIn(candidate.diff));
  if (unsaved.length > 0) return { kind: "in-the-way", paths: unsaved };

  job.site.signal.throwIfAborted();
  const passed = findings.checks.filter(({ ok }) => ok).map(({ command }) => command);
  const premature = checks.standing.premature.filter((command) => !passed.includes(command));
  if (premature.length > 0) await decisions.add("premature", premature);
  const landing = await land(source, {
    onto: candidate.change.base,
    commit: candidate.change.commit,
    message: withEvidence(job.work.message ?? "", current, passed, job.work.passedBy),
    marks: marksFor(job),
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

function marksFor({ tasks, loop }: Job): Mark[] {
  return tasks.map(({ key }) => ({ key, status: "done", note: loop.shelf.noteOf(key) }));
}

function onceCombined(objected: Objection): Objection {
  const context = "It passed earlier, and fails with the branch and the plan as they now are.";
  return { ...objected, feedback: `${context} ${objected.feedback}` };
}
