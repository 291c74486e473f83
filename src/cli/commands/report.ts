import { asMarkdown } from "../../app/history/as-text.ts";
import { reportOn } from "../../app/history/report.ts";
import { workingFolder } from "../../app/settings.ts";
import type { Invocation } from "../invocation.ts";
import { whichPlan } from "../which-plan.ts";

export async function perform(invocation: Invocation): Promise<number> {
  const { flags, output } = invocation;
  const cwd = workingFolder(flags.workingDir);
  const markdown = asMarkdown(await reportOn(cwd, await whichPlan(invocation, cwd)));
  output.answer({ markdown }, [markdown.trimEnd()]);
  return 0;
}
