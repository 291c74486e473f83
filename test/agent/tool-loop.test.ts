import assert from "node:assert/strict";
import { type ChatModel, type Message, ToolLoop } from "../../src/agent/tool-loop.ts";
import { scriptedBackend } from "../support/scripted-backend.ts";
import { backendContract } from "./contract.ts";

backendContract("the tool loop", async (script) => ({
  backend: scriptedBackend(script),
  stop: async () => {},
}));

describe("the tool loop", () => {
  it("never sends a request that the model would have to cut", async () => {
    const backend = scriptedBackend(() => "Hello.", { maxInputTokens: 1000 });
    const conversation = await backend.open({
      model: "small",
      instructions: "",
      tools: [],
      stallMs: 50_000,
      signal: new AbortController().signal,
      onEvent: () => {},
    });
    const ending = await conversation.send("word ".repeat(800));
    assert.equal(ending.kind === "failed" && ending.failure.kind, "context-overflow");
    assert.equal(backend.requests.length, 0);
  });

  it("sends a signature back with the call that it came with", async () => {
    let sent: readonly Message[] = [];
    const call = { id: "1", name: "absent", args: {} };
    const model: ChatModel = {
      maxInputTokens: 1000,
      countTokens: async () => 1,
      async *answer({ messages }) {
        sent = messages;
        if (messages.length === 1)
          yield* [
            { type: "signature", signature: "signed" },
            { type: "call", call },
          ] as const;
      },
    };
    const { signal } = new AbortController();
    await new ToolLoop(model, {
      model: "",
      instructions: "",
      tools: [],
      stallMs: 50_000,
      signal,
      onEvent() {},
    }).send("Go");
    assert.deepEqual(sent[1], { role: "assistant", text: "", calls: [call], signatures: ["signed"] });
  });
});
