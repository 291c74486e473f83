import { asMarkdown } from "../../app/history/as-text.ts";
import { reportOn } from "../../app/history/report.ts";
import type { Invocation } from "../invocation.ts";
import { whichPlan } from "../which-plan.ts";

export async function perform(invocation: Invocation): Promise<number> {
  const { cwd, output } = invocation;
  const markdown = asMarkdown(await reportOn(cwd, await whichPlan(invocation)));
  output.printResult({ markdown }, [markdown.trimEnd()]);
  return 0;
}
