import type { Outcome } from "./outcome.ts";
import { closes, type RunState } from "./state.ts";

type Tally = Pick<Outcome, "usage" | "iterations" | "landed" | "blocked" | "remaining" | "refused">;

/** The part of an outcome that the run's events tell. */
export function tallyOf({ usage, iteration, refused, tasks: byKey }: RunState): Tally {
  const tasks = [...byKey.values()];
  return {
    usage,
    iterations: iteration,
    landed: tasks.flatMap(({ id, title, landed }) => (landed ? [{ id, title, ...landed }] : [])),
    blocked: tasks
      .filter(({ state }) => state === "blocked")
      .map(({ id, title, blocker = "", branch }) => ({ id, title, reason: blocker, branch })),
    remaining: tasks
      .filter(({ state }) => !closes(state) && state !== "blocked")
      .map(({ id, title }) => ({ id, title })),
    refused: [...refused],
  };
}
