import { choosePlan, type PlanLocation } from "../app/find-plans.ts";
import { UserError } from "../user-error.ts";
import type { Invocation } from "./invocation.ts";
import type { Output } from "./terminal/output.ts";

/** The plan that `named` or `--plan` names, else the usual one. Where there are several, the user is asked. */
export function whichPlan({ flags, cwd, output }: Invocation, named?: string): Promise<PlanLocation> {
  if (named !== undefined && flags.plan !== undefined && named !== flags.plan)
    throw new UserError(`${named} and --plan ${flags.plan} name two plans. Give one of them.`);
  return choosePlan(
    cwd,
    named ?? flags.plan,
    output.attended ? (plans) => askWhich(output, plans) : undefined,
  );
}

/** Like `whichPlan`, but the plan that is being run comes before the usual one. */
export async function planToSteer(invocation: Invocation): Promise<PlanLocation> {
  const { runningPlan } = await import("../app/steering.ts");
  return whichPlan(invocation, invocation.flags.plan ?? (await runningPlan(invocation.cwd))?.path);
}

async function askWhich(output: Output, plans: PlanLocation[]): Promise<PlanLocation | undefined> {
  const { prompt } = await import("./terminal/prompt.ts");
  const choices = plans.map(({ name }) => ({ answer: name, label: name }));
  const answer = await prompt(output, { text: "There are several plans. Which one?", choices });
  return plans.find(({ name }) => name === answer);
}
