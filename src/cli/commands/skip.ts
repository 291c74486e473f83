import { skipTask } from "../../app/steering.ts";
import { oneLine } from "../../shell/plain-text.ts";
import type { Invocation } from "../invocation.ts";
import { planToSteer } from "../which-plan.ts";

export async function perform(invocation: Invocation): Promise<number> {
  const { operand = "", cwd, output } = invocation;
  const plan = await planToSteer(invocation);
  const { id, title } = await skipTask(cwd, plan, operand);
  output.printResult({ skipped: id }, [oneLine(`Skipped ${id}: ${title}`)]);
  return 0;
}
