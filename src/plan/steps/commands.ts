import { forEachChild, parse, type Script, type SyntaxNode } from "unbash";
import { LIMITS } from "../limits.ts";
import { codeSpansOf, readInline } from "../markdown/inline.ts";
import type { Problem } from "../plan.ts";
import { warning } from "../problems.ts";
import { doubtsSuccess, isProse, isSentence, startsWithProgram } from "./prose.ts";
import { type Obstacle, obstacleIn, obstacleInWords } from "./unattended.ts";

/** One step of a verification. With no obstacle, it is a check. */
export interface Step {
  text: string;
  obstacle?: Obstacle | "is not a command" | "is outside the fence" | undefined;
}

/** The info string of a fence that is one command, however many lines it has. */
export const WHOLE_SCRIPT = "sh script";

const SHELL_FENCE = /^(?:|sh|bash|zsh|shell|console|shell-?session|terminal|powershell|pwsh|cmd)(?:\s|$)/i;
const SETS_STATE =
  /^(?:(?:cd|pushd|export|source|\.|set|unset) [^&|;\n]*|\w+=(?:\$\([^\n]*\)|"[^"\n]*"|'[^'\n]*'|\S*))$/;
/** Lines such as `cd web` are repeated before each later command, up to this many characters. */
const MOST_STATE = 2000;

export function stepsOfFence(code: string, info = ""): Step[] {
  if (info === WHOLE_SCRIPT) return [stepOf(code)];
  const hasPrompts = /^[ \t]*\$ /m.test(code);
  if (!hasPrompts && !SHELL_FENCE.test(info)) return [];
  return inSequence(statementsOf(hasPrompts ? typedLinesOf(code) : code));
}

/** A sentence gives checks when its code spans are commands that should succeed; else it is for a person. */
export function stepsOfSentence(sentence: string): Step[] {
  const spans = codeSpansOf(sentence);
  const words = sentence.replaceAll(/`[^`]*`/g, "");
  const isBare = spans.length === 0 && !isSentence(sentence);
  const isAlone = words.trim() === "" && /^[a-z][\w./-]* \S/.test(spans[0] ?? "");
  const commands = (isBare ? [sentence] : spans).filter((span) => isAlone || startsWithProgram(span));
  const steps = inSequence(commands);
  if (steps.length > 0 && steps.every((step) => !step.obstacle) && (isBare || !doubtsSuccess(words)))
    return steps;
  return words.trim() === "" && steps.length > 0
    ? steps
    : [{ text: readInline(sentence), obstacle: "needs a person" }];
}

export function stepOf(text: string): Step {
  if (isPlain(text) && !isProse(text)) return { text, obstacle: obstacleInWords(text) };
  const script = scriptOf(text);
  if (!script?.commands.length || isProse(text)) return { text, obstacle: "is not a command" };
  return { text, obstacle: script.commands.at(-1)?.background ? "never ends" : obstacleIn(script) };
}

/** A warning for each command of a plan's Setup or Checks that will not be run. Mere words get none. */
export function doubtsAboutSteps(steps: readonly Step[], heading: string, line: number): Problem[] {
  return steps
    .filter(({ text, obstacle }) => obstacle && [text, ...codeSpansOf(text)].some(mayBeCommand))
    .map(({ text, obstacle }) => `"${text}" under ${heading} ${obstacle}, so it will not be run.`)
    .map((cause) => warning(line, `${cause} Run it yourself, or replace it.`));
}

function mayBeCommand(text: string): boolean {
  if (startsWithProgram(text)) return true;
  const { obstacle } = stepOf(text);
  return obstacle ? obstacle !== "is not a command" : /^[a-z][\w./-]* \S/.test(text) && !isSentence(text);
}

export function sorted(steps: readonly Step[]): { checks: string[]; manual: string[] } {
  return {
    checks: steps.filter((step) => !step.obstacle).map((step) => step.text),
    manual: steps.filter((step) => step.obstacle).map((step) => step.text),
  };
}

/** Most commands are a program and its words. They skip the shell parser, whose first run is slow. */
function isPlain(line: string): boolean {
  return /^[a-z]\w*(?: [\w./:=@,+-]+)*$/.test(line) && !/sh -\w*c /.test(line) && startsWithProgram(line);
}

/** Gives nothing for text that is not shell. Deep substitutions are refused first, since they parse slowly. */
function scriptOf(text: string): Script | undefined {
  let depth = 0;
  for (const [bracket] of text.matchAll(/\$\(|\)/g)) {
    depth = bracket === ")" ? Math.max(0, depth - 1) : depth + 1;
    if (depth > LIMITS.nesting) return undefined;
  }
  const script = parse(text);
  return script.errors ? undefined : script;
}

/** In a transcript, the lines without a prompt are output. */
function typedLinesOf(transcript: string): string {
  const typed: string[] = [];
  for (const line of transcript.split("\n")) {
    if (typed.at(-1)?.endsWith("\\")) typed.push(line.replace(/^> /, ""));
    else if (line.trimStart().startsWith("$ ")) typed.push(line.trimStart().slice(2));
  }
  return typed.join("\n");
}

/** Splits a script where a line ends a command. Comments go; heredocs and continued lines stay whole. */
function statementsOf(code: string): string[] {
  if (code.split("\n").every(isPlain)) return code.split("\n");
  const script = scriptOf(code);
  if (!script) {
    const lines = code.split(/(?<!\\)\n/).map((line) => line.trim());
    return lines.filter((line) => line !== "" && !line.startsWith("#"));
  }
  const spans: { from: number; to: number }[] = [];
  for (const statement of script.commands) {
    const last = spans.at(-1);
    const to = endOf(statement);
    if (last && !code.slice(last.to, statement.pos).includes("\n")) last.to = Math.max(last.to, to);
    else spans.push({ from: statement.pos, to });
  }
  return spans.map(({ from, to }) => code.slice(from, to));
}

function endOf(node: SyntaxNode): number {
  if (node.type === "HereDoc") return (node.closing ?? node.body).end;
  let { end } = node;
  if (node.type !== "Word") forEachChild(node, (child) => void (end = Math.max(end, endOf(child))));
  return end;
}

/** Each check runs in a shell of its own, so it takes along what earlier lines set up for it. */
function inSequence(statements: string[]): Step[] {
  const steps: Step[] = [];
  let state = "";
  let folder = "";
  for (const [index, statement] of statements.entries()) {
    const isLast = index === statements.length - 1;
    if (SETS_STATE.test(statement) && !isLast && state.length < MOST_STATE) {
      [state, folder] = [`${state}${folder}${statement} && `, ""];
      continue;
    }
    const ownFolder = /^cd [^&|;\n]*&& /.exec(statement)?.[0];
    const prefix = state + (ownFolder && !ownFolder.startsWith("cd ..") ? "" : folder);
    if (!isLast && statement.endsWith("&") && scriptOf(statement)?.commands.at(-1)?.background) {
      return [
        ...steps,
        stepOf(`set -e\n${prefix.replaceAll(" && ", "\n")}${statements.slice(index).join("\n")}`),
      ];
    }
    const { obstacle } = stepOf(statement);
    steps.push({ text: obstacle === "is not a command" ? statement : prefix + statement, obstacle });
    if (ownFolder && prefix.length < MOST_STATE) folder = prefix.slice(state.length) + ownFolder;
  }
  return steps;
}
