import { noUsage } from "../agent/usage.ts";
import { type End, EXIT_CODES, type Outcome } from "../loop/run/outcome.ts";
import { mask } from "../shell/secrets.ts";
import { messageOf, UserError } from "../user-error.ts";

/** The outcome of what ended before a run could begin, so that callers meet one shape. */
export function outcomeWithoutRun({ outcome, reason }: End): Outcome {
  return {
    outcome,
    reason: mask(reason),
    exitCode: EXIT_CODES[outcome],
    usage: noUsage,
    iterations: 0,
    durationMs: 0,
    landed: [],
    blocked: [],
    remaining: [],
    refused: [],
    failingChecks: [],
  };
}

export function refusal(error: unknown): Outcome {
  const isOurs = error instanceof Error && !(error instanceof UserError) && !("code" in error);
  const outcome = outcomeWithoutRun({ outcome: "failed", reason: messageOf(error) });
  return isOurs && error.stack ? { ...outcome, stack: mask(error.stack) } : outcome;
}
