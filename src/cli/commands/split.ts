import { startSplit } from "../../app/runs.ts";
import { commandLine } from "../command-line.ts";
import { conduct, settingsOf } from "../conduct.ts";
import type { Invocation } from "../invocation.ts";
import { whichPlan } from "../which-plan.ts";

export async function perform(invocation: Invocation): Promise<number> {
  const { operand: id = "", flags } = invocation;
  const settings = settingsOf(invocation, "plan");
  const { name } = await whichPlan(invocation, settings.cwd);
  return conduct(invocation, settings, {
    begin: (host) => startSplit(settings, host, id, name),
    next: ({ exitCode }) =>
      exitCode === 0 ? [`Read the new tasks, then: ${commandLine("start", undefined, flags)}`] : [],
  });
}
