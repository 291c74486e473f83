import { dryRunOfPlan } from "../../app/dry-run.ts";
import { DEFAULT_PLAN, type PlanLocation } from "../../app/find-plans.ts";
import { modelSourceFrom } from "../../app/model-source.ts";
import { startPlan } from "../../app/runs.ts";
import { readStatus } from "../../app/status.ts";
import { showDryRun } from "../dry-run.ts";
import type { Invocation } from "../invocation.ts";
import { nextSteps } from "../next-steps.ts";
import { runInTerminal, settingsOf } from "../run-in-terminal.ts";
import { whichPlan } from "../which-plan.ts";

export async function perform(invocation: Invocation): Promise<number> {
  const { operand, flags, cwd, output } = invocation;
  const settings = settingsOf(invocation, "start");
  const source = modelSourceFrom(flags, process.env);
  const plan = await whichPlan(invocation, operand);
  const { name } = plan;
  if (flags.dryRun) return showDryRun(output, await dryRunOfPlan(settings, source, name));
  return runInTerminal(invocation, {
    start: (host) => startPlan(settings, host, name),
    async nextSteps(outcome) {
      const unapproved = outcome.outcome === "complete" ? [] : await unapprovedIn(cwd, plan);
      return nextSteps(outcome, { ...flags, plan: name === DEFAULT_PLAN ? undefined : name }, unapproved);
    },
  });
}

/** A plan that can no longer be read must not cost the run its summary. */
async function unapprovedIn(cwd: string, plan: PlanLocation): Promise<string[]> {
  const { tasks } = await readStatus(cwd, plan).catch(() => ({ tasks: [] }));
  return tasks.filter(({ awaitsApproval }) => awaitsApproval).map(({ task }) => task.id);
}
