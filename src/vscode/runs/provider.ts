// The user's own provider: its address in the settings, and its key in secret storage.
import * as vscode from "vscode";
import { originOf } from "../../copilot/origin.ts";
import type { Provider } from "../../copilot/provider.ts";
import { inputText } from "../prompts.ts";
import type { Ralph } from "../ralph.ts";
import { setting, settingsError } from "./settings.ts";

/** Undefined means GitHub Copilot. `withProvider` checks the values. */
export async function providerOf({ context }: Ralph): Promise<Provider | undefined> {
  const type = setting<NonNullable<Provider["type"]> | "copilot">("provider.type");
  if (type === "copilot" && !setting("provider.baseUrl")) return undefined;
  const baseUrl = requireBaseUrl();
  const key = await context.secrets.get(secretFor(baseUrl));
  return {
    type: type === "copilot" ? undefined : type,
    baseUrl,
    wireApi: setting("provider.wireApi"),
    azure: { apiVersion: setting("provider.azureApiVersion") },
    ...(setting<boolean>("provider.bearerToken") ? { bearerToken: key } : { apiKey: key }),
  };
}

export async function setProviderKey({ context }: Ralph): Promise<string> {
  const baseUrl = requireBaseUrl();
  const key = await inputText({
    title: vscode.l10n.t("Key for {0}", originOf(baseUrl)),
    prompt: vscode.l10n.t("It is kept in VS Code's secret storage. Leave it empty to remove the key."),
    password: true,
  });
  if (key.trim()) await context.secrets.store(secretFor(baseUrl), key.trim());
  else await context.secrets.delete(secretFor(baseUrl));
  return key.trim() ? vscode.l10n.t("The key is stored.") : vscode.l10n.t("The key is removed.");
}

function requireBaseUrl(): string {
  const baseUrl = setting("provider.baseUrl");
  if (baseUrl) return baseUrl;
  throw settingsError(
    vscode.l10n.t(
      "The provider has no address. Set ralph.provider.baseUrl, such as https://api.openai.com/v1.",
    ),
  );
}

/** A key belongs to one server, and is not sent to the next when the address changes. */
function secretFor(baseUrl: string): string {
  return `provider key for ${originOf(baseUrl)}`;
}
