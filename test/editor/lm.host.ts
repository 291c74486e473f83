import assert from "node:assert/strict";
import * as vscode from "vscode";
import type { Usage } from "../../src/agent/backend.ts";
import { lmBackend } from "../../src/vscode/lm/backend.ts";
import { failureOf } from "../../src/vscode/lm/failure.ts";
import { backendContract } from "../agent/contract.ts";
import type { Script } from "../support/script.ts";
import { until } from "../support/until.ts";

const { signal } = new AbortController();
const backend = lmBackend(async (models) => models.find((model) => model.id === "scripted"));

function play(script: Script) {
  vscode.extensions.getExtension("ralph-tests.test-model")?.exports.play(script);
}

backendContract("vscode.lm", async (script) => {
  play(script);
  return { backend, stop: () => backend.close() };
});

describe("picking a model", () => {
  for (const name of [
    "scripted-small",
    "TEST/scripted-small",
    "Small",
    "scripted small",
    "Scripted Small (test)",
  ]) {
    it(`finds "${name}"`, async () => {
      assert.equal(await backend.pickModel([name], signal), "test/scripted-small");
    });
  }

  it("takes the first wanted model that is on offer", async () => {
    assert.equal(await backend.pickModel(["absent", "large", "scripted"], signal), "test/scripted-large");
  });

  it("lists the models on offer when a name is unknown", async () => {
    const expected = { name: "UserError", message: /"absent".*test\/scripted-large/ };
    await assert.rejects(backend.pickModel(["absent"], signal), expected);
  });

  it("says what to do when the pick is dismissed", async () => {
    const dismissing = lmBackend(async () => undefined);
    await assert.rejects(dismissing.pickModel([], signal), { name: "UserError", message: /pick one/ });
  });

  it("stops without waiting for the pick", async () => {
    const stop = new AbortController();
    let asked = false;
    const picking = lmBackend(() => new Promise(() => (asked = true))).pickModel([], stop.signal);
    await until("the user is asked", () => asked);
    stop.abort();
    await assert.rejects(picking, { name: "AbortError" });
  });
});

describe("counting tokens", () => {
  async function send(model: string, message: string) {
    const usages: Usage[] = [];
    play(() => "Hello.");
    const conversation = await backend.open({
      model,
      instructions: "Follow the brief.",
      tools: [],
      stallMs: 20_000,
      signal,
      onEvent: (event) => event.type === "usage" && usages.push(event.usage),
    });
    return { ending: await conversation.send(message), usages };
  }

  it("takes the provider's usage when it reports one", async () => {
    const [usage] = (await send("scripted-large", "Hi.")).usages;
    assert.ok(usage.cachedTokens > 0);
    assert.equal(usage.cachedTokens, Math.floor(usage.inputTokens / 2));
  });

  it("does not send a request that a small model would cut short", async () => {
    const { ending, usages } = await send("scripted-small", "word ".repeat(10_000));
    assert.equal(ending.kind === "failed" && ending.failure.kind, "context-overflow");
    assert.deepEqual(usages, []);
  });
});

describe("a provider's error", () => {
  const kinds = [
    [vscode.LanguageModelError.NoPermissions(), "sign-in"],
    [vscode.LanguageModelError.Blocked("Try again later."), "rate-limit"],
    [vscode.LanguageModelError.NotFound("test/gone"), "other"],
    [new Error("429 Too Many Requests"), "rate-limit"],
    [new Error("400 prompt is too long: 210000 tokens"), "context-overflow"],
    [new Error("connect ECONNREFUSED 127.0.0.1:11434"), "unreachable"],
  ] as const;
  for (const [error, kind] of kinds) {
    it(`"${String(error)}" is ${kind}`, () => assert.equal(failureOf(error, "Scripted").kind, kind));
  }
});
