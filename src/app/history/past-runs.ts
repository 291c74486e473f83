import type { RunEvent } from "../../loop/run/events.ts";
import { readJournal, recordedRuns } from "../../loop/run/journal.ts";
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
    let piece = await readJournal(stateDir, runId);
    if (!piece.events.some((event) => event.type === "run.started" && event.planPath === path)) continue;
    const pieces: RunEvent[][] = [];
    for (; piece.events.length > 0; piece = await readJournal(stateDir, runId, piece.next))
      pieces.push(piece.events.filter(keep));
    yield pieces.flat();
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
