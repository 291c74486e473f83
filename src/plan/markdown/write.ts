import type { DraftTask } from "../draft.ts";
import { isSizeLine, sizeLine } from "../size.ts";
import { Source } from "../source.ts";
import { stepsOfFence, WHOLE_SCRIPT } from "../steps/commands.ts";
import { FINISHING_DATE, labelsOf } from "./fields.ts";
import { headOf, readsAsId } from "./head.ts";
import { oneLine, reference, writeInline, writeVerbatim } from "./inline.ts";
import type { Block } from "./outline.ts";
import { fenced, joined } from "./pieces.ts";

/** `ID: Title`, written so that no part of the title is taken for an id, a tag or a status. */
export function writeName(id: string | undefined, title: string): string {
  if (id !== undefined && !readsAsId(id)) return writeName(undefined, `${id}: ${title}`);
  const prefix = id === undefined ? "" : `${id}: `;
  const plain = prefix + writeInline(title);
  const head = headOf(lineOf(plain), new Source(plain, "The title"), true);
  if (head.title === oneLine(title) && head.signs.length === 0) return plain.trimEnd();
  return prefix + oneLine(title).replaceAll(/^.|[^\p{L}\p{N} ]/gu, reference);
}

/** Paragraphs and simple lists stay as they are. Anything that could be read as structure is quoted. */
export function writeProse(text: string): string {
  const prose = tidy(text);
  const paragraphs = prose.split("\n\n").map((paragraph) => paragraph.split("\n"));
  const isList = (lines: string[] | undefined): boolean =>
    lines?.every((line) => line.startsWith("- ")) === true;
  const isPlain = paragraphs.every((lines, index) => {
    if (!isList(lines)) return lines.every(isPlainLine);
    return !isList(paragraphs[index - 1]) && lines.every((line) => isPlainLine(line.slice(2)));
  });
  return isPlain || prose === "" ? prose : writeVerbatim(prose);
}

/** What prose reads back as. */
export function tidy(text: string): string {
  return text.replaceAll(/\r\n?/g, "\n").trim();
}

/** One fence where its lines read back as these commands; else a fence each. */
export function writeCommands(given: readonly string[]): string {
  const commands = given.map(tidy).filter(Boolean);
  const readsBack = (some: string[]): boolean => {
    const steps = stepsOfFence(some.join("\n"));
    return steps.length === some.length && steps.every(({ text }, index) => text === some[index]);
  };
  if (commands.length === 0) return "";
  if (readsBack(commands)) return fenced(commands.join("\n"), "sh");
  return commands.map((command) => fenced(command, readsBack([command]) ? "sh" : WHOLE_SCRIPT)).join("\n\n");
}

/** All of a task below its first line. `kept` are lines of fields that a draft has no place for. */
export function writeBody(task: DraftTask, kept: readonly string[] = []): string {
  const fields = [
    ...(task.depends_on ? [`**Depends on**: ${writeInline(task.depends_on.join(", ")) || "none"}`] : []),
    ...(task.size ? [sizeLine(task.size)] : []),
    ...(task.needs_approval ? ["**Approval**: required"] : []),
    ...kept,
  ];
  const criteria = task.criteria
    .map(writeInline)
    .filter(Boolean)
    .map((criterion) => `- [ ] ${criterion}`);
  return joined([
    fields.join("\n"),
    writeProse(task.description),
    titled("**Acceptance Criteria**:", criteria.join("\n")),
    titled("**Verification**:", writeCommands(task.verification ?? [])),
  ]);
}

export function titled(title: string, body: string): string {
  return body === "" ? "" : `${title}\n\n${body}`;
}

function isPlainLine(line: string): boolean {
  const unbolded = line.replaceAll(/(?<=^| )\*\*(\w[\w ]*\w)\*\*(?=$|[ :.,])/g, "$1");
  const isField = labelsOf(lineOf(line)).length > 0 || FINISHING_DATE.test(line) || isSizeLine(line);
  return line !== "" && writeInline(unbolded) === unbolded && !isField;
}

function lineOf(text: string): Block {
  return { kind: "line", text, start: 0, end: 1, children: [] };
}
