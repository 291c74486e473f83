import { hintTasks } from "../../app/steering.ts";
import type { Invocation } from "../invocation.ts";
import { planToSteer } from "../which-plan.ts";

export async function perform(invocation: Invocation): Promise<number> {
  const { operand: text = "", flags, cwd, output } = invocation;
  const plan = await planToSteer(invocation);
  const ids = (await hintTasks(cwd, plan, text, flags.task?.toString())).map(({ id }) => id);
  const who = flags.task
    ? ids.join(", ")
    : ids.length > 0
      ? "The tasks under way"
      : "The next tasks to start";
  output.printResult({ hinted: ids }, [`${who} will get the hint.`]);
  return 0;
}
