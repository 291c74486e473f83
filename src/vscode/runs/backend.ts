import * as vscode from "vscode";
import type { Backend } from "../../agent/backend.ts";
import { namesOf } from "../../app/wording/names.ts";
import type { Finding } from "../../shell/finding.ts";
import { originOf } from "../../copilot/origin.ts";
import type { Provider } from "../../copilot/provider.ts";
import { lmBackend } from "../lm/backend.ts";
import { canAnswer, modelsOnOffer } from "../lm/models.ts";
import { button, Obstacle, required } from "../messages.ts";
import type { Ralph } from "../ralph.ts";
import { modelAmong } from "./model-choice.ts";

/** The back end that `ralph.backend` names. Its caller closes it. */
export async function backendFor(
  ralph: Ralph,
  inChat: vscode.LanguageModelChat | undefined,
): Promise<Backend> {
  if (setting("backend") === "sdk") return sdkBackend(ralph);
  return lmBackend(async (models) => (inChat && canAnswer(inChat) ? inChat : modelAmong(ralph, models)));
}

/** Whether a model can be reached, and the named ones are on offer. It spends no tokens, and may throw. */
export async function examineBackend(ralph: Ralph, named: readonly string[]): Promise<Finding[]> {
  if (setting("backend") === "sdk") {
    const { diagnose } = await import("../../copilot/diagnose.ts");
    return diagnose(await providerOf(ralph), named[0], await requireRuntime());
  }
  const backend = lmBackend(async ([first]) => first);
  const { signal } = new AbortController();
  for (const wanted of [[], ...named.map((name) => [name])]) await backend.pickModel(wanted, signal);
  const offered = namesOf((await modelsOnOffer()).map(({ name }) => name));
  return [{ subject: vscode.l10n.t("Model"), ok: true, detail: vscode.l10n.t("On offer: {0}", offered) }];
}

export async function setProviderKey({ context }: Ralph): Promise<string> {
  const baseUrl = requireBaseUrl();
  const key = await required(
    vscode.window.showInputBox({
      title: vscode.l10n.t("Key for {0}", originOf(baseUrl)),
      prompt: vscode.l10n.t("It is kept in VS Code's secret storage. Leave it empty to remove the key."),
      password: true,
      ignoreFocusOut: true,
    }),
  );
  if (key.trim()) await context.secrets.store(secretFor(baseUrl), key.trim());
  else await context.secrets.delete(secretFor(baseUrl));
  return key.trim() ? vscode.l10n.t("The key is stored.") : vscode.l10n.t("The key is removed.");
}

async function sdkBackend(ralph: Ralph): Promise<Backend> {
  const { newCopilotClient, withProvider, withRuntime } = await import("../../copilot/client.ts");
  return newCopilotClient(withRuntime(await requireRuntime()), withProvider(await providerOf(ralph)));
}

async function requireRuntime(): Promise<string> {
  const { findRuntime } = await import("../../copilot/runtime.ts");
  const runtime = setting("runtimePath") ?? (await findRuntime());
  if (runtime) return runtime;
  throw unset(
    vscode.l10n.t(
      "The SDK back end needs a runtime, and none was found. Install the Copilot CLI or the copilot-ralph command, or set ralph.runtimePath.",
    ),
  );
}

/** Undefined means GitHub Copilot. `withProvider` checks the values. */
async function providerOf({ context }: Ralph): Promise<Provider | undefined> {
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

function requireBaseUrl(): string {
  const baseUrl = setting("provider.baseUrl");
  if (baseUrl) return baseUrl;
  throw unset(
    vscode.l10n.t(
      "The provider has no address. Set ralph.provider.baseUrl, such as https://api.openai.com/v1.",
    ),
  );
}

/** A key belongs to one server, and is not sent to the next when the address changes. */
function secretFor(baseUrl: string): string {
  return `provider key for ${originOf(baseUrl)}`;
}

function setting<Value = string>(name: string): Value | undefined {
  return vscode.workspace.getConfiguration("ralph").get<Value>(name) || undefined;
}

function unset(message: string): Obstacle {
  return new Obstacle(message, button(vscode.l10n.t("Open Settings"), "ralph.openSettings"));
}
