import { noUsage } from "../agent/usage.ts";
import type { RunEvent } from "../loop/run/events.ts";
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

/** The stack is kept only for a fault of our own. */
export function outcomeOfError(error: unknown): Outcome {
  const isOurs = error instanceof Error && !(error instanceof UserError) && !("code" in error);
  const outcome = outcomeWithoutRun({ outcome: "failed", reason: messageOf(error) });
  return isOurs && error.stack ? { ...outcome, stack: mask(error.stack) } : outcome;
}

export function finishedEvent(outcome: Outcome): RunEvent {
  return { type: "run.finished", at: Date.now(), ...outcome };
}
