import * as l10n from "@vscode/l10n";
import parseDuration from "parse-duration";
import type { Failure } from "../agent/backend.ts";
import { mask } from "../shell/secrets.ts";
import type { Provider } from "./provider.ts";

export function signInRemedy(): string {
  return l10n.t(
    "Run `copilot login` or `gh auth login`, set COPILOT_GITHUB_TOKEN, or set a provider of your own with --base-url.",
  );
}

/** A failed request, as the runtime tells of it. */
export interface RequestError {
  status?: number | undefined;
  /** The provider's codes for the error, and the runtime's. */
  codes: (string | undefined)[];
  /** Plain text, or the provider's error as JSON. */
  text: string;
}

const MAX_CAUSE_CHARS = 500;
const TRANSPORT_PREAMBLE = /^Failed native model HTTP request: (.*\(Connect\): )?/;

export function failureOf(report: RequestError, model: string, provider: Provider | undefined): Failure {
  const cause = mask(causeIn(report.text)).replace(TRANSPORT_PREAMBLE, "").slice(0, MAX_CAUSE_CHARS);
  const kind = kindOf(report);
  const source = provider?.baseUrl ?? "GitHub Copilot";
  const said = report.status ? `${source} answered ${report.status}` : `The request to ${source} failed`;
  const message = `${said}: ${cause.replace(/[.\s]?$/, ".")} ${remedyFor(kind, model, provider)}`.trim();
  return { kind, message, retryAfterMs: kind === "rate-limit" ? waitIn(cause) : undefined };
}

function kindOf({ status = 0, codes, text }: RequestError): Failure["kind"] {
  const says = (pattern: RegExp): boolean => pattern.test(`${codes.join(" ")} ${text}`);
  // Azure's rate limits mention quota in passing, so the word alone is not enough.
  const spent =
    /insufficient_quota|quota_exceeded|billing_(not|hard)|exceeded your current quota|credit balance/i;
  const tooLong =
    /context[_ ](length|limit|window|size)|max_prompt_tokens|prompt is too long|too many tokens|maximum prompt length/i;
  if (status === 402 || codes.includes("quota") || says(spent)) return "quota";
  if (status === 429 || says(/rate_limit/)) return "rate-limit";
  if (status === 401 || status === 403 || says(/^authentication|^authorization/)) return "sign-in";
  if (status === 413 || says(tooLong)) return "context-overflow";
  if (status >= 500 || status === 408) return "outage";
  if (status >= 400) return "other";
  if (says(/\(Connect\)|connect error|connection refused|dns error|certificate/i)) return "unreachable";
  return codes.includes("query") ? "other" : "outage";
}

function remedyFor(kind: Failure["kind"], model: string, provider: Provider | undefined): string {
  switch (kind) {
    case "sign-in":
      if (!provider) return signInRemedy();
      if (provider.type === "azure")
        return l10n.t("Check the key in AZURE_OPENAI_API_KEY or --azure-api-key.");
      return provider.apiKey || provider.bearerToken
        ? l10n.t("Check the key in COPILOT_PROVIDER_API_KEY or COPILOT_PROVIDER_BEARER_TOKEN.")
        : l10n.t(
            "No key was sent. Set COPILOT_PROVIDER_API_KEY. It is not sent while COPILOT_PROVIDER_BASE_URL names another server.",
          );
    case "quota":
      return "The quota is used up. Raise it or wait for it to renew, then start again.";
    case "unreachable":
      return provider ? "Check that the server is running at that address." : "Check the network.";
    case "other":
      return provider?.type === "azure"
        ? l10n.t(
            "Check the endpoint, the API version, and that {0} is the name of a deployment (--model).",
            model,
          )
        : l10n.t(
            "Check that the model {0} is on offer there, or choose another with --model or wherever you named it.",
            model,
          );
    default:
      return "";
  }
}

function causeIn(text: string): string {
  const quoted = /"message":\s*("(?:[^"\\]|\\.)*")/.exec(text)?.[1] ?? text;
  try {
    const message: unknown = JSON.parse(quoted);
    return typeof message === "string" ? message : text;
  } catch {
    return text;
  }
}

/** The runtime keeps Retry-After to itself, but providers repeat it in words: "try again in 1m30s". */
function waitIn(cause: string): number | undefined {
  const wait = /(?:try again in|retry after) ((?:[\d.]+ ?[a-z]+ ?){1,3})/i.exec(cause)?.[1];
  return (wait && parseDuration(wait)) || undefined;
}
