import { UserError } from "../user-error.ts";
import { originOf } from "./origin.ts";

/** A model server of the user's own, in place of GitHub Copilot. */
export interface Provider {
  /** The API that it speaks. Default: openai. */
  type?: "openai" | "azure" | "anthropic" | undefined;
  baseUrl: string;
  /** A local server needs none. */
  apiKey?: string | undefined;
  /** Beats `apiKey`. */
  bearerToken?: string | undefined;
  /** For openai and azure. Default: completions. */
  wireApi?: "completions" | "responses" | undefined;
  azure?: { apiVersion?: string | undefined } | undefined;
}

export const PROVIDER_OPTIONS = [
  "provider",
  "baseUrl",
  "wireApi",
  "azureEndpoint",
  "azureApiKey",
  "azureApiVersion",
  "azureWireApi",
] as const;

export type ProviderOptions = { [Name in (typeof PROVIDER_OPTIONS)[number]]?: string | undefined };

type Keys = Pick<Provider, "apiKey" | "bearerToken">;

const TYPES = ["openai", "azure", "anthropic"] as const;
const WIRE_APIS = ["completions", "responses"] as const;
const AZURE_API_VERSION = "2024-10-21";

/** The provider that the options and the environment name. Undefined means GitHub Copilot. */
export function providerFrom(options: ProviderOptions, env: NodeJS.ProcessEnv): Provider | undefined {
  if (options.baseUrl && options.azureEndpoint) {
    throw new UserError("--base-url and --azure-endpoint name two providers. Give one of them.");
  }
  const type = typeFrom(options, env);
  const provider = type === "azure" ? azureFrom(options, env) : compatibleFrom(type, options, env);
  return provider && checkedProvider(provider);
}

/** Checks a provider and fills in its defaults. */
export function checkedProvider(provider: Provider): Provider {
  const type = oneOf(TYPES, provider.type, "The provider's type") ?? "openai";
  const wireApi = oneOf(WIRE_APIS, provider.wireApi, "The wire API") ?? "completions";
  const baseUrl = checkedUrl(provider.baseUrl);
  const bearerToken = checkedKey(provider.bearerToken);
  const keys = bearerToken ? { bearerToken } : { apiKey: checkedKey(provider.apiKey) };
  // The runtime adds Anthropic's /v1 itself.
  if (type === "anthropic") return { type, baseUrl: baseUrl.replace(/\/v1$/, ""), ...keys };
  // Azure's v1 route takes no API version.
  if (type === "openai" || baseUrl.endsWith("/openai/v1")) return { type, baseUrl, ...keys, wireApi };
  const apiVersion = provider.azure?.apiVersion || AZURE_API_VERSION;
  return { type, baseUrl, ...keys, wireApi, azure: { apiVersion } };
}

/** One line that holds no part of a key. */
export function describeProvider(provider: Provider | undefined): string {
  if (!provider) return "GitHub Copilot";
  const { type, baseUrl, wireApi, azure, apiKey, bearerToken } = checkedProvider(provider);
  const key = bearerToken ? "bearer token ****" : apiKey ? "key ****" : "no key";
  const details = [wireApi, azure && `API version ${azure.apiVersion}`, key].filter(Boolean);
  return `${type} at ${baseUrl} (${details.join(", ")})`;
}

function typeFrom(options: ProviderOptions, env: NodeJS.ProcessEnv): Provider["type"] {
  const named = oneOf(TYPES, options.provider, "--provider");
  if (options.azureEndpoint || options.azureApiKey || options.azureApiVersion || options.azureWireApi) {
    if (!named || named === "azure") return "azure";
    throw new UserError(`--provider ${named} does not go with the --azure options. Drop one or the other.`);
  }
  const stated = named ?? oneOf(TYPES, env.COPILOT_PROVIDER_TYPE, "COPILOT_PROVIDER_TYPE");
  if (stated || options.baseUrl || env.COPILOT_PROVIDER_BASE_URL) return stated;
  return env.AZURE_OPENAI_ENDPOINT || env.AZURE_OPENAI_API_KEY ? "azure" : undefined;
}

function compatibleFrom(
  type: Provider["type"],
  options: ProviderOptions,
  env: NodeJS.ProcessEnv,
): Provider | undefined {
  const baseUrl = options.baseUrl || env.COPILOT_PROVIDER_BASE_URL;
  const wireApi =
    oneOf(WIRE_APIS, options.wireApi, "--wire-api") ??
    oneOf(WIRE_APIS, env.COPILOT_PROVIDER_WIRE_API, "COPILOT_PROVIDER_WIRE_API");
  if (baseUrl) return { type, baseUrl, wireApi, ...keysFor(type ?? "openai", baseUrl, env) };

  const given = {
    [options.provider ? "--provider" : "COPILOT_PROVIDER_TYPE"]: type,
    [options.wireApi ? "--wire-api" : "COPILOT_PROVIDER_WIRE_API"]: wireApi,
    COPILOT_PROVIDER_API_KEY: env.COPILOT_PROVIDER_API_KEY,
    COPILOT_PROVIDER_BEARER_TOKEN: env.COPILOT_PROVIDER_BEARER_TOKEN,
  };
  const stray = Object.keys(given).find((name) => given[name]);
  if (!stray) return undefined;
  const example = type === "anthropic" ? "https://api.anthropic.com" : "https://api.openai.com/v1";
  throw new UserError(
    `${stray} is set, but the provider has no address. Give --base-url or set COPILOT_PROVIDER_BASE_URL, such as ${example}. To use GitHub Copilot, leave both out.`,
  );
}

