import { parsePlan as parse } from "./plan/parse.ts";
import type { Plan } from "./plan/plan.ts";

export type {
  Backend,
  Conversation,
  ConversationSetup,
  Ending,
  Failure,
  Tool,
  Usage,
} from "./agent/backend.ts";
export {
  planFeature,
  type PlanFeatureOptions,
  runPlan,
  type RunOptions,
  type RunPlanOptions,
  runPrompt,
  type RunPromptOptions,
} from "./app/library.ts";
export {
  type ClientOption,
  type CopilotBackend,
  newCopilotClient,
  withModel,
  withProvider,
  withRuntime,
} from "./copilot/client.ts";
export type { Provider } from "./copilot/provider.ts";
export type { RunEvent } from "./loop/run/events.ts";
export type { Outcome } from "./loop/run/outcome.ts";
export type { Ask, AskedQuestion } from "./loop/run/questions.ts";
export type { Plan, Problem, Task } from "./plan/plan.ts";
export { UserError } from "./user-error.ts";

// Annotated, so that the published types do not reach those of the bundled parsers.
/** Reads a plan's text, with that of its PROGRESS.md. It never throws: what is wrong is in `problems`. */
export const parsePlan: (text: string, options?: { name?: string; progress?: string | undefined }) => Plan =
  parse;
