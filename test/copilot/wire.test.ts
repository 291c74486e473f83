import assert from "node:assert/strict";
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { LLMock } from "@copilotkit/aimock";
import { withProvider } from "../../src/copilot/client.ts";
import type { Provider } from "../../src/copilot/provider.ts";
import { fixtures, talk } from "./talk.ts";

const apiKey = "the-api-key";
const bearerToken = "the-bearer-token";
const cases: [name: string, provider: Provider, url: string, credentials: object][] = [
  ["a local server with no key", { baseUrl: "/v1" }, "/v1/chat/completions", {}],
  [
    "OpenAI completions, with a trailing slash",
    { baseUrl: "/v1/", apiKey },
    "/v1/chat/completions",
    { authorization: `Bearer ${apiKey}` },
  ],
  [
    "OpenAI responses, where a bearer token beats a key",
    { baseUrl: "/v1", apiKey, bearerToken, wireApi: "responses" },
    "/v1/responses",
    { authorization: `Bearer ${bearerToken}` },
  ],
  [
    "Azure completions",
    { type: "azure", baseUrl: "/", apiKey },
    "/openai/deployments/some-model/chat/completions?api-version=2024-10-21",
    { "api-key": apiKey },
  ],
  [
    "Azure responses",
    { type: "azure", baseUrl: "", apiKey, wireApi: "responses", azure: { apiVersion: "2025-04-01-preview" } },
    "/openai/responses?api-version=2025-04-01-preview",
    { "api-key": apiKey },
  ],
  [
    "Azure's v1 route, with a bearer token",
    { type: "azure", baseUrl: "/openai/v1/", bearerToken },
    "/openai/v1/chat/completions",
    { authorization: `Bearer ${bearerToken}` },
  ],
  ["Anthropic", { type: "anthropic", baseUrl: "", apiKey }, "/v1/messages", { "x-api-key": apiKey }],
];

describe("what reaches a provider", () => {
  const { client, serve, setEnv } = fixtures();
  const model = new LLMock({ port: 0, host: "127.0.0.1" });
  before(async () => {
    model.on({ hasToolResult: true }, { toolCalls: [{ name: "done", arguments: "{}" }] });
    model.on({ userMessage: "Go." }, { toolCalls: [{ name: "note", arguments: "{}" }] });
    await model.start();
  });
  after(() => model.stop());

  /** aimock's journal hides keys and rewrites bodies, so requests are noted on their way to it. */
  async function recorder() {
    const arrived: { url: string; headers: IncomingHttpHeaders; body: string }[] = [];
    const relay = async (request: IncomingMessage, response: ServerResponse) => {
      const { url = "", headers } = request;
      const body = await text(request);
      arrived.push({ url, headers, body });
      const route = /(chat\/completions|responses|messages)/.exec(url)?.[0];
      const answer = await fetch(`${model.url}/v1/${route}`, { method: "POST", body });
      response.writeHead(answer.status, { "content-type": "text/event-stream" }).end(await answer.text());
    };
    const origin = await serve((request, response) => void relay(request, response));
    return { origin, arrived };
  }

  for (const [name, provider, url, credentials] of cases) {
    it(name, async () => {
      const stray = [
        "COPILOT_PROVIDER_API_KEY",
        "COPILOT_PROVIDER_BEARER_TOKEN",
        "OPENAI_API_KEY",
        "GH_TOKEN",
      ];
      setEnv(Object.fromEntries(stray.map((variable) => [variable, "meant-for-another"])));
      const { origin, arrived } = await recorder();
      const backend = client(withProvider({ ...provider, baseUrl: origin + provider.baseUrl }));

      assert.deepEqual(await talk(backend), { kind: "finished" });
      assert.deepEqual(
        arrived.map((request) => request.url),
        [url, url],
      );
      const { headers, body } = arrived[1];
      const sent = Object.entries(headers).filter(([header]) => /authorization|key/.test(header));
      assert.deepEqual(Object.fromEntries(sent), credentials);
      assert.equal(JSON.parse(body).model, "some-model");
      assert.equal(JSON.parse(body).tools.length, 2);
      assert.match(body, /"Follow the brief\."/);
      assert.match(body, /"Ran note\."/);
    });
  }
});
