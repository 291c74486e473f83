import type { Tool, ToolResult } from "../agent/backend.ts";
import { Reply } from "../agent/reply.ts";

/** The arguments with which the runtime handed a call over, or undefined when it never did. */
type Handover = { args: unknown } | undefined;

interface ExpectedCall {
  id: string;
  resolve: (handover: Handover) => Promise<ToolResult>;
}

/**
 * Runs the tool calls of one reply in the order in which the model wrote them. The runtime hands them over
 * all at once, and without those that it has turned down itself, such as an invented name.
 */
export class Calls {
  readonly #reply: Reply;
  readonly #expected: ExpectedCall[] = [];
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
    this.#last = new Promise((end) => {
      const resolve = (handover: Handover): Promise<ToolResult> => {
        const result = earlier.then(() =>
          handover ? this.#reply.call(name, handover.args) : this.#reply.fail(name),
        );
        end(result);
        return result;
      };
      this.#expected.push({ id, resolve });
    });
  }

  async run(id: string, args: unknown): Promise<ToolResult> {
    return this.#take(id)?.resolve({ args }) ?? { ok: false, text: "Not run: its reply had already ended." };
  }

  /** The runtime is done with this call. If it never handed the call over, that is a failure. */
  close(id: string): void {
    void this.#take(id)?.resolve(undefined);
  }

  /** Gives up on calls that have not come, and resolves when the rest have ended. */
  async settled(): Promise<void> {
    for (const call of this.#expected.splice(0)) void call.resolve(undefined);
    await this.#last;
  }

  #take(id: string): ExpectedCall | undefined {
    const index = this.#expected.findIndex((call) => call.id === id);
    return index < 0 ? undefined : this.#expected.splice(index, 1)[0];
  }
}
