import { pause } from "../shell/pause.ts";
import { mask } from "../shell/secrets.ts";
import type { ModelAccess } from "./assignment.ts";
import type { Conversation, Ending, Failure } from "./backend.ts";

/** Sends one assignment's messages, and waits out the provider's trouble for as long as the pacer says. */
export class Sender {
  readonly #access: ModelAccess;
  readonly #failuresInARow = new Map<Failure["kind"], number>();

  constructor(access: ModelAccess) {
    this.#access = access;
  }

  async send(conversation: Conversation, message: string): Promise<Ending> {
    const { pacer, signal, onEvent } = this.#access;
    const retried = (): void => pacer.retried(this);
    await this.ready();
    if (signal.aborted) return { kind: "aborted" };
    let ending = await conversation.send(mask(message)).finally(retried);
    while (ending.kind === "failed") {
      const { failure } = ending;
      const earlier = this.#failuresInARow.get(failure.kind) ?? 0;
      this.#failuresInARow.set(failure.kind, earlier + 1);
      const forMs = pacer.waitAfter(failure, earlier);
      if (forMs === undefined) break;
      onEvent({ type: "waiting", failure, forMs });
      // A timer may fire a moment before the clock agrees.
      await pause(forMs + 2, signal);
      await this.ready();
      ending = await conversation.retry().finally(retried);
    }
    return ending;
  }

  /** Waits out any conversation's rate limit. */
  ready(): Promise<void> {
    const { pacer, signal, onEvent } = this.#access;
    return pacer.clear(signal, (failure) => onEvent({ type: "waiting", failure }));
  }

  /** The back end is trying a failed request again by itself. */
  retrying(failure: Failure): void {
    if (failure.kind === "rate-limit") this.#access.pacer.retrying(this, failure);
    this.#access.onEvent({ type: "waiting", failure });
  }

  answered(): void {
    this.#access.pacer.retried(this);
    this.#access.pacer.answered();
    this.#failuresInARow.clear();
  }
}
