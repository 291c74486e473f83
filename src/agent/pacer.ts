import { pause } from "../shell/pause.ts";
import type { Failure } from "./backend.ts";

const MINUTE = 60_000;
const ANSWERS_PER_JOB = 4;
const LOOK_EVERY_MS = 100;
/** Between two conversations that come back after a rate limit. After a short one it is less. */
const MAX_GAP_MS = 5000;

/** How long to wait after each failure in a row. When a list runs out, the run stops. */
const WAITS: Partial<Record<Failure["kind"], readonly number[]>> = {
  // Generous, since accounts have been suspended for insisting.
  "rate-limit": [10_000, 30_000, ...[1, 2, 5, 10, 15, 30, 30, 60, 60, 60, 60].map((n) => n * MINUTE)],
  outage: [500, 2000, 8000, 30_000, MINUTE, 2 * MINUTE, 5 * MINUTE, 10 * MINUTE],
  unreachable: [2000, 8000, 30_000, MINUTE, 2 * MINUTE],
  stall: [0, 2000, 30_000],
};

/** Decides, for all of a run's conversations together, when the provider may be asked again. */
export class Pacer {
  #pausedUntil = 0;
  /** The conversations whose back end is waiting out a rate limit by itself, for a time that it does not tell. */
  readonly #retrying = new Set<object>();
  #limit: Failure | undefined;
  #limitedAt = 0;
  /** How many conversations have come back from the pause, or are about to. */
  #returned = 0;
  #everAnswered = false;
  #jobs = Infinity;

  answered(): void {
    this.#everAnswered = true;
    this.#jobs += 1 / ANSWERS_PER_JOB;
  }

  /** How many of these jobs to use: one after a rate limit, and more as the provider keeps answering. */
  share(jobs: number): number {
    return Math.min(jobs, Math.floor(this.#jobs));
  }

  /** The wait before the next try, or undefined when trying again is of no use. */
  waitAfter(failure: Failure, earlierFailures: number): number | undefined {
    // An address that has never answered is a mistake in the settings, not an outage.
    if (failure.kind === "unreachable" && !this.#everAnswered) return undefined;
    const usual = WAITS[failure.kind]?.[earlierFailures];
    if (usual === undefined) return undefined;
    const wait = failure.retryAfterMs ?? usual;
    if (failure.kind === "rate-limit") {
      this.#pausedUntil = Math.max(this.#pausedUntil, Date.now() + wait);
      this.#meet(failure);
    }
    return wait;
  }

  /** Holds all other conversations until `retried` is called for this one. */
  retrying(conversation: object, limit: Failure): void {
    this.#retrying.add(conversation);
    this.#meet(limit);
  }

  retried(conversation: object): void {
    this.#retrying.delete(conversation);
  }

  /** Resolves when no rate limit is in force, or when the signal fires. Those that it holds come back one by one. */
  async clear(signal: AbortSignal, onHeld: (limit: Failure) => void): Promise<void> {
    while (this.#limit && this.#isPaused && !signal.aborted) {
      onHeld(this.#limit);
      while (this.#isPaused && !signal.aborted) await pause(LOOK_EVERY_MS, signal);
      const gapMs = Math.min((Date.now() - this.#limitedAt) / 4, MAX_GAP_MS);
      await pause(++this.#returned * gapMs, signal);
    }
  }

  get #isPaused(): boolean {
    return this.#retrying.size > 0 || Date.now() < this.#pausedUntil;
  }

  #meet(limit: Failure): void {
    this.#limit = limit;
    this.#limitedAt = Date.now();
    this.#returned = 0;
    this.#jobs = 1;
  }
}
