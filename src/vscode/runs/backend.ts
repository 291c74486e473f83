import * as vscode from "vscode";
import type { Backend } from "../../agent/backend.ts";
import { namesOf } from "../../app/wording/names.ts";
import type { Finding } from "../../shell/finding.ts";
import { lmBackend } from "../lm/backend.ts";
import { canAnswer, modelsOnOffer } from "../lm/models.ts";
import type { Ralph } from "../ralph.ts";
import { modelAmong } from "./model-choice.ts";
import { providerOf } from "./provider.ts";
import { setting, settingsError } from "./settings.ts";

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

async function sdkBackend(ralph: Ralph): Promise<Backend> {
  const { newCopilotClient, withProvider, withRuntime } = await import("../../copilot/client.ts");
  return newCopilotClient(withRuntime(await requireRuntime()), withProvider(await providerOf(ralph)));
}

async function requireRuntime(): Promise<string> {
  const { findRuntime } = await import("../../copilot/runtime.ts");
  const runtime = setting("runtimePath") ?? (await findRuntime());
  if (runtime) return runtime;
  throw settingsError(
    vscode.l10n.t(
      "The SDK back end needs a runtime, and none was found. Install the Copilot CLI or the copilot-ralph command, or set ralph.runtimePath.",
    ),
  );
}
