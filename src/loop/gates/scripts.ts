import { posix } from "node:path";
import { simpleCommands } from "../../shell/syntax.ts";

/** The scripts that decide whether a command line passes. Paths are relative to where it starts. */
export interface Invoked {
  /** Paths or globs. The program under test is not among them: it is the task's to change. */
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
const SOURCE_FILE = /[\w*][\w*./-]*\.([cm]?[jt]s|(ba)?sh|py|rb|pl|php|go|java|lua|awk|ps1)\b/g;
const CHECK_NAME = /(^|[/._-])(checks?|verify|smoke|acceptance|ci|lint|selftest)([/._\d-]|$)/i;
const TEST_NAME = /(^|[/._-])(tests?|specs?|__tests__)([/._-]|$)|Tests?\.\w+$/;
const PRODUCT = /^(\.\/)?((src|lib|bin|app|cmd|dist)\/|(cli|main|index|app|server)(\.\w+)?$)/;

export function invokedBy(command: string): Invoked {
  const invoked: Invoked = { files: [], packageScripts: [], makeTargets: [] };
  let folder = ".";
  for (const words of simpleCommands(command)) {
    const start = words.findIndex((word) => !WRAPPERS.test(word));
    const [path = "", ...args] = words.slice(Math.max(start, 0));
    const program = posix.basename(path);
    const operands = args.filter(
      (word, at) => !word.startsWith("-") && !OPTIONS_WITH_VALUE.test(args[at - 1] ?? ""),
    );
    if (program === "cd") folder = posix.join(folder, operands[0] ?? ".");
    if (program === "make") invoked.makeTargets.push(...(operands.length > 0 ? operands : [""]));
    if (SCRIPT_RUNNERS.test(program) || args.includes("--run"))
      invoked.packageScripts.push(...operands.map(scriptName));
    if (program.endsWith("sh") && args.some((word) => /^-[a-z]*c$/.test(word))) {
      merge(invoked, invokedBy(operands[0] ?? ""));
      continue;
    }
    const files = [
      ...(path.includes("/") ? [path] : []),
      ...(INTERPRETERS.test(program) ? interpreted(args, operands) : []),
    ].filter((file) => !isUnderTest(file, command));
    invoked.files.push(...files.flatMap(spellings).map((file) => posix.join(folder, file)));
  }
  // However else it is reached (a loop, a redirect, another language), a file that is named as a check is one.
  const named = (command.match(SOURCE_FILE) ?? []).map((file) => file.replace(/^PWD\//, ""));
  invoked.files.push(...named.filter(isCheckFile).map((file) => posix.join(folder, file)));
  return { ...invoked, files: [...new Set(invoked.files)] };
}

/** A file of test cases, and not a script that runs them. */
export function isTestFile(path: string): boolean {
  const runner = /\.(sh|bash|md|ya?ml)$|(^|\/)run[\w-]*(\.\w+)?$|(^|\/)(scripts?|tools|bin)\/tests?(\.\w+)?$/;
  return TEST_NAME.test(path) && !runner.test(path);
}

export function isCheckFile(path: string): boolean {
  return CHECK_NAME.test(path) && !PRODUCT.test(path);
}

/** `node src/cli.js --help`, or a program whose output another judges, as in `node greet.js | grep Hello`. */
function isUnderTest(file: string, command: string): boolean {
  if (CHECK_NAME.test(file) || TEST_NAME.test(file)) return false;
  const [before = "", after = ""] = command.split(file);
  const isJudged = /[$<]\([^)]*$/.test(before) || /^(?:[^;&|\n]|>&)*\|\s*(grep|diff|cmp|jq)\b/.test(after);
  return isJudged || PRODUCT.test(file);
}

function interpreted(args: readonly string[], operands: readonly string[]): string[] {
  const [script] = operands[0] === "run" && operands.length > 1 ? operands.slice(1) : operands;
  if (!script || args[0] === "--check" || /\s|\(/.test(script)) return [];
  if (args[0] === "-m") return [`${script.replaceAll(".", "/")}.py`];
  return args.includes("--test") ? [...operands] : [script];
}

function spellings(file: string): string[] {
  return posix.extname(file) ? [file] : [file, `${file}.js`];
}

function scriptName(word: string): string {
  return word === "t" ? "test" : word.replace(/^npm:/, "");
}

function merge(into: Invoked, more: Invoked): void {
  into.files.push(...more.files);
  into.packageScripts.push(...more.packageScripts);
  into.makeTargets.push(...more.makeTargets);
}
