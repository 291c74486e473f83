import prettyMs from "pretty-ms";
import type { Conversation, ConversationSetup, Ending, Failure, Tool, Usage } from "./backend.ts";
import { Reply } from "./reply.ts";

/** A model that answers one request at a time and remembers nothing. */
export interface ChatModel {
  maxInputTokens: number;
  countTokens(text: string): Promise<number>;
  /** Never throws: a failure is its last part. It need not end promptly when the signal fires. */
  answer(request: ChatRequest, signal: AbortSignal): AsyncIterable<AnswerPart>;
}

export interface ChatRequest {
  instructions: string;
  messages: readonly Message[];
  tools: readonly Tool[];
}

export type Message =
  | { role: "user"; text: string }
  | { role: "assistant"; text: string; calls: ToolCall[]; signatures: unknown[] }
  | { role: "results"; results: { id: string; text: string }[] };

export interface ToolCall {
  id: string;
  name: string;
  args: unknown;
}

export type AnswerPart =
  | { type: "text"; text: string }
  | { type: "call"; call: ToolCall }
  | { type: "usage"; usage: Usage }
  /** What a provider wants back, untouched, with the message that it came in. */
  | { type: "signature"; signature: unknown }
  /** A sign of life, such as reasoning. */
  | { type: "other" }
  | { type: "failure"; failure: Failure };

interface Answer {
  kind: "answered";
  text: string;
  calls: ToolCall[];
  signatures: unknown[];
  usage?: Usage;
}

/** The provider adds a prompt and framing of its own, which we cannot count. */
const USABLE_SHARE = 0.9;

/**
 * A conversation on a model that has no tool loop of its own. It counts tokens itself, because a provider
 * may answer an oversized request by silently dropping its oldest messages, the task among them.
 */
export class ToolLoop implements Conversation {
  readonly #model: ChatModel;
  readonly #setup: ConversationSetup;
  readonly #messages: Message[] = [];
  #uncounted: string[];
  #tokens = 0;

  constructor(model: ChatModel, setup: ConversationSetup) {
    this.#model = model;
    this.#setup = setup;
    this.#uncounted = [setup.instructions, JSON.stringify(setup.tools)];
  }

  send(text: string): Promise<Ending> {
    this.#add({ role: "user", text }, text);
    return this.retry();
  }

  async retry(): Promise<Ending> {
    while (!this.#setup.signal.aborted) {
      const inputTokens = await this.#count();
      if (inputTokens > this.#model.maxInputTokens * USABLE_SHARE) {
        const message = `The request has ${inputTokens} tokens, and the model takes ${this.#model.maxInputTokens}.`;
        return { kind: "failed", failure: { kind: "context-overflow", message } };
      }
      const answer = await this.#request();
      if (answer.kind !== "answered") return answer;

      const { text, calls, signatures } = answer;
      if (text || calls.length > 0)
        this.#add({ role: "assistant", text, calls, signatures }, text + JSON.stringify(calls));
      const outputTokens = (await this.#count()) - inputTokens;
      const usage = answer.usage ?? { requests: 1, inputTokens, cachedTokens: 0, outputTokens };
      this.#setup.onEvent({ type: "usage", usage });

      if (calls.length === 0) return { kind: "replied", text };
      if (await this.#runCalls(calls)) return { kind: "finished" };
    }
    return { kind: "aborted" };
  }

  async close(): Promise<void> {}

  async #request(): Promise<Answer | Ending> {
    const { instructions, tools, stallMs, onEvent } = this.#setup;
    const request = new AbortController();
    const signal = AbortSignal.any([this.#setup.signal, request.signal]);
    const silence = setTimeout(() => request.abort(), stallMs);
    const answer: Answer = { kind: "answered", text: "", calls: [], signatures: [] };
    try {
      const parts = this.#model.answer({ instructions, tools, messages: [...this.#messages] }, signal);
      for await (const part of untilAborted(parts, signal)) {
        silence.refresh();
        if (part.type === "failure") return { kind: "failed", failure: part.failure };
        if (part.type === "call") answer.calls.push(part.call);
        if (part.type === "signature") answer.signatures.push(part.signature);
        if (part.type === "usage") answer.usage = part.usage;
        if (part.type === "text") {
          answer.text += part.text;
          onEvent(part);
        }
      }
      if (this.#setup.signal.aborted) return { kind: "aborted" };
      if (!signal.aborted) return answer;
      const message = `The model was silent for ${prettyMs(stallMs)}.`;
      return { kind: "failed", failure: { kind: "stall", message } };
    } finally {
      clearTimeout(silence);
      request.abort();
    }
  }

  async #runCalls(calls: ToolCall[]): Promise<boolean> {
    const reply = new Reply(this.#setup.tools);
    const results = await Promise.all(
      calls.map(async ({ id, name, args }) => ({ id, text: (await reply.call(name, args)).text })),
    );
    this.#add({ role: "results", results }, results.map(({ id, text }) => `${id} ${text}`).join("\n"));
    return reply.finished;
  }

  #add(message: Message, text: string): void {
    this.#messages.push(message);
    this.#uncounted.push(text);
  }

  async #count(): Promise<number> {
    const text = this.#uncounted.splice(0).join("\n");
    if (text) this.#tokens += await this.#model.countTokens(text);
    return this.#tokens;
  }
}

/** Ends when the signal fires, even if the source is still waiting for its next item. */
async function* untilAborted<T>(source: AsyncIterable<T>, signal: AbortSignal): AsyncIterable<T> {
  const items = source[Symbol.asyncIterator]();
  let giveUp = (): void => {};
  signal.addEventListener("abort", () => giveUp(), { once: true });
  while (!signal.aborted) {
    const next = await new Promise<IteratorResult<T>>((resolve, reject) => {
      giveUp = () => resolve({ done: true, value: undefined });
      items.next().then(resolve, reject);
    });
    if (next.done) return;
    yield next.value;
  }
}
