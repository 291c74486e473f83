import { sendOrder, untilIdle } from "../../app/steering.ts";
import type { Invocation } from "../invocation.ts";
import { whichPlan } from "../which-plan.ts";

export async function perform(invocation: Invocation<{ pause: boolean }>): Promise<number> {
  const { flags, cwd, output } = invocation;
  const plan = flags.plan === undefined ? undefined : await whichPlan(invocation);
  if (!(await sendOrder(cwd, { type: flags.pause ? "pause" : "stop" }, plan))) {
    output.printResult({ sent: false }, [`No run of ${plan?.name ?? "a plan"} is under way here.`]);
    return 0;
  }
  if (!flags.pause) await untilIdle(cwd);
  output.printResult({ sent: true }, [
    flags.pause ? "The run will end after the tasks under way." : "Stopped. The work so far is kept.",
  ]);
  return 0;
}
