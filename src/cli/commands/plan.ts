import { startPlanning } from "../../app/runs.ts";
import { commandLine } from "../command-line.ts";
import { conduct, settingsOf } from "../conduct.ts";
import type { Invocation } from "../invocation.ts";
import { typedTextOrPath } from "../typed-path.ts";
import { whichPlan } from "../which-plan.ts";

export async function perform(invocation: Invocation): Promise<number> {
  const { operand: goal = "", flags } = invocation;
  const settings = settingsOf(invocation, "plan");
  const plan = settings.revise ? (await whichPlan(invocation, settings.cwd)).name : flags.plan;
  return conduct(invocation, settings, {
    begin: (host) => startPlanning(settings, host, typedTextOrPath(goal, flags), plan),
    next: ({ exitCode }) =>
      exitCode === 0 ? [`Read the plan, then: ${commandLine("start", undefined, flags)}`] : [],
  });
}
