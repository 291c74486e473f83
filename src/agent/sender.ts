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
    await pacer.clear(signal);
    if (signal.aborted) return { kind: "aborted" };
    let ending = await conversation.send(mask(message));
    while (ending.kind === "failed") {
      const { failure } = ending;
      const earlier = this.#failuresInARow.get(failure.kind) ?? 0;
      this.#failuresInARow.set(failure.kind, earlier + 1);
      const forMs = pacer.waitAfter(failure, earlier);
      if (forMs === undefined) break;
      onEvent({ type: "waiting", failure, forMs });
      await pause(forMs, signal);
      await pacer.clear(signal);
      ending = await conversation.retry();
    }
    return ending;
  }

  answered(): void {
    this.#access.pacer.answered();
    this.#failuresInARow.clear();
  }
}
