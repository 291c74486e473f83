import { type PlanStatus, readStatus, statusJson, type TaskStatus } from "../../app/status.ts";
import { wordDoing, wordState } from "../../app/wording/activity.ts";
import { describeProblem, errorsOf } from "../../plan/problems.ts";
import { oneLine } from "../../shell/plain-text.ts";
import { quote } from "../../shell/quote.ts";
import type { Invocation } from "../invocation.ts";
import { MARKS } from "../terminal/layout.ts";
import { type Line, prose, styled } from "../terminal/output.ts";
import { whichPlan } from "../which-plan.ts";

export async function perform(invocation: Invocation): Promise<number> {
  const { operand, cwd, output } = invocation;
  const status = await readStatus(cwd, await whichPlan(invocation, operand));
  output.printResult(statusJson(status), status.tasks.length > 0 ? statusLines(status) : []);
  const errors = errorsOf(status.plan).map((problem) => describeProblem(status.plan.name, problem));
  if (errors.length > 0) output.printError({ reason: errors.join("\n") });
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
    [styled("bold", oneLine(plan.title)), styled("dim", ` (${plan.name})`)],
    ...tasks.map((task) => taskLine(task, idWidth)),
    prose([], oneLine(facts.filter(Boolean).join(", "))),
    ...doubts.map((problem) => prose([], styled("yellow", describeProblem(plan.name, problem)))),
  ];
}

function taskLine(status: TaskStatus, idWidth: number): Line {
  const { task, state } = status;
  const remark = remarkOn(status);
  return prose(
    [MARKS[state], styled("dim", ` ${wordState(state).padEnd(9)} `), `${oneLine(task.id).padEnd(idWidth)}  `],
    oneLine(task.title),
    styled("dim", remark ? `  (${oneLine(remark)})` : ""),
  );
}

function remarkOn({ task, state, activity, question, awaitsApproval }: TaskStatus): string | undefined {
  if (state === "blocked") return task.blocker;
  if (question) return "waiting for your answer";
  if (awaitsApproval)
    return `the tasks after it wait for your approval: start with --approve ${quote(task.id)}`;
  return activity && wordDoing(activity);
}
