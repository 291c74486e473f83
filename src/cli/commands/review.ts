import { startReview } from "../../app/runs.ts";
import { commandLine } from "../command-line.ts";
import { conduct, settingsOf } from "../conduct.ts";
import type { Invocation } from "../invocation.ts";
import { whichPlan } from "../which-plan.ts";

export async function perform(invocation: Invocation): Promise<number> {
  const settings = settingsOf(invocation, "start");
  const { name } = await whichPlan(invocation, settings.cwd);
  return conduct(invocation, settings, {
    begin: (host) => startReview(settings, host, name),
    next: ({ remaining }) =>
      remaining.length > 0
        ? [`Run the open tasks: ${commandLine("start", undefined, invocation.flags)}`]
        : [],
  });
}
