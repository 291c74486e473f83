import { dryRunOfPlan } from "../../app/dry-run.ts";
import { DEFAULT_PLAN } from "../../app/find-plans.ts";
import { modelSourceFrom } from "../../app/model-source.ts";
import { startPlan } from "../../app/runs.ts";
import type { Outcome } from "../../loop/run/outcome.ts";
import { commandLine, shellWord } from "../command-line.ts";
import { conduct, settingsOf } from "../conduct.ts";
import { showDryRun } from "../dry-run.ts";
import type { Flags, Invocation } from "../invocation.ts";
import { whichPlan } from "../which-plan.ts";

export async function perform(invocation: Invocation): Promise<number> {
  const { operand, flags, output } = invocation;
  const settings = settingsOf(invocation, "start");
  const source = modelSourceFrom(flags, process.env);
  const { name } = await whichPlan(invocation, settings.cwd, operand);
  if (flags.dryRun) return showDryRun(output, await dryRunOfPlan(settings, source, name));
  return conduct(invocation, settings, {
    begin: (host) => startPlan(settings, host, name),
    next: (outcome) => nextSteps(outcome, { ...flags, plan: name === DEFAULT_PLAN ? undefined : name }),
  });
}

function nextSteps({ outcome, landed, blocked: [stuck], remaining }: Outcome, flags: Flags): string[] {
  const git = flags.workingDir ? `git -C ${shellWord(flags.workingDir)}` : "git";
  const commits = new Set(landed.map(({ commit }) => commit)).size;
  const read = commits > 0 ? [`Read what landed: ${git} log -p -${commits}`] : [];
  if (outcome === "complete") {
    if (remaining.length > 0)
      return [
        ...read,
        `Run the rest: ${commandLine("start", undefined, { ...flags, task: [], until: undefined })}`,
      ];
    const isUnreviewed = commits > 0 && !flags.finalReview;
    return isUnreviewed
      ? [...read, `Review the whole feature: ${commandLine("review", undefined, flags)}`]
      : read;
  }
  const again = commandLine("start", undefined, flags);
  if (!stuck) return remaining.length > 0 ? [...read, `Carry on: ${again}`] : read;
  return [
    ...read,
    `Try again, after adding what it lacked to the plan: ${again}`,
    `Or split it: ${commandLine("split", stuck.id, flags)}`,
    `Or skip it: ${commandLine("skip", stuck.id, flags)}`,
  ];
}
