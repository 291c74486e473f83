import pLimit from "p-limit";
import type { Tool, ToolResult } from "./backend.ts";

/**
 * The tool calls of one reply. They run one at a time in the order given, however they are awaited, and a
 * terminal tool is refused after a failure: the model wrote it before it could know.
 */
export class Reply {
  /** A terminal tool has succeeded. */
  finished = false;
  readonly #tools: readonly Tool[];
  readonly #inTurn = pLimit(1);
  #failed: string | undefined;

  constructor(tools: readonly Tool[]) {
    this.#tools = tools;
  }

  call(name: string, args: unknown): Promise<ToolResult> {
    return this.#inTurn(async () => {
      const outcome = await this.#run(name, args);
      if (!outcome.ok) this.#failed ??= name;
      return outcome;
    });
  }

  /** Resolves when every call so far has ended. */
  async settled(): Promise<void> {
    await this.#inTurn(() => {});
  }

  /** Counts a call that the back end turned down itself as a failure, once those before it have ended. */
  async fail(name: string): Promise<ToolResult> {
    await this.settled();
    this.#failed ??= name;
    return refusal("Not run.");
  }

  async #run(name: string, args: unknown): Promise<ToolResult> {
    if (this.finished) return refusal("Not run: the conversation had already ended.");
    const tool = this.#tools.find((candidate) => candidate.name === name);
    if (!tool) return refusal(`There is no tool ${name}. Use: ${this.#tools.map((t) => t.name).join(", ")}.`);
    if (tool.terminal && this.#failed) {
      return refusal(`Refused, because ${this.#failed} failed earlier in this reply. Read its result first.`);
    }
    const result = await tool.run(args);
    this.finished = tool.terminal && result.ok;
    return result;
  }
}

function refusal(text: string): ToolResult {
  return { ok: false, text };
}