function azureFrom(options: ProviderOptions, env: NodeJS.ProcessEnv): Provider {
  const general = describesAzure(options, env) ? env : {};
  const baseUrl =
    options.azureEndpoint ||
    options.baseUrl ||
    general.COPILOT_PROVIDER_BASE_URL ||
    env.AZURE_OPENAI_ENDPOINT;
  if (!baseUrl) {
    throw new UserError(
      "Azure OpenAI is half set up: it has no endpoint. Give --azure-endpoint or set AZURE_OPENAI_ENDPOINT. To use GitHub Copilot, leave out the Azure options and AZURE_OPENAI_API_KEY.",
    );
  }
  const keys = options.azureApiKey ? { apiKey: options.azureApiKey } : keysFor("azure", baseUrl, general);
  const apiKey = keys.apiKey || env.AZURE_OPENAI_API_KEY;
  if (!apiKey && !keys.bearerToken) {
    throw new UserError(
      "Azure OpenAI is half set up: it has no key. Set AZURE_OPENAI_API_KEY or give --azure-api-key. For a bearer token, give --provider azure and set COPILOT_PROVIDER_BEARER_TOKEN.",
    );
  }
  const wireApi =
    oneOf(WIRE_APIS, options.azureWireApi, "--azure-wire-api") ??
    oneOf(WIRE_APIS, options.wireApi, "--wire-api") ??
    oneOf(WIRE_APIS, general.COPILOT_PROVIDER_WIRE_API, "COPILOT_PROVIDER_WIRE_API") ??
    oneOf(WIRE_APIS, env.AZURE_OPENAI_WIRE_API, "AZURE_OPENAI_WIRE_API");
  const apiVersion = options.azureApiVersion || env.AZURE_OPENAI_API_VERSION;
  return { type: "azure", baseUrl, ...keys, apiKey, wireApi, azure: { apiVersion } };
}

/** Whether COPILOT_PROVIDER_* is about Azure, and not about some other provider that is also set up. */
function describesAzure(options: ProviderOptions, env: NodeJS.ProcessEnv): boolean {
  if (env.COPILOT_PROVIDER_TYPE) return env.COPILOT_PROVIDER_TYPE === "azure";
  return options.provider === "azure" && !(env.COPILOT_PROVIDER_BASE_URL && env.AZURE_OPENAI_ENDPOINT);
}

/** The environment's keys, unless it says that they belong to another kind of provider or another server. */
function keysFor(type: string, baseUrl: string, env: NodeJS.ProcessEnv): Keys {
  if ((env.COPILOT_PROVIDER_TYPE || type) !== type) return {};
  if (originOf(env.COPILOT_PROVIDER_BASE_URL || baseUrl) !== originOf(baseUrl)) return {};
  return { apiKey: env.COPILOT_PROVIDER_API_KEY, bearerToken: env.COPILOT_PROVIDER_BEARER_TOKEN };
}

function oneOf<T extends string>(
  allowed: readonly T[],
  value: string | undefined,
  name: string,
): T | undefined {
  const match = allowed.find((candidate) => candidate === value);
  if (match || !value) return match;
  throw new UserError(`${name} is ${JSON.stringify(value)}. Use one of: ${allowed.join(", ")}.`);
}

/** The text is never quoted back: it may hold a password, or be a key given in the wrong place. */
function checkedUrl(text: string): string {
  const url = URL.parse(text);
  if (!url || !["http:", "https:"].includes(url.protocol)) {
    throw new UserError(
      "The provider's base URL or endpoint is not an http or https URL. Write it like http://localhost:11434/v1.",
    );
  }
  if (url.username || url.password || url.search || url.hash) {
    throw new UserError(
      "The provider's base URL or endpoint has a user name, a query or a fragment. Give the address alone, and the key and API version in their own settings.",
    );
  }
  return url.origin + url.pathname.replace(/\/+$/, "");
}

function checkedKey(key: string | undefined): string | undefined {
  const trimmed = key?.trim();
  if (!trimmed || /^[ -~]+$/.test(trimmed)) return trimmed || undefined;
  throw new UserError("The provider's key has a character that an HTTP header cannot carry. Copy it again.");
}
