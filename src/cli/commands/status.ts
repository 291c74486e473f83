import { workingFolder } from "../../app/settings.ts";
import { type PlanStatus, readStatus, statusJson, type TaskStatus } from "../../app/status.ts";
import { wordDoing, wordState } from "../../app/wording/activity.ts";
import { describeProblem, errorsOf } from "../../plan/problems.ts";
import type { Invocation } from "../invocation.ts";
import { MARKS, oneLine } from "../terminal/layout.ts";
import { type Line, toned } from "../terminal/output.ts";
import { whichPlan } from "../which-plan.ts";

export async function perform(invocation: Invocation): Promise<number> {
  const { operand, flags, output } = invocation;
  const cwd = workingFolder(flags.workingDir);
  const status = await readStatus(cwd, await whichPlan(invocation, cwd, operand));
  output.answer(statusJson(status), status.tasks.length > 0 ? statusLines(status) : []);
  const errors = errorsOf(status.plan).map((problem) => describeProblem(status.plan.name, problem));
  if (errors.length > 0) output.complain({ reason: errors.join("\n") });
  return errors.length > 0 ? 1 : 0;
}

function statusLines({ plan, run, tasks, closed }: PlanStatus): Line[] {
  const idWidth = tasks.reduce((widest, { task }) => Math.max(widest, Math.min(task.id.length, 16)), 0);
  const doubts = plan.problems.filter(({ severity }) => severity === "warning");
  const skipped = tasks.filter(({ state }) => state === "skipped").length;
  const facts = [
    `${closed - skipped} of ${tasks.length} done`,
    skipped > 0 && `${skipped} skipped`,
    run && `being run, iteration ${run.iteration}`,
    run && wordDoing(run),
  ];
  return [
    [toned("bold", oneLine(plan.title)), toned("dim", ` (${plan.name})`)],
    ...tasks.map((task) => taskLine(task, idWidth)),
    oneLine(facts.filter(Boolean).join(", ")),
    ...doubts.map((problem) => [toned("yellow", describeProblem(plan.name, problem))]),
  ];
}

function taskLine({ task, state, activity, question }: TaskStatus, idWidth: number): Line {
  const doing = question ? "waiting for your answer" : activity && wordDoing(activity);
  const remark = state === "blocked" ? task.blocker : doing;
  return [
    MARKS[state],
    toned("dim", ` ${wordState(state).padEnd(9)} `),
    `${oneLine(task.id).padEnd(idWidth)}  ${oneLine(task.title)}`,
    toned("dim", remark ? `  (${oneLine(remark)})` : ""),
  ];
}
