import { workingFolder } from "../../app/settings.ts";
import { hintTasks, runningPlan } from "../../app/steering.ts";
import type { Invocation } from "../invocation.ts";
import { whichPlan } from "../which-plan.ts";

export async function perform(invocation: Invocation): Promise<number> {
  const { operand: text = "", flags, output } = invocation;
  const cwd = workingFolder(flags.workingDir);
  const plan = await whichPlan(invocation, cwd, flags.plan ?? (await runningPlan(cwd))?.path);
  const ids = (await hintTasks(cwd, plan, text, flags.task?.toString())).map(({ id }) => id);
  const who = flags.task
    ? ids.join(", ")
    : ids.length > 0
      ? "The tasks under way"
      : "The next tasks to start";
  output.answer({ hinted: ids }, [`${who} will get the hint.`]);
  return 0;
}
