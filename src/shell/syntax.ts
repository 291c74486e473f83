import { type Command, forEachChild, parse, type Redirection, type SyntaxNode, type Word } from "unbash";

/** A piece of bash source that does something of its own. */
export type Part =
  | { kind: "command"; source: string; node: Command }
  | { kind: "redirects"; source: string; redirects: readonly Redirection[] }
  /** Syntax whose effect cannot be told from its text, or that does not parse. */
  | { kind: "opaque"; source: string };

/** Linux passes no longer argument to bash. */
const longestSource = 128 * 1024;

const opaqueNodes = new Set<SyntaxNode["type"]>([
  "ArithmeticCommand",
  "ArithmeticFor",
  "Case",
  "Coproc",
  "Function",
  "Select",
  "TestCommand",
]);

/** Every part of the source, however deeply nested, in order. */
export function partsOf(source: string): Part[] {
  const unreadable: Part[] = [{ kind: "opaque", source }];
  if (source.length > longestSource || source.includes("\0")) return unreadable;
  const parts: Part[] = [];
  let broken = false;
  const visit = (node: SyntaxNode, outer: string): void => {
    const text = node.type === "Script" ? (node.source ?? outer) : outer;
    if (node.type === "Script" && node.errors?.length) broken = true;
    const part = partAt(node, text);
    if (part) parts.push(part);
    forEachChild(node, (child) => visit(child, text));
  };
  try {
    visit(parse(source), source);
  } catch (error) {
    // Nesting deeper than the stack.
    if (!(error instanceof RangeError)) throw error;
    broken = true;
  }
  return broken ? unreadable : parts;
}

function partAt(node: SyntaxNode, text: string): Part | undefined {
  const source = text.slice(node.pos, node.end);
  if (node.type === "Command") {
    return { kind: "command", source: source + hereDocuments(node.redirects, node.end), node };
  }
  if (node.type === "Redirected") {
    const { redirects } = node;
    return { kind: "redirects", source: source + hereDocuments(redirects, node.end), redirects };
  }
  const oddLoop =
    node.type === "For" && !(isScratchVariable(node.name.value) && (node.wordlist ?? []).every(isInert));
  return oddLoop || opaqueNodes.has(node.type) ? { kind: "opaque", source } : undefined;
}

/** The bodies follow the command's line, but are as much a part of it as its arguments. */
function hereDocuments(redirects: readonly Redirection[], end: number): string {
  return redirects
    .map((each) =>
      each.type === "HereDoc" && each.body.pos >= end
        ? `\n${each.body.text}${each.delimiter?.value ?? ""}`
        : "",
    )
    .join("");
}

/** A name such as `file`, which no program takes as a setting. */
export function isScratchVariable(name: string): boolean {
  return /^[a-z]+$/.test(name);
}

/** Whether bash passes the node on as written, apart from quotes and globs. */
export function isLiteral(node: SyntaxNode): boolean {
  return consistsOf(node, isText);
}

/** Whether expanding the node shows no variable and runs nothing, other than parts judged on their own. */
export function isInert(node: SyntaxNode): boolean {
  return consistsOf(
    node,
    (piece) =>
      isText(piece) ||
      piece.type === "CommandExpansion" ||
      (piece.type === "SimpleExpansion" && /^\$([?#]|[a-z]+|PWD)$/.test(piece.text)),
  );
}

function isText({ type }: SyntaxNode): boolean {
  return ["Word", "HereDocBody", "Literal", "SingleQuoted", "DoubleQuoted", "AnsiCQuoted", "Glob"].includes(
    type,
  );
}

function consistsOf(node: SyntaxNode, allowed: (piece: SyntaxNode) => boolean): boolean {
  if (!allowed(node)) return false;
  if (node.type === "CommandExpansion") return node.script !== undefined;
  let all = true;
  forEachChild(node, (child) => {
    all &&= consistsOf(child, allowed);
  });
  return all;
}

export function hasGlob(word: Word): boolean {
  return word.parts?.some((part) => part.type === "Glob") ?? false;
}

/** The program and its arguments, unquoted. An expansion stays as it was written. */
export function wordsOf({ name, args }: Command): string[] {
  return name ? [name, ...args].map((word) => (word.type === "Word" ? word.value : word.text)) : [];
}

/** The words of each simple command in the source. */
export function simpleCommands(command: string): string[][] {
  return partsOf(command).flatMap((part) =>
    part.kind === "command" && part.node.name ? [wordsOf(part.node)] : [],
  );
}

/**
 * The stages of a top-level `a && b && c`. The command alone if it is no such chain, or if a stage
 * such as `cd app` sets up the shell for the next, since those cannot be run apart.
 */
export function chainStages(command: string): string[] {
  const { commands, errors } = parse(command);
  const [statement, ...others] = commands;
  if (!statement || statement.background || others.length > 0 || errors?.length) return [command];
  const chain = statement.command;
  if (chain.type !== "AndOr" || chain.operators.includes("||") || command.includes("<<")) return [command];
  if (chain.commands.some(setsUpShell)) return [command];
  return chain.commands.map(({ pos, end }) => command.slice(pos, end));
}

function setsUpShell(stage: SyntaxNode): boolean {
  if (stage.type !== "Command") return false;
  return (
    !stage.name ||
    /^(cd|pushd|export|unset|set|source|\.|eval|umask|ulimit|nvm|conda)$/.test(stage.name.value)
  );
}
