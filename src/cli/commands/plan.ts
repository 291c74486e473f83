import { startPlanning } from "../../app/runs.ts";
import { commandLine } from "../command-line.ts";
import type { Invocation } from "../invocation.ts";
import { runInTerminal, settingsOf } from "../run-in-terminal.ts";
import { typedTextOrPath } from "../typed-path.ts";
import { whichPlan } from "../which-plan.ts";

export async function perform(invocation: Invocation): Promise<number> {
  const { operand: goal = "", flags } = invocation;
  const settings = settingsOf(invocation, "plan");
  const plan = settings.revise ? (await whichPlan(invocation)).name : flags.plan;
  return runInTerminal(invocation, {
    start: (host) => startPlanning(settings, host, typedTextOrPath(goal, flags), plan),
    nextSteps: ({ exitCode }) =>
      exitCode === 0 ? [`Read the plan, then: ${commandLine("start", undefined, flags)}`] : [],
  });
}
