import type { Usage } from "../../agent/backend.ts";
import { addUsage, noUsage } from "../../agent/usage.ts";
import type { RunEvent } from "../../loop/run/events.ts";
import { taskOf } from "./transcript.ts";

const ENDS_TURN = /^task\.(landed|blocked|skipped|set-aside)$/;

/** What a task has taken, over any number of runs. */
export interface Figures {
  attempts: number;
  /** Without the time between its turns, as when it was blocked. */
  durationMs: number;
  usage: Usage;
  landed?: { commit: string; checks: string[] };
}

/** By key, for each task that was worked on in these runs, which are given oldest first. */
export function figuresOf(runs: readonly RunEvent[][]): Map<string, Figures> {
  const all = new Map<string, Figures>();
  for (const events of runs) {
    const lastActive = new Map<string, number>();
    for (const event of events) {
      const key = taskOf(event);
      const begins = event.type === "iteration.started" || event.type === "task.step";
      if (key === undefined || !(begins || lastActive.has(key) || event.type === "task.landed")) continue;
      const figures = all.get(key) ?? { attempts: 0, durationMs: 0, usage: noUsage };
      all.set(key, figures);
      figures.durationMs += event.at - (lastActive.get(key) ?? event.at);
      if (event.type === "iteration.started") figures.attempts++;
      if (event.type === "model.usage") figures.usage = addUsage(figures.usage, event.usage);
      if (event.type === "task.landed") figures.landed = event;
      if (ENDS_TURN.test(event.type)) lastActive.delete(key);
      else lastActive.set(key, event.at);
    }
  }
  return all;
}
