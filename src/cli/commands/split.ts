import { startSplit } from "../../app/runs.ts";
import { commandLine } from "../command-line.ts";
import type { Invocation } from "../invocation.ts";
import { runInTerminal, settingsOf } from "../run-in-terminal.ts";
import { whichPlan } from "../which-plan.ts";

export async function perform(invocation: Invocation): Promise<number> {
  const { operand: id = "", flags } = invocation;
  const settings = settingsOf(invocation, "plan");
  const { name } = await whichPlan(invocation);
  return runInTerminal(invocation, {
    start: (host) => startSplit(settings, host, id, name),
    nextSteps: ({ exitCode }) =>
      exitCode === 0 ? [`Read the new tasks, then: ${commandLine("start", undefined, flags)}`] : [],
  });
}
