import { Option as Flag } from "commander";
import { defaultOf, flagOf, type Option, OPTIONS, type Use } from "../app/options.ts";
import { LEVELS } from "./terminal/output.ts";

export { Flag };

const SHORT: Record<string, string> = { maxIterations: "-m, ", timeout: "-t, " };

export const COMMON_FLAGS = [
  new Flag("--working-dir <folder>", "The project's folder. Default: the current one."),
  new Flag("--log-level <level>", "How much to print. Default: info.").choices(LEVELS),
  new Flag("--json", "Print JSON, one object a line, and ask nothing."),
  new Flag("--no-color", "Print plain lines, as NO_COLOR does."),
];

export const PLAN_FLAG = new Flag("--plan <file>", "The plan, when it is not PRD.md.");

export const DRY_RUN_FLAG = new Flag("--dry-run", "Show the settings and what would run, and do nothing.");

const PROVIDER_FLAGS = Object.entries({
  "--provider <type>":
    "openai, azure or anthropic, in place of GitHub Copilot. Default: COPILOT_PROVIDER_TYPE.",
  "--base-url <url>":
    "Its address. Default: COPILOT_PROVIDER_BASE_URL. The key comes from COPILOT_PROVIDER_API_KEY or COPILOT_PROVIDER_BEARER_TOKEN.",
  "--wire-api <api>": "completions or responses. Default: COPILOT_PROVIDER_WIRE_API, else completions.",
  "--azure-endpoint <url>": "An Azure OpenAI resource. Default: AZURE_OPENAI_ENDPOINT.",
  "--azure-api-key <key>": "Its key. Default: AZURE_OPENAI_API_KEY, which other users cannot see.",
  "--azure-api-version <version>": "Default: AZURE_OPENAI_API_VERSION, else 2024-10-21.",
  "--azure-wire-api <api>": "completions or responses. Default: AZURE_OPENAI_WIRE_API, else completions.",
}).map(([syntax, description]) => new Flag(syntax, description).helpGroup("Provider Options:"));

/** The flags of a kind of run, or only the named ones, and the provider's. */
export function flagsFor(use: Use, only?: readonly (keyof typeof OPTIONS)[]): Flag[] {
  const options = Object.entries(OPTIONS).filter(
    ([name, { uses }]) => uses.includes(use) && (only?.some((each) => each === name) ?? true),
  );
  return [...options.flatMap(([name, option]) => spellings(name, option, use)), ...PROVIDER_FLAGS];
}

function spellings(name: string, option: Option, use: Use): Flag[] {
  const flag = (SHORT[name] ?? "") + flagOf(name);
  const usual = defaultOf(option, use);
  const description = usual ? `${option.description} Default: ${usual}.` : option.description;
  switch (option.kind) {
    case "text":
      return [new Flag(`${flag} <${option.value}>`, description)];
    case "choice":
      return [new Flag(`${flag} <${option.choices.join("|")}>`, description)];
    case "count":
      return [new Flag(`${flag} <number>`, description)];
    case "duration":
      return [new Flag(`${flag} <duration>`, description)];
    case "list":
      return [new Flag(`${flag} <${option.value}>`, `${description} Repeatable.`).argParser(collect)];
    case "switch": {
      const on = new Flag(name === "streaming" ? `${flag} [true|false]` : flag, description);
      return usual ? [on, new Flag(flag.replace("--", "--no-"), `Turn ${flag} off.`)] : [on];
    }
  }
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
