import type { RunEvent } from "../../loop/run/events.ts";
import { journalPieces, recordedRuns } from "../../loop/run/journal.ts";
import { findStateDir } from "../../repo/state-dir.ts";
import type { PlanLocation } from "../find-plans.ts";
import { taskOf } from "./transcript.ts";

/** The events of each recorded run of this plan, newest run first. Only those that `keep` wants are held. */
export async function* pastRuns(
  cwd: string,
  { path }: PlanLocation,
  keep: (event: RunEvent) => boolean,
): AsyncGenerator<RunEvent[]> {
  const stateDir = await findStateDir(cwd);
  if (!stateDir) return;
  for (const runId of (await recordedRuns(stateDir)).toReversed()) {
    const pieces: RunEvent[][] = [];
    for await (const { events } of journalPieces(stateDir, runId)) {
      // A run names its plan first, so another plan's run is not read further.
      if (pieces.length === 0 && ofType(events, "run.started")[0]?.planPath !== path) break;
      pieces.push(events.filter(keep));
    }
    if (pieces.length > 0) yield pieces.flat();
  }
}

/** All that happened to a task, oldest first, back to when it last landed before. */
export async function historyOf(cwd: string, location: PlanLocation, key: string): Promise<RunEvent[]> {
  let history: RunEvent[] = [];
  for await (const events of pastRuns(cwd, location, (event) => taskOf(event) === key)) {
    const earlier = history.length > 0 && events.some(({ type }) => type === "task.landed");
    if (earlier) break;
    history = [...events, ...history];
  }
  return history;
}

type EventOf<Type> = Extract<RunEvent, { type: Type }>;

export function ofType<Type extends RunEvent["type"]>(
  events: readonly RunEvent[],
  type: Type,
): EventOf<Type>[] {
  return events.filter((event): event is EventOf<Type> => event.type === type);
}
