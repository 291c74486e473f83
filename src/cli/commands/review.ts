import { startReview } from "../../app/runs.ts";
import { commandLine } from "../command-line.ts";
import { conduct, settingsOf } from "../conduct.ts";
import type { Invocation } from "../invocation.ts";
import { taskView, type View } from "../terminal/views.ts";
import { whichPlan } from "../which-plan.ts";

/** The summary lists the proposed tasks. */
const view: View = (...where) => {
  const show = taskView(...where);
  return (event) => {
    if (event.type !== "plan.written") show(event);
  };
};

export async function perform(invocation: Invocation): Promise<number> {
  const settings = settingsOf(invocation, "start");
  const { name } = await whichPlan(invocation, settings.cwd);
  return conduct(invocation, settings, {
    begin: (host) => startReview(settings, host, name),
    view,
    next: ({ remaining }) =>
      remaining.length > 0
        ? [`Run the open tasks: ${commandLine("start", undefined, invocation.flags)}`]
        : [],
  });
}
