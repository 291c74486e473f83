import { posix } from "node:path";
import { simpleCommands } from "../../shell/syntax.ts";

/** What a command line runs. Paths are relative to where it starts. */
export interface Invoked {
  files: string[];
  /** Words that may name `package.json` scripts. */
  packageScripts: string[];
  /** Empty for no `make`, and `[""]` for its default target. */
  makeTargets: string[];
}

const WRAPPERS =
  /^(npx|bunx|env|cross-env|time|exec|timeout|uv|poetry|pipenv|run|c8|nyc|dotenv|\w+=.*|-.*|\d+s?)$/;
const INTERPRETERS = /^(node|tsx|ts-node|deno|bun|(ba|z|da)?sh|source|\.|python[\d.]*|ruby|perl|php|pwsh)$/;
const SCRIPT_RUNNERS = /^(npm|pnpm|yarn|bun|turbo|lerna|nx|npm-run-all|run-s|run-p|concurrently)$/;
const OPTIONS_WITH_VALUE = /^(-r|--require|--import|--loader|--env-file|-o|-W|-X)$/;

export function invokedBy(command: string): Invoked {
  const invoked: Invoked = { files: [], packageScripts: [], makeTargets: [] };
  let folder = ".";
  for (const words of simpleCommands(command)) {
    const [path = "", ...args] = words.slice(
      Math.max(
        words.findIndex((word) => !WRAPPERS.test(word)),
        0,
      ),
    );
    const program = posix.basename(path);
    const operands = args.filter(
      (word, at) => !word.startsWith("-") && !OPTIONS_WITH_VALUE.test(args[at - 1] ?? ""),
    );
    if (program === "cd") folder = posix.join(folder, operands[0] ?? ".");
    if (program === "make") invoked.makeTargets.push(...(operands.length > 0 ? operands : [""]));
    if (SCRIPT_RUNNERS.test(program) || args.includes("--run"))
      invoked.packageScripts.push(...operands.map(scriptName));
    const files = [
      ...(path.includes("/") ? [path] : []),
      ...(INTERPRETERS.test(program) ? interpreted(args, operands) : []),
    ];
    invoked.files.push(...files.map((file) => posix.join(folder, file)));
    if (program.endsWith("sh") && args.includes("-c")) merge(invoked, invokedBy(operands[0] ?? ""));
  }
  return invoked;
}

export function isTestFile(path: string): boolean {
  const named = /(^|[/._-])(tests?|specs?|__tests__)([/._-]|$)|Tests?\.\w+$/;
  return named.test(path) && !/\.(sh|bash|md|ya?ml)$|(^|\/)run[\w-]*(\.\w+)?$/.test(path);
}

function interpreted(args: readonly string[], operands: readonly string[]): string[] {
  if (args.includes("--check")) return [];
  const [script] = operands;
  if (!script) return [];
  if (args.includes("-m")) return [`${script.replaceAll(".", "/")}.py`];
  return args.includes("--test") ? [...operands] : [script, `${script}.js`];
}

function scriptName(word: string): string {
  return word === "t" ? "test" : word.replace(/^npm:/, "");
}

function merge(into: Invoked, more: Invoked): void {
  into.files.push(...more.files);
  into.packageScripts.push(...more.packageScripts);
  into.makeTargets.push(...more.makeTargets);
}
