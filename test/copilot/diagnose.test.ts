import assert from "node:assert/strict";
import { diagnose } from "../../src/copilot/diagnose.ts";
import { startProvider } from "../support/provider-server.ts";
import { fixtures } from "./talk.ts";

describe("diagnosing the back end", () => {
  const { serve } = fixtures();

  const listings = [
    ["openai", "/models", "authorization"],
    ["azure", "/openai/models?api-version=2024-10-21", "api-key"],
    ["anthropic", "/v1/models", "x-api-key"],
  ] as const;
  for (const [type, path, header] of listings) {
    it(`tries the key on ${type}'s list of models, and asks nothing else`, async () => {
      const asked: string[] = [];
      const baseUrl = await serve(({ method, url, headers }, response) => {
        asked.push(`${method} ${url}`);
        response.writeHead(String(headers[header]).endsWith("the-right-key") ? 200 : 401).end("{}");
      });
      const findings = await diagnose({ type, baseUrl, apiKey: "the-right-key" }, undefined);
      assert.deepEqual(
        findings.map(({ subject, ok }) => `${subject} ${ok}`),
        ["Runtime true", "Provider true"],
      );
      assert.deepEqual(asked, [`GET ${path}`]);
    });
  }

  it("warns of a model that the provider does not list", async () => {
    const baseUrl = await serve((_, response) => response.end('{"data":[{"id":"llama3.2:latest"}]}'));
    const look = async (model: string) => (await diagnose({ baseUrl }, model, "/no/runtime"))[1];
    const [listed, unlisted] = [await look("llama3.2"), await look("nosuch")];
    assert.deepEqual([listed.warning, unlisted.ok, unlisted.warning], [undefined, true, true]);
    assert.match(unlisted.detail, /does not list nosuch.*llama3\.2:latest/);
  });

  it("names a wrong key without showing it", async () => {
    const baseUrl = await serve(({ headers }, response) =>
      response.writeHead(401).end(headers.authorization),
    );
    const [, { ok, detail }] = await diagnose({ baseUrl, apiKey: "not-the-key" }, undefined);
    assert.ok(!ok);
    assert.match(detail, /401: Bearer \*+\. Check the key/);
  });

  it("names a server that is down", async () => {
    const server = await startProvider(() => "Hello.");
    await server.close();
    const [, { ok, detail }] = await diagnose({ baseUrl: server.url }, undefined);
    assert.ok(!ok);
    assert.match(detail, /Nothing answers at.*ECONNREFUSED/);
  });

  it("names the missing sign-in", async () => {
    const [runtime, signIn] = await diagnose(undefined, undefined);
    assert.deepEqual([runtime.ok, signIn.ok], [true, false]);
    assert.match(signIn.detail, /sign in, or set a provider/);
  });
});
