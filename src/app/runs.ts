import { runPrompt } from "../loop/classic/run-prompt.ts";
import { openLoop } from "../loop/open-loop.ts";
import { reviewFeature } from "../loop/planning/final-review.ts";
import { planFeature } from "../loop/planning/plan-feature.ts";
import { splitTask } from "../loop/planning/split.ts";
import { runPlan } from "../loop/run-plan.ts";
import type { Order } from "../loop/run/orders.ts";
import type { End, Outcome } from "../loop/run/outcome.ts";
import { type Host, Run } from "../loop/run/run.ts";
import type { Settings } from "../loop/run/settings.ts";
import type { RunState } from "../loop/run/state.ts";
import { choosePlan, DEFAULT_PLAN, planAt } from "./find-plans.ts";
import { requestInIssue } from "./github/issue.ts";
import { mcpTools } from "./mcp/further-tools.ts";
import { promptOf, systemPromptOf, textOrFile } from "./prompt-text.ts";

/** A run that has been started. Its first event comes after the call that started it has returned. */
export interface RunHandle {
  readonly state: RunState;
  /** Never rejects. */
  readonly finished: Promise<Outcome>;
  steer(order: Order): void;
}

/** Runs or resumes a plan. `plan` is its path; left out, it is PRD.md or the only plan to be found. */
export function startPlan(settings: Settings, host: Host, plan?: string): RunHandle {
  return startRun(settings, host, async (run) => {
    const location = await choosePlan(settings.cwd, plan);
    if (!settings.pr) return runPlan(await openLoop(run, location));
    const { runToPullRequest } = await import("./github/pull-request.ts");
    return runToPullRequest(run, location);
  });
}

/** The classic loop. `prompt` is text, or names a `.md` or `.txt` file. */
export function startPrompt(settings: Settings, host: Host, prompt: string): RunHandle {
  return startRun(settings, host, async (run) =>
    runPrompt(run, await promptOf(settings, prompt), await systemPromptOf(settings)),
  );
}

/** Has the Planner write PRD.md, or with `settings.revise` change a plan. `goal` is text, a file or an issue. */
export function startPlanning(settings: Settings, host: Host, goal: string, plan?: string): RunHandle {
  return startRun(settings, host, async (run) => {
    const { cwd, revise } = settings;
    const text = (await requestInIssue(run, goal)) ?? (await textOrFile(goal, "goal", cwd));
    return planFeature(run, revise ? await choosePlan(cwd, plan) : planAt(cwd, plan ?? DEFAULT_PLAN), text);
  });
}

export function startSplit(settings: Settings, host: Host, id: string, plan?: string): RunHandle {
  return startRun(settings, host, async (run) => splitTask(run, await choosePlan(settings.cwd, plan), id));
}

/** Reviews all that a plan's tasks have landed against what the user first asked for. */
export function startReview(settings: Settings, host: Host, plan?: string): RunHandle {
  return startRun(settings, host, async (run) => {
    const loop = await openLoop(run, await choosePlan(settings.cwd, plan));
    return reviewFeature(loop, await loop.plan.read());
  });
}

function startRun(settings: Settings, host: Host, work: (run: Run) => Promise<End>): RunHandle {
  const run = new Run(settings, host, mcpTools);
  const finished = Promise.resolve().then(() => run.conduct(() => work(run)));
  return { state: run.state, finished, steer: (order) => run.steer(order) };
}
