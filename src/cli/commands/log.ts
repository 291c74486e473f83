import { asText } from "../../app/history/as-text.ts";
import { changedFiles } from "../../app/history/commits.ts";
import { evidenceFor } from "../../app/history/evidence.ts";
import { transcriptOf } from "../../app/history/transcript.ts";
import type { Invocation } from "../invocation.ts";
import { whichPlan } from "../which-plan.ts";

export async function perform(
  invocation: Invocation<{ transcript: boolean; diff: boolean }>,
): Promise<number> {
  const { operand = "", flags, cwd, output } = invocation;
  const location = await whichPlan(invocation);
  const { task, change, blocks, events } = await evidenceFor(cwd, location, operand);
  const parts = [
    flags.transcript ? transcriptOf(events) || `No run of ${task.id} is on record.` : asText(blocks),
    ...(flags.diff && change ? await changedFiles(cwd, location, change) : []).map(({ patch }) =>
      patch.trimEnd(),
    ),
  ];
  output.printResult({ id: task.id, commit: change?.commit, events }, [parts.join("\n").trim()]);
  return 0;
}
