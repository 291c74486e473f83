import * as l10n from "@vscode/l10n";

/**
 * Where the engine's remedy is a flag of the CLI, the editor's counterpart stands in for it. Only the editor loads
 * translations, so they name the counterpart themselves.
 */
export function inEditorTerms(text: string): string {
  return text
    .replace(/(?<=change it with )--revise\b/, l10n.t("Ralph: Revise the Plan"))
    .replace(
      /(?<=eplace (?:it|that) with )--force(, or name another file with --plan)?/,
      l10n.t("Ralph: Plan a Feature"),
    )
    .replace(/(?<=or use )--until .+(?=\.$)/m, l10n.t("Run Up to Here"))
    .replaceAll(/(?<=Start again) with --approve .+(?=\.$)/gm, "")
    .replaceAll(/(?<=with |\()--model\b/g, "ralph.model")
    .replace(/start again with(?: --allow-host \S+)+(?=\.$)/m, "add that to ralph.allowHost and start again")
    .replace("(--allow-failing-checks)", "(ralph.allowFailingChecks)")
    .replace("--allow-command or --allow-all-commands", "ralph.allowCommand or ralph.allowAllCommands")
    .replaceAll(/(?<=with )--base-url( or COPILOT_PROVIDER_BASE_URL)?/g, "ralph.provider.baseUrl")
    .replace(
      /(?<=the key )in (COPILOT_PROVIDER_|AZURE_OPENAI_)[^.]+/,
      l10n.t("with Ralph: Set Provider Key"),
    );
}
