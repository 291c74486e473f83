import { dryRunOfPlan } from "../../app/dry-run.ts";
import { DEFAULT_PLAN, type PlanLocation } from "../../app/find-plans.ts";
import { modelSourceFrom } from "../../app/model-source.ts";
import { startPlan } from "../../app/runs.ts";
import { readStatus } from "../../app/status.ts";
import { conduct, settingsOf } from "../conduct.ts";
import { showDryRun } from "../dry-run.ts";
import type { Invocation } from "../invocation.ts";
import { nextSteps } from "../next-steps.ts";
import { whichPlan } from "../which-plan.ts";

export async function perform(invocation: Invocation): Promise<number> {
  const { operand, flags, output } = invocation;
  const settings = settingsOf(invocation, "start");
  const source = modelSourceFrom(flags, process.env);
  const plan = await whichPlan(invocation, settings.cwd, operand);
  const { name } = plan;
  if (flags.dryRun) return showDryRun(output, await dryRunOfPlan(settings, source, name));
  return conduct(invocation, settings, {
    begin: (host) => startPlan(settings, host, name),
    next: async (outcome) =>
      nextSteps(
        outcome,
        { ...flags, plan: name === DEFAULT_PLAN ? undefined : name },
        await unapprovedIn(settings.cwd, plan),
      ),
  });
}

/** A plan that can no longer be read must not cost the run its summary. */
async function unapprovedIn(cwd: string, plan: PlanLocation): Promise<string[]> {
  const { tasks } = await readStatus(cwd, plan).catch(() => ({ tasks: [] }));
  return tasks.filter(({ awaitsApproval }) => awaitsApproval).map(({ task }) => task.id);
}
