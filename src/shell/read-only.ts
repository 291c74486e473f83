import type { Command, Word } from "unbash";
import { isUnderGit } from "./paths.ts";
import { isEnvFile } from "./secrets.ts";
import { hasGlob, isInert, isLiteral } from "./syntax.ts";

/** Judges a program's arguments, other than where they point. */
type Rule = (args: string[]) => boolean;

const always: Rule = () => true;

/** Refuses these short options, also in a cluster, and these long ones, also abbreviated. */
function without(letters: string, ...names: string[]): Rule {
  const refused = (arg: string): boolean => {
    const long = /^--([^=]+)/.exec(arg)?.[1];
    if (long) return names.some((name) => name.startsWith(long));
    return arg.startsWith("-") && letters.split("").some((letter) => arg.includes(letter));
  };
  return (args) => !args.some(refused);
}

function only(pattern: RegExp): Rule {
  return (args) => args.every((arg) => pattern.test(arg));
}

const harmless =
  "ls cat head tail nl tac cut tr rev paste comm cmp diff stat basename dirname realpath readlink pwd true false : " +
  "sleep seq which type uname whoami od md5sum sha1sum sha256sum shasum grep egrep fgrep exit";

const programs = new Map<string, Rule>([
  ...harmless.split(" ").map((name): [string, Rule] => [name, always]),
  ["[", without("v")],
  ["cd", (args) => args.length === 1 && only(/^[^-]/)(args) && !args.some(isUnderGit)],
  ["command", ([option]) => option === "-v"],
  ["date", only(/^(\+|-u$|-I)/)],
  ["du", without("", "files0-from")],
  ["file", without("Cf", "compile", "files-from")],
  ["find", (args) => !args.some((arg) => /^-(exec|ok|delete|fprint|fls|files0)/.test(arg))],
  ["git", readsRepository],
  [
    "jq",
    (args) =>
      without("f", "from-file")(args) && !args.some((arg) => /\b(env|ENV|import|include)\b/.test(arg)),
  ],
  ["printf", ([format]) => !/^-|%[^a-z%]*n/.test(format ?? "")],
  ["rg", without("z", "pre", "hostname-bin", "search-zip")],
  ["sed", printsLines],
  ["set", only(/^([-+][euxo]+|pipefail)$/)],
  ["sort", without("oT", "output", "compress-program", "temporary-directory", "files0-from")],
  ["test", without("v")],
  ["tree", without("oR")],
  // A second file is where it writes.
  ["uniq", (args) => args.filter((arg) => !/^-[a-z]+$/.test(arg)).length <= 1],
  ["wc", without("", "files0-from")],
]);

const gitReaders =
  "status diff log show blame grep ls-files ls-tree rev-parse rev-list cat-file describe shortlog merge-base show-ref check-ignore diff-tree";

const gitCommands = new Map<string, Rule>([
  ...gitReaders
    .split(" ")
    .map((name): [string, Rule] => [
      name,
      without("O", "output", "ext-diff", "open-files-in-pager", "no-index", "help"),
    ]),
  ["branch", only(/^(-[arv]+|--(list|all|show-current))$/)],
  ["tag", only(/^(-l|--list)$/)],
  ["stash", (args) => args.join(" ") === "list"],
]);

const toolchains = /^(node|npm|pnpm|yarn|bun|deno|python3?|pip3?|uv|cargo|rustc|ruby|java|make|gcc|git)$/;

/** Whether some uses of this program, or of this git command, are read-only. */
export function isReader(program: string, [subcommand = ""]: string[]): boolean {
  return program === "git" ? gitCommands.has(subcommand) : programs.has(program);
}

/** Whether the command, without its assignments and redirects, only reads, and only in the workspace. */
export function isReadOnly({ name, args }: Command): boolean {
  if (!name) return true;
  const words = args.filter((arg) => arg.type === "Word");
  if (!isLiteral(name) || words.length < args.length) return false;
  const values = words.map((word) => word.value);
  if (name.value === "echo")
    return words.every((word) => isInert(word) && (!hasGlob(word) || staysInside(word)));
  if (toolchains.test(name.value) && values.join(" ") === "--version") return true;

  const rule = programs.get(name.value);
  if (!rule?.(values)) return false;
  // A leading glob can match a file that is named like an option.
  if (rule !== always && words.some((word) => hasGlob(word) && /^[-*?[]/.test(word.value))) return false;
  const pattern = patternAmong(name.value, values);
  return words.every(
    (word, index) => (index === pattern && isLiteral(word) && !hasGlob(word)) || staysInside(word),
  );
}

/** Whether the word, taken as a path or as an option that holds one, keeps to the workspace and off `.env` files. */
export function staysInside(word: Word): boolean {
  const path = word.value.replaceAll("\\", "/");
  if (!isLiteral(word)) return false;
  if (path === "/dev/null") return true;
  const absolute = /(^|=|^-[a-zA-Z0-9]+)([/~]|[a-zA-Z]:\/)/.test(path);
  const upward = /(^|[/=:]|^-[a-zA-Z0-9]+)\.\.(\/|$)/.test(path);
  const secret = path.split(/[/=:*]|^-[a-zA-Z0-9]+/).some(isEnvFile);
  // A pattern for hidden files can match .env, and in an old bash also `..`.
  const hidden = /(^|[/=])\.[^/]*[*?[]/.test(path);
  return !(absolute || upward || secret || hidden);
}

/** Where the search pattern or script is, since `/health` there is no path. -1 when that is not certain. */
function patternAmong(program: string, args: string[]): number {
  if (!/^([ef]?grep|rg|sed)$/.test(program)) return -1;
  const plainOption = /^(-[a-dg-zA-Z0-9]+|--(include|exclude|exclude-dir|glob|type|color)=.*)$/;
  if (args.some((arg) => arg.startsWith("-") && !plainOption.test(arg))) return -1;
  return args.findIndex((arg, index) => !arg.startsWith("-") && !/^-[ABCm]$/.test(args[index - 1] ?? ""));
}

function readsRepository(args: string[]): boolean {
  const [first, ...rest] = args;
  if (first === "--no-pager") return readsRepository(rest);
  return gitCommands.get(first ?? "")?.(rest) ?? false;
}

/** A sed script can write files and run programs, so only printing and plain substitution pass. */
function printsLines(args: string[]): boolean {
  const address = String.raw`(\d+|\$|/[^/\\[]*/)`;
  const action = String.raw`([pdq=]|s/[^/\\[]*/[^/\\]*/[gip]*)`;
  const step = `(${address}(,${address})?)?${action}`;
  const [script = "", ...files] = args.filter((arg) => !/^-[nEr]+$/.test(arg));
  return new RegExp(`^${step}(; ?${step})*$`).test(script) && !script.includes("\n") && only(/^[^-]/)(files);
}
