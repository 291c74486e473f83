import { startReview } from "../../app/runs.ts";
import { commandLine } from "../command-line.ts";
import type { Invocation } from "../invocation.ts";
import { runInTerminal, settingsOf } from "../run-in-terminal.ts";
import { taskView, type View } from "../terminal/views.ts";
import { whichPlan } from "../which-plan.ts";

/** The summary lists the proposed tasks. */
const view: View = async (terminal) => {
  const show = await taskView(terminal);
  return (event) => {
    if (event.type !== "plan.written") show(event);
  };
};

export async function perform(invocation: Invocation): Promise<number> {
  const settings = settingsOf(invocation, "start");
  const { name } = await whichPlan(invocation);
  return runInTerminal(invocation, {
    start: (host) => startReview(settings, host, name),
    view,
    nextSteps: ({ remaining }) =>
      remaining.length > 0
        ? [`Run the open tasks: ${commandLine("start", undefined, invocation.flags)}`]
        : [],
  });
}
