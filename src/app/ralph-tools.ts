// What the four `ralph_` tools do. Their own text is for a model, so it is not translated.
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { UserError } from "../user-error.ts";
import type { PlanStatus } from "./status.ts";
import { requireGoalWithin, requirePlaceForPlan } from "./tool-paths.ts";
import { describePlan, describeQuestion, describeRows, describeRun } from "./tool-replies.ts";
import type { ToolRun } from "./tool-run.ts";
import { answerIn, giveAnswer, type OpenQuestion, openQuestions } from "./wording/open-questions.ts";
import { isApproval } from "./wording/questions.ts";
import { wordPreflight } from "./wording/summaries.ts";

const POLL_MS = 100;
const GOES_ON = "The loop goes on by itself. Tell the user so, and do not poll.";

/** What the face that serves the tools must do for them. A mistake in a request is a UserError. */
export interface ToolHost {
  /** The real paths of the folders that it works in. */
  folders(): Promise<string[]>;
  plan(request: z.infer<typeof planInput>): Promise<ToolRun>;
  start(request: Pick<z.infer<typeof startInput>, "plan" | "task" | "until">): Promise<ToolRun>;
  /** Of the plan that is named, else of every plan. */
  statuses(plan: string | undefined): Promise<PlanStatus[]>;
  /** Those under way. */
  runs(): Promise<ToolRun[]>;
  /** Shows the user the whole question, by a way that no model can answer, and tells whether they give this answer. */
  confirm(question: OpenQuestion<ToolRun>, answer: string): Promise<boolean>;
  /** Whether this call lasts until the loop ends or asks. */
  waits?: boolean;
  /** What else the caller must know of a loop that goes on. */
  goesOn?: string;
}

export interface RalphTool {
  description: string;
  inputSchema: Record<string, unknown>;
  /** Checks its own input. The signal ends the call, and a Planner with it, but never a loop. */
  call(host: ToolHost, input: unknown, signal: AbortSignal): Promise<string>;
}

const text = (description: string): z.ZodOptional<z.ZodString> => z.string().optional().describe(description);
const planPath = text("The plan's path. Leave it out when there is only one plan.");

const planInput = z.object({
  goal: z.string().describe("The feature or the change, in the user's own words."),
  revise: z.boolean().optional().describe("Change the existing plan, keeping its finished tasks."),
  plan: planPath,
  planner: text("The name of a further Planner, if the user asked for one."),
});

const startInput = z.object({
  plan: planPath,
  task: text("Run only the task with this id."),
  until: text("Run the tasks up to and including the one with this id."),
  answer: text("The user's answer to a waiting question. With it, nothing new is started."),
  question: text("The id of that question. Leave it out when only one waits."),
});

export const RALPH_TOOLS = {
  ralph_plan: tool(
    "Has Ralph's Planner explore the project and write a plan of small, checkable tasks to PRD.md, or revise the plan. It implements nothing.",
    planInput,
    async (host, input, signal) => awaitPlanner(host, await startPlanner(host, input), signal),
  ),
  ralph_start: tool(
    "Starts or resumes the Ralph loop, which turns each task of a plan into a checked and reviewed commit in the background. Also passes on the user's answer to a waiting question. Never answer for the user.",
    startInput,
    async (host, { answer, question, ...scope }, signal) =>
      answer
        ? passAnswerOn(host, answer, question, signal)
        : awaitStart(host, await host.start(scope), signal),
  ),
  ralph_status: tool(
    "Lists the tasks of the Ralph plan with their states, and the questions that wait for the user. It changes nothing.",
    z.object({ plan: planPath }),
    async (host, { plan }) => {
      const plans = (await host.statuses(plan)).map(describePlan);
      const questions = openQuestions(await host.runs()).map(describeQuestion);
      const none = plans.length === 0 ? ["There is no plan. ralph_plan writes one."] : [];
      return [...none, ...plans, ...questions].join("\n\n");
    },
  ),
  ralph_stop: tool(
    "Stops the Ralph loop. The work so far is kept, and ralph_start carries on from it.",
    z.object({ pause: z.boolean().optional().describe("Let the tasks under way finish first.") }),
    async (host, { pause }, signal) => {
      const runs = await host.runs();
      if (runs.length === 0) return "Nothing is running.";
      await Promise.all(runs.map((run) => run.steer({ type: pause ? "pause" : "stop" })));
      if (pause) return "The loop will pause when the tasks under way have ended.";
      await until(async () => !(await host.runs()).some((run) => runs.includes(run)), signal);
      return runs.map((run) => describeRun(run) ?? "It was told to stop.").join("\n\n");
    },
  ),
} satisfies Record<string, RalphTool>;

