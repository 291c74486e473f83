import assert from "node:assert/strict";
import { describeProvider, providerFrom, type ProviderOptions } from "../../src/copilot/provider.ts";

const local = "http://localhost:11434/v1";
const other = "https://other.example/v1";
const azure = "https://mine.openai.azure.com";
const azureEnv = { AZURE_OPENAI_ENDPOINT: azure, AZURE_OPENAI_API_KEY: "azure-key" };
const localEnv = { COPILOT_PROVIDER_BASE_URL: local, COPILOT_PROVIDER_API_KEY: "local-key" };
const onAzure = {
  type: "azure",
  baseUrl: azure,
  wireApi: "completions",
  azure: { apiVersion: "2024-10-21" },
};
const onLocal = { type: "openai", baseUrl: local, wireApi: "completions" };

describe("provider settings", () => {
  const settings: [string, ProviderOptions, NodeJS.ProcessEnv, object | undefined][] = [
    ["nothing set means Copilot", {}, { COPILOT_PROVIDER_BASE_URL: "" }, undefined],
    ["an address is enough, with or without a slash", { baseUrl: `${local}/` }, {}, onLocal],
    ["the environment is enough", {}, localEnv, { ...onLocal, apiKey: "local-key" }],
    [
      "a bearer token beats a key",
      {},
      { ...localEnv, COPILOT_PROVIDER_BEARER_TOKEN: "token" },
      { ...onLocal, bearerToken: "token" },
    ],
    [
      "options beat the environment",
      { wireApi: "responses" },
      { COPILOT_PROVIDER_BASE_URL: local, COPILOT_PROVIDER_WIRE_API: "completions" },
      { ...onLocal, wireApi: "responses" },
    ],
    [
      "a key with no address goes to --base-url",
      { baseUrl: local },
      { COPILOT_PROVIDER_API_KEY: "key\n" },
      { ...onLocal, apiKey: "key" },
    ],
    ["another server's key stays behind", { baseUrl: other }, localEnv, { ...onLocal, baseUrl: other }],
    [
      "another type's key stays behind",
      { provider: "openai" },
      { ...localEnv, COPILOT_PROVIDER_TYPE: "anthropic" },
      onLocal,
    ],
    ["Azure's key stays with Azure", { baseUrl: local }, azureEnv, onLocal],
    ["Azure has defaults", {}, azureEnv, { ...onAzure, apiKey: "azure-key" }],
    [
      "Copilot's variables beat Azure's",
      {},
      { ...azureEnv, ...localEnv },
      { ...onLocal, apiKey: "local-key" },
    ],
    [
      "--provider azure picks Azure's variables",
      { provider: "azure" },
      { ...azureEnv, ...localEnv },
      { ...onAzure, apiKey: "azure-key" },
    ],
    [
      "Azure options beat every variable",
      { azureApiKey: "flag", azureApiVersion: "2025-04-01-preview", azureWireApi: "responses" },
      { ...azureEnv, ...localEnv, AZURE_OPENAI_API_VERSION: "old" },
      { ...onAzure, apiKey: "flag", wireApi: "responses", azure: { apiVersion: "2025-04-01-preview" } },
    ],
    [
      "Azure takes a bearer token",
      { provider: "azure", baseUrl: azure },
      { COPILOT_PROVIDER_BEARER_TOKEN: "token" },
      { ...onAzure, bearerToken: "token" },
    ],
    [
      "Anthropic's /v1 makes no difference",
      { provider: "anthropic", baseUrl: other },
      {},
      { type: "anthropic", baseUrl: "https://other.example" },
    ],
  ];
  for (const [name, options, env, expected] of settings) {
    it(name, () => {
      const provider = providerFrom(options, env);
      assert.deepEqual(provider && JSON.parse(JSON.stringify(provider)), expected);
    });
  }

  const mistakes: [ProviderOptions, NodeJS.ProcessEnv, RegExp][] = [
    [{ provider: "anthropic" }, {}, /--provider is set.*--base-url/],
    [{}, { COPILOT_PROVIDER_API_KEY: "key" }, /COPILOT_PROVIDER_API_KEY is set.*--base-url/],
    [{ azureApiKey: "key" }, localEnv, /no endpoint.*--azure-endpoint/],
    [{ azureEndpoint: azure }, localEnv, /no key.*AZURE_OPENAI_API_KEY/],
    [{ provider: "gemini" }, {}, /--provider is "gemini".*openai, azure, anthropic/],
    [{}, { ...azureEnv, AZURE_OPENAI_WIRE_API: "chat" }, /AZURE_OPENAI_WIRE_API is "chat"/],
    [{ baseUrl: "localhost:11434" }, {}, /not an http or https URL/],
    [{ baseUrl: "https://ada:hunter2@other.example" }, {}, /^(?!.*hunter2).*user name/],
    [{ baseUrl: local, azureEndpoint: azure }, {}, /two providers/],
    [{ provider: "openai", azureEndpoint: azure }, {}, /does not go with/],
    [{ baseUrl: local }, { COPILOT_PROVIDER_API_KEY: "ke\ny" }, /Copy it again/],
  ];
  for (const [options, env, message] of mistakes) {
    it(`refuses ${JSON.stringify(options)} with ${Object.keys(env).join(", ") || "no variables"}`, () => {
      assert.throws(() => providerFrom(options, env), { name: "UserError", message });
    });
  }

  it("describes a provider without its key", () => {
    assert.equal(describeProvider(undefined), "GitHub Copilot");
    assert.equal(
      describeProvider(providerFrom({}, azureEnv)),
      `azure at ${azure} (completions, API version 2024-10-21, key ****)`,
    );
  });
});
