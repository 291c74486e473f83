import type { Usage } from "./backend.ts";
import { tokensOf } from "./usage.ts";

const MAX_REPLIES = 250;
const MAX_TOKENS = 15_000_000;
const WARN_AFTER_STALE = 4;
const MAX_STALE = 8;

/** Tells a long piece of work from one that goes nowhere. Time plays no part: healthy work may take hours. */
export class WorkLimits {
  readonly #reached = new AbortController();
  /** Fires when the work must stop, with the reason as text. */
  readonly signal: AbortSignal = this.#reached.signal;
  /** How many calls were no repeats. */
  newCalls = 0;
  readonly #calls = new Set<string>();
  #replies = 0;
  #tokens = 0;
  /** Replies in a row that made no call that had not been made before. */
  #stale = 0;
  #repeated = "itself";

  replied(usage: Usage): void {
    this.#replies++;
    this.#stale++;
    this.#tokens += tokensOf(usage);
    const reason = this.#whyStop();
    if (reason) this.#reached.abort(reason);
  }

  /** Tells whether the call is a new one. */
  called(tool: string, args: unknown): boolean {
    const call = `${tool} ${JSON.stringify(args)}`;
    const isNew = !this.#calls.has(call);
    if (isNew) {
      this.#stale = 0;
      this.newCalls++;
    }
    this.#calls.add(call);
    this.#repeated = isNew ? "itself" : `the same ${tool} call`;
    return isNew;
  }

  /** For a tool whose results the model no longer has, so that calling it again is no repeat. */
  forget(tool: string): void {
    for (const call of this.#calls) if (call.startsWith(`${tool} `)) this.#calls.delete(call);
  }

  get circling(): boolean {
    return this.#stale >= WARN_AFTER_STALE;
  }

  #whyStop(): string | undefined {
    if (this.#stale > MAX_STALE) return `The model kept repeating ${this.#repeated}.`;
    if (this.#replies > MAX_REPLIES) return `The model had not finished after ${MAX_REPLIES} steps.`;
    if (this.#tokens > MAX_TOKENS)
      return `The model had not finished after ${MAX_TOKENS / 1e6} million tokens.`;
    return undefined;
  }
}
