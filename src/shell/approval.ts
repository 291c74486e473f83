import type { Assignment, Command, Redirection } from "unbash";
import { isUnderGit } from "./paths.ts";
import { quote } from "./quote.ts";
import { isReader, isReadOnly, staysInside } from "./read-only.ts";
import { hasGlob, isInert, isLiteral, isScratchVariable, type Part, partsOf, wordsOf } from "./syntax.ts";

export interface ApprovalRules {
  /** Whole words that a command may begin with. */
  prefixes: readonly string[];
  /** The plan's own commands. */
  exact: readonly string[];
}

const harmlessVariable =
  /^(CI|NODE_ENV|DEBUG|PORT|TZ|LANG|LC_[A-Z]+|NO_COLOR|FORCE_COLOR|RUST_BACKTRACE|RUST_LOG)$/;
/** For these the arguments make all the difference. */
const dangerous =
  /^(rm|rmdir|mv|cp|ln|dd|tee|chmod|chown|truncate|shred|kill|pkill|killall|sudo|su|doas|ssh|scp|rsync|curl|wget|nc|env|xargs|eval|exec|source|\.|command|builtin|export|trap|nohup|nice|timeout|find|sed|awk)$/;
const interpreter = /^(node|deno|bun|tsx|python[\d.]*|ruby|perl|php|(ba|z|da)?sh|pwsh|powershell|cmd)$/;
const withSubcommands =
  /^(npm|npx|pnpm|pnpx|yarn|bunx|git|gh|cargo|rustup|go|pip3?|pipx|uvx?|poetry|conda|gem|bundle|composer|dotnet|mvnw?|gradlew?|make|just|docker|podman|kubectl|terraform|aws|az|gcloud|brew|apt|apt-get|systemctl)$/;
/** Subcommands that only say that the next word is what runs. */
const launching = /^(run|run-script|exec|x|dlx|compose|tool|-m)$/;

/** The source of each part of the command that a person must approve. Empty means that it may run. */
export function unapprovedParts(command: string, rules: ApprovalRules): string[] {
  const plannedParts = rules.exact.flatMap(partsOf);
  const planned = new Set(plannedParts.map(({ source }) => source));
  const plannedWords = new Set(
    plannedParts.flatMap((part) => (part.kind === "command" ? [keyOf(part.node)] : [])),
  );
  const prefixes = rules.prefixes.flatMap(prefixWords);
  const isApproved = (part: Part): boolean => {
    if (rules.prefixes.includes(part.source)) return true;
    if (part.kind !== "command") {
      return planned.has(part.source) || (part.kind === "redirects" && part.redirects.every(isSafeRedirect));
    }
    if (pushes(wordsOf(part.node))) return isAllowed(part.node, prefixes.filter(pushes));
    if (planned.has(part.source) || isAllowed(part.node, prefixes)) return true;
    return plannedWords.has(keyOf(part.node)) && part.node.redirects.every(isSafeRedirect);
  };
  const refused = partsOf(command).filter((part) => !isApproved(part));
  return [...new Set(refused.map(({ source }) => source))];
}

/** What "always" should remember for a part: its program and subcommand where those say enough, else all of it. */
export function prefixOf(part: string): string {
  const [first] = partsOf(part);
  if (first?.kind !== "command" || first.source !== part.trim()) return part;
  const { node } = first;
  const [program = "", ...args] = wordsOf(node);
  const name = baseName(program);
  const refusedForMore = !node.redirects.every(isSafeRedirect) || !assignmentsOf(node).every(isHarmless);
  if (!node.name || !isLiteral(node.name) || dangerous.test(name) || refusedForMore) return part;
  // A reading program such as `cat` is only ever refused for its arguments.
  if (isReader(name, args)) return part;

  const words = leadingWords(name, args);
  return words ? [program, ...words].map(quote).join(" ") : part;
}

/** The arguments that say what the program is to do. Undefined when only all of them do. */
function leadingWords(program: string, args: string[]): string[] | undefined {
  const [first = "", second = "", ...rest] = args;
  const isName = (word: string): boolean => /^(?!eval$)[\w@.][\w@./:-]*$/.test(word);
  if (launching.test(first)) {
    const inner = isName(second) && !dangerous.test(second) && leadingWords(second, rest);
    return inner ? [first, second, ...(interpreter.test(second) ? inner : [])] : undefined;
  }
  if (interpreter.test(program) || withSubcommands.test(program)) {
    return isName(first) || first === "--test" ? [first] : undefined;
  }
  return [];
}

function isAllowed(command: Command, prefixes: string[][]): boolean {
  if (!command.redirects.every(isSafeRedirect)) return false;
  if (prefixes.some((prefix) => begins(command, prefix))) return true;
  return assignmentsOf(command).every(isHarmless) && isReadOnly(command);
}

function begins(command: Command, prefix: string[]): boolean {
  const words = significantWords(command);
  if (!prefix.every((word, index) => word === words[index])) return false;
  const [program = ""] = prefix;
  if (prefix.length === 1 || !dangerous.test(baseName(program))) return true;
  // Approving `rm -rf build` does not approve `rm -rf build ~`.
  return command.args.slice(prefix.length - 1).every((arg) => arg.type === "Word" && staysInside(arg));
}

function prefixWords(prefix: string): string[][] {
  const [first] = partsOf(prefix);
  if (first?.kind !== "command" || first.source !== prefix.trim() || !first.node.name) return [];
  // With a redirect, it stands for that very command: `python3 <<EOF` must not approve all of python3.
  return first.node.redirects.length > 0 ? [] : [significantWords(first.node)];
}

function significantWords(command: Command): string[] {
  const settings = assignmentsOf(command).filter((each) => !isHarmless(each));
  return [...settings.map(({ text }) => text), ...wordsOf(command)];
}

/** The same for commands that differ only in their redirects and harmless variables. */
function keyOf(command: Command): string {
  const settings = assignmentsOf(command).filter((each) => !isHarmless(each));
  return JSON.stringify([...settings, command.name, ...command.args].map((word) => word?.text));
}

function assignmentsOf({ prefix }: Command): Assignment[] {
  return prefix.filter((each) => each.type === "Assignment");
}

function isHarmless({ name, index, value }: Assignment): boolean {
  return (harmlessVariable.test(name) || isScratchVariable(name)) && !index && isInert(value);
}

function isSafeRedirect(redirect: Redirection): boolean {
  if (redirect.descriptor?.type === "FileDescriptorVariable") return false;
  if (redirect.type === "HereDoc") return isInert(redirect.body);
  const { target } = redirect;
  if (!target) return false;
  if (redirect.type === "HereString") return isInert(target);
  if (/^\/dev\/std(out|err)$/.test(target.value)) return true;
  return staysInside(target) && !hasGlob(target) && !isUnderGit(target.value);
}

/** Also behind a wrapper such as `env`, and after git's own options. */
function pushes(words: string[]): boolean {
  const git = words.findIndex((word) => baseName(word) === "git");
  if (git < 0) return false;
  const takesValue = /^(-[Cc]|--(git-dir|work-tree|namespace))$/;
  const subcommand = words.find(
    (word, index) => index > git && !word.startsWith("-") && !takesValue.test(words[index - 1] ?? ""),
  );
  // An expansion may turn out to be `push`.
  return /^push$|[$`{*?]/.test(subcommand ?? "");
}

function baseName(program: string): string {
  return program.slice(program.lastIndexOf("/") + 1).replace(/\.exe$/i, "");
}