function tool<Input>(
  description: string,
  schema: z.ZodType<Input>,
  act: (host: ToolHost, input: Input, signal: AbortSignal) => Promise<string>,
): RalphTool {
  const { $schema: _dialect, ...inputSchema } = z.toJSONSchema(schema, { io: "input" });
  return {
    description,
    inputSchema,
    async call(host, input, signal) {
      // Models fill in what they do not need with null or with no text.
      const given = Object.entries(input ?? {}).filter(([, value]) => value !== null && value !== "");
      const parsed = schema.safeParse(Object.fromEntries(given));
      if (!parsed.success) return `The input is not valid.\n${z.prettifyError(parsed.error)}`;
      return act(host, parsed.data, signal).catch((error: unknown) => {
        if (error instanceof UserError) return error.message;
        throw error;
      });
    },
  };
}

async function startPlanner(host: ToolHost, request: z.infer<typeof planInput>): Promise<ToolRun> {
  const { goal, plan } = request;
  const folders = await host.folders();
  await requireGoalWithin(folders, goal);
  if (plan) requirePlaceForPlan(folders, plan, await host.statuses(plan).catch(() => []));
  return host.plan(request);
}

async function awaitPlanner(host: ToolHost, run: ToolRun, signal: AbortSignal): Promise<string> {
  await until(() => hasEndedOrAsks(run), signal);
  if (signal.aborted) await run.steer({ type: "stop" });
  const told = describeRun(run) ?? "Planning was cancelled.";
  if (run.state.outcome?.outcome !== "complete") return told;
  const written = (await host.statuses(undefined)).filter(({ plan }) => plan.name === run.state.plan);
  return [told, ...written.map(describePlan), "Ask the user to read the plan before it is started."].join(
    "\n\n",
  );
}

/** Waits out the preflight, since that is where a start fails or asks. */
async function awaitStart(host: ToolHost, run: ToolRun, signal: AbortSignal): Promise<string> {
  const { state } = run;
  await until(
    () => hasEndedOrAsks(run) || [...state.tasks.values()].some(({ attempt }) => attempt > 0),
    signal,
  );
  const preflight = state.preflight && !state.outcome ? describeRows(wordPreflight(state.preflight)) : [];
  return [...preflight, await whatNext(host, run, signal)].join("\n");
}

async function passAnswerOn(
  host: ToolHost,
  words: string,
  ref: string | undefined,
  signal: AbortSignal,
): Promise<string> {
  const open = openQuestions(await host.runs());
  const [question, another] = open.filter((each) => ref === undefined || each.ref === ref);
  if (open.length === 0) return "No question waits. To start the loop, call ralph_start with no answer.";
  if (!question || another)
    return ["Say which question this answers.", ...open.map(describeQuestion)].join("\n\n");

  const answer = answerIn(words, question);
  if (answer === undefined) return `That is not one of the answers.\n\n${describeQuestion(question)}`;
  if (needsConfirmation(question, answer) && !(await host.confirm(question, answer)))
    return "The user did not confirm that answer, so it was not given. The question still waits.";
  if (!(await giveAnswer(question, answer))) return "That question no longer waits.";

  const { run, asked } = question;
  const patience = AbortSignal.timeout(5000);
  await until(() => patience.aborted || !run.state.questions.has(asked.id), signal);
  if (run.kind === "plan") return awaitPlanner(host, run, signal);
  return `The answer was given. ${await whatNext(host, run, signal)}`;
}

async function whatNext({ waits, goesOn }: ToolHost, run: ToolRun, signal: AbortSignal): Promise<string> {
  if (waits) await until(() => hasEndedOrAsks(run), signal);
  return describeRun(run) ?? [GOES_ON, goesOn].join(" ").trim();
}

/** Whether the answer grants something, or closes a task undone. */
function needsConfirmation({ asked }: OpenQuestion, answer: string): boolean {
  return isApproval(asked) ? answer !== "no" : asked.kind === "blocked" && answer === "skip";
}

export function hasEndedOrAsks({ state }: ToolRun): boolean {
  return state.outcome !== undefined || state.questions.size > 0;
}

export async function until(condition: () => boolean | Promise<boolean>, signal: AbortSignal): Promise<void> {
  while (!signal.aborted && !(await condition())) await sleep(POLL_MS);
}
