import type { Tool, ToolResult } from "../agent/backend.ts";
import { Reply } from "../agent/reply.ts";

/**
 * The tool calls of one reply, as the runtime hands them over: all at once, and without those that it has
 * turned down itself, such as an invented name. Each waits for the fate of those before it.
 */
export class Calls {
  readonly #reply: Reply;
  readonly #awaited: { id: string; decide: (fate: { args: unknown } | undefined) => Promise<ToolResult> }[] =
    [];
  #last: Promise<unknown> = Promise.resolve();

  constructor(tools: readonly Tool[]) {
    this.#reply = new Reply(tools);
  }

  get finished(): boolean {
    return this.#reply.finished;
  }

  /** Takes the next call that the model wrote. */
  expect(id: string, name: string): void {
    const earlier = this.#last;
    this.#last = new Promise((resolve) => {
      const decide = (fate: { args: unknown } | undefined): Promise<ToolResult> => {
        const result = earlier.then(() =>
          fate ? this.#reply.call(name, fate.args) : this.#reply.fail(name),
        );
        resolve(result);
        return result;
      };
      this.#awaited.push({ id, decide });
    });
  }

  async run(id: string, args: unknown): Promise<ToolResult> {
    return (await this.#decide(id, { args })) ?? { ok: false, text: "Not run: its reply had already ended." };
  }

  /** The runtime is done with this call. If it never handed the call over, that is a failure. */
  close(id: string): void {
    void this.#decide(id, undefined);
  }

  /** Gives up on calls that have not come, and resolves when the rest have ended. */
  async settled(): Promise<void> {
    for (const { decide } of this.#awaited.splice(0)) void decide(undefined);
    await this.#last;
  }

  #decide(id: string, fate: { args: unknown } | undefined): Promise<ToolResult> | undefined {
    const index = this.#awaited.findIndex((call) => call.id === id);
    return index < 0 ? undefined : this.#awaited.splice(index, 1)[0]?.decide(fate);
  }
}
