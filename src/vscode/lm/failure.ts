import * as vscode from "vscode";
import type { Failure } from "../../agent/backend.ts";
import { messageOf } from "../../user-error.ts";

/**
 * The first row that matches an error's name or code wins, then the first that matches its message: Copilot
 * names only a few of its errors, and other providers pass on what their server said.
 */
const KINDS: { kind: Failure["kind"]; names?: string[]; words: RegExp }[] = [
  { kind: "quota", names: ["ChatQuotaExceeded"], words: /\b402\b|insufficient.quota/i },
  // Copilot blocks an extension for a while when it has sent too many requests.
  {
    kind: "rate-limit",
    names: ["ChatRateLimited", "Blocked"],
    words: /\b429\b|rate.?limit|too many requests/i,
  },
  {
    kind: "context-overflow",
    words: /context.(length|window)|exceeds (the )?(token )?limit|prompt is too long|max_prompt_tokens/i,
  },
  { kind: "sign-in", words: /\b40[13]\b|unauthori[sz]ed|token expired|not signed in/i },
  { kind: "unreachable", words: /ECONNREFUSED|ENOTFOUND/ },
  { kind: "other", names: ["NotFound"], words: /\b(400|404|422)\b|not.supported|model.not.found|filtered/i },
];

/** An error that we do not know is taken for an outage, since a later request may well succeed. */
export function failureOf(error: unknown, model: string): Failure {
  const name = errorName(error);
  if (name === "NoPermissions") {
    const message = vscode.l10n.t(
      "Ralph was not allowed to use {0}. Try again, and choose Allow when VS Code asks.",
      model,
    );
    return { kind: "sign-in", message };
  }
  const cause = messageOf(error);
  const match =
    KINDS.find(({ names }) => names?.includes(name)) ?? KINDS.find(({ words }) => words.test(cause));
  const kind = match?.kind ?? "outage";
  return { kind, message: wordFailure(kind, model, cause) };
}

function errorName(error: unknown): string {
  if (error instanceof vscode.LanguageModelError && error.code) return error.code;
  return error instanceof Error ? error.name : "";
}

function wordFailure(kind: Failure["kind"], model: string, cause: string): string {
  switch (kind) {
    case "quota":
      return vscode.l10n.t(
        "The quota for {0} is used up. Raise it, wait until it renews, or pick another model, then start again. ({1})",
        model,
        cause,
      );
    case "sign-in":
      return vscode.l10n.t(
        "{0} did not accept your sign-in. Sign in from the Accounts menu or renew its key, then start again. ({1})",
        model,
        cause,
      );
    case "unreachable":
      return vscode.l10n.t("{0} cannot be reached. Check your network and its server. ({1})", model, cause);
    case "other":
      return vscode.l10n.t(
        "{0} refused the request. Pick another model, then start again. ({1})",
        model,
        cause,
      );
    default:
      return vscode.l10n.t("The request to {0} failed. ({1})", model, cause);
  }
}
