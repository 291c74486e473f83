import assert from "node:assert/strict";
import { withProvider } from "../../src/copilot/client.ts";
import { failureOf } from "../../src/copilot/failure.ts";
import { startProvider } from "../support/provider-server.ts";
import { failureIn, fixtures, talk } from "./talk.ts";

describe("a provider's failure", () => {
  const { client, scripted, serve } = fixtures();

  const reports = [
    [429, "Retry after 26 seconds. See https://aka.ms/oai/quotaincrease", "rate-limit", 26_000],
    [429, "Rate limit reached. Please try again in 1m30s. Visit the docs.", "rate-limit", 90_000],
    [400, "Your credit balance is too low to access the API.", "quota"],
    [402, "Payment required", "quota"],
    [400, "prompt is too long: 210000 tokens > 200000 maximum", "context-overflow"],
    [500, "the request exceeds the available context size", "context-overflow"],
    [529, "Overloaded", "outage"],
    [403, "Forbidden", "sign-in"],
  ] as const;
  for (const [status, text, kind, retryAfterMs] of reports) {
    it(`${status} "${text}" is ${kind}`, () => {
      const failure = failureOf({ status, codes: [], text }, "some-model", undefined);
      assert.deepEqual([failure.kind, failure.retryAfterMs], [kind, retryAfterMs]);
    });
  }

  it("names the remedy for a wrong key, and hides the key", async () => {
    const baseUrl = await serve(({ headers }, response) => {
      response.writeHead(401).end(JSON.stringify({ error: { message: `Bad: ${headers.authorization}` } }));
    });
    const { message } = failureIn(await talk(client(withProvider({ baseUrl, apiKey: "a-wrong-key" }))));
    assert.match(message, /answered 401: Bad: Bearer \*+\. Check the key in COPILOT_PROVIDER_API_KEY/);
  });

  it("names an unknown model, and does not ask again", async () => {
    const { backend, requests } = await scripted(() => ({ trouble: "unknown-model" }));
    assert.match(failureIn(await talk(backend)).message, /does not exist.*some-model.*--model/);
    assert.equal(requests.length, 1);
  });

  it("names the address of a server that is down", async () => {
    const server = await startProvider(() => "Hello.");
    await server.close();
    const { kind, message } = failureIn(await talk(client(withProvider({ baseUrl: server.url }))));
    assert.equal(kind, "unreachable");
    assert.ok(message.includes(server.url) && message.includes("is running"), message);
  });

  it("waits out one Retry-After in the open, and does not take the wait for a stall", async () => {
    const { backend, requests } = await scripted(() =>
      requests.length === 1 ? { trouble: "rate-limit", retryAfterMs: 2000 } : "Hello.",
    );
    const events: string[] = [];
    const ending = await talk(backend, "Go.", { stallMs: 1500, onEvent: ({ type }) => events.push(type) });
    assert.deepEqual(ending, { kind: "replied", text: "Hello." });
    assert.deepEqual(events, ["retrying", "text", "usage"]);
  });

  const streamOf = (choice: object) =>
    serve((_, response) => {
      const chunk = { id: "1", object: "chat.completion.chunk", choices: [{ index: 0, ...choice }] };
      response
        .writeHead(200, { "content-type": "text/event-stream" })
        .end(`data: ${JSON.stringify(chunk)}\n\n`);
    });
  const delta = { role: "assistant", content: "Half a" };

  it("does not take a stream that ends early for a reply", async () => {
    const backend = client(withProvider({ baseUrl: await streamOf({ delta }) }));
    assert.equal(failureIn(await talk(backend)).kind, "outage");
  });

  it("passes on the credits that a request cost", async () => {
    const usage = { prompt_tokens: 5, completion_tokens: 1, total_tokens: 6 };
    const chunk = {
      choices: [{ index: 0, delta, finish_reason: "stop" }],
      usage,
      copilot_usage: { token_details: [], total_nano_aiu: 2.5e9 },
    };
    const baseUrl = await serve((_, response) =>
      response
        .writeHead(200, { "content-type": "text/event-stream" })
        .end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`),
    );
    const credits: unknown[] = [];
    await talk(client(withProvider({ baseUrl })), "Go.", {
      onEvent: (event) => event.type === "usage" && credits.push(event.usage.credits),
    });
    assert.deepEqual(credits, [2.5]);
  });

  it("counts input itself when the server reports no usage", async () => {
    const backend = client(withProvider({ baseUrl: await streamOf({ delta, finish_reason: "stop" }) }));
    let tokens = 0;
    await talk(backend, "word ".repeat(1000), {
      onEvent: (event) => (tokens += event.type === "usage" ? event.usage.inputTokens : 0),
    });
    assert.ok(tokens >= 1000, String(tokens));
  });
});
