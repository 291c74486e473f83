import type { Backend, Failure } from "../../src/agent/backend.ts";
import { type ChatModel, type ChatRequest, ToolLoop } from "../../src/agent/tool-loop.ts";
import { type Script, see, type Seen, spell, type Trouble } from "./script.ts";

const failures: Record<Exclude<Trouble, "silent">, Failure["kind"]> = {
  "rate-limit": "rate-limit",
  quota: "quota",
  "sign-in": "sign-in",
  "context-overflow": "context-overflow",
  "server-error": "outage",
  dropped: "outage",
  "unknown-model": "other",
};

/** The real tool loop on a scripted model. `requests` holds all that the model has seen. */
export function scriptedBackend(script: Script, { maxInputTokens = 128_000 } = {}) {
  const requests: Seen[] = [];
  const modelNamed = (name: string): ChatModel => ({
    maxInputTokens,
    countTokens: async (text) => Math.ceil(text.length / 4),
    async *answer(request) {
      const seen = seenIn(name, request);
      requests.push(seen);
      const { text, calls, trouble, retryAfterMs } = spell(await script(seen));
      if (trouble === "silent") return await new Promise<never>(() => {});
      if (trouble) {
        yield {
          type: "failure",
          failure: { kind: failures[trouble], message: `Scripted ${trouble}.`, retryAfterMs },
        };
      }
      if (text) yield { type: "text", text };
      for (const [index, call] of calls.entries()) {
        yield { type: "call", call: { ...call, id: `call_${seen.step}_${index}` } };
      }
    },
  });
  const backend: Backend = {
    pickModel: async (wanted) => wanted[0] ?? "scripted",
    open: async (setup) => new ToolLoop(modelNamed(setup.model), setup),
    close: async () => {},
  };
  return Object.assign(backend, { requests });
}

function seenIn(model: string, { instructions, messages, tools }: ChatRequest) {
  return see({
    model,
    instructions,
    userMessages: messages.flatMap((message) => (message.role === "user" ? [message.text] : [])),
    step: messages.filter((message) => message.role === "assistant").length,
    results: messages.flatMap((message) =>
      message.role === "results" ? message.results.map((r) => r.text) : [],
    ),
    tools: tools.map((tool) => tool.name),
  });
}
