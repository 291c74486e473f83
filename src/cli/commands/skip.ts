import { workingFolder } from "../../app/settings.ts";
import { runningPlan, skipTask } from "../../app/steering.ts";
import type { Invocation } from "../invocation.ts";
import { oneLine } from "../terminal/layout.ts";
import { whichPlan } from "../which-plan.ts";

export async function perform(invocation: Invocation): Promise<number> {
  const { operand = "", flags, output } = invocation;
  const cwd = workingFolder(flags.workingDir);
  const plan = await whichPlan(invocation, cwd, flags.plan ?? (await runningPlan(cwd))?.path);
  const { id, title } = await skipTask(cwd, plan, operand);
  output.answer({ skipped: id }, [oneLine(`Skipped ${id}: ${title}`)]);
  return 0;
}
