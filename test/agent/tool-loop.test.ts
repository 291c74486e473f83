import assert from "node:assert/strict";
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
});
