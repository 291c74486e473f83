import type { RunEvent } from "../loop/run/events.ts";
import { journalPieces, recordedRuns } from "../loop/run/journal.ts";
import { emptyState, fold, type RunState } from "../loop/run/state.ts";
import { lockHolder } from "../repo/lock.ts";
import { findStateDir } from "../repo/state-dir.ts";

/** The newest run in a repository, whichever process it belongs to. */
export interface Followed {
  state: RunState;
  /** `crashed`: its process is gone, and it never said that it ended. */
  phase: "running" | "ended" | "crashed";
  /** Where it runs, while it does. */
  face?: string | undefined;
  /** The events since the last look. */
  news: RunEvent[];
}

/** Follows a repository's journal. Each look reads only what is new, runs no git and writes nothing. */
export class Follower {
  readonly #cwd: string;
  #known: { runId: string; offset: number; state: RunState } | undefined;

  constructor(cwd: string) {
    this.#cwd = cwd;
  }

  /** Await one look before the next. */
  async look(): Promise<Followed | undefined> {
    const stateDir = await findStateDir(this.#cwd);
    if (!stateDir) return undefined;
    const holder = await lockHolder(stateDir);
    const runId = holder?.runId ?? (await recordedRuns(stateDir)).at(-1);
    if (!runId) return undefined;

    if (this.#known?.runId !== runId) this.#known = { runId, offset: 0, state: emptyState() };
    const known = this.#known;
    const news: RunEvent[][] = [];
    for await (const { events, next } of journalPieces(stateDir, runId, known.offset)) {
      known.offset = next;
      for (const event of events) fold(known.state, event);
      news.push(events);
    }
    known.state.planPath ??= holder?.plan;
    // A run that began since the first look at the lock has not crashed.
    const live = holder ?? (known.state.outcome ? undefined : await lockHolder(stateDir));
    const phase = known.state.outcome ? "ended" : live ? "running" : "crashed";
    return { state: known.state, phase, face: live?.face, news: news.flat() };
  }
}
