import { type Field, isYes } from "../labels.ts";
import type { Written } from "../reading.ts";
import { type Sign, whenAllTicked } from "../signs.ts";
import { isSizeLine } from "../size.ts";
import type { Source } from "../source.ts";
import { sorted, type Step, stepsOfSentence } from "../steps/commands.ts";
import { sentenceOf, stepsIn, wrappedLinesOf, writtenText } from "./blocks.ts";
import type { Candidate } from "./candidates.ts";
import { doubtsAboutLookalikes } from "./doubts.ts";
import { BEFORE_LABEL, hasFinishingDate, type Labelled, statusesOf, withoutLabel } from "./fields.ts";
import { BOX, boxesIn, nameOf } from "./head.ts";
import { readInline } from "./inline.ts";
import type { Block } from "./outline.ts";

export interface MarkdownTask extends Written {
  found: Candidate;
  /** The task's own prose, without its title. */
  prose: string;
}

const LONG_TITLE = 100;
const MENTION = /[(（](?:depends on|blocked by|依赖|依賴)[:： ]*([^()（）]{1,200})/i;

export function readTask(found: Candidate, source: Source): MarkdownTask {
  const { block, head, parent } = found;
  const depends = fieldsOf(found, "depends");
  const statuses = statusesOf(found.parts.fields, source);
  const boxes = boxesIn(block, source);
  const signs = [...head.signs, ...statuses, ...found.echoes.flatMap((echo) => echo.head.signs)];
  return {
    found,
    id: head.id,
    text: textOf(block, [...head.signs, ...statuses, ...boxes], source),
    mentioned: block.kind === "item" ? MENTION.exec(sentenceOf(block))?.slice(1).join("") : undefined,
    depends: depends[0] && depends.flatMap(valuesOf).map((value) => readInline(value, "")),
    parallelIn: head.parallel ? parent.start : undefined,
    group: groupOf(parent),
    model: /^`?([\w./:@-]+(?: [\w.()-]+){0,4})`?$/.exec(valueOf(found, "model") ?? "")?.[1],
    needsApproval: isYes(valueOf(found, "approval") ?? ""),
    signs: signs.length > 0 ? signs : whenAllTicked(boxes),
    doubts: doubtsAboutLookalikes(found, source),
    presumedDone: found.isFinished === true || hasFinishingDate(block),
    line: block.start + 1,
    ...wordingOf(found, source),
    ...sorted(fieldsOf(found, "verification").flatMap(stepsOfField)),
  };
}

type Wording = Pick<MarkdownTask, "title" | "prose" | "description" | "criteria">;

function wordingOf(found: Candidate, source: Source): Wording {
  const { block, head, parts } = found;
  const wrapped = block.kind === "item" ? wrappedLinesOf(block, parts.prose) : [];
  const loose = parts.prose
    .slice(wrapped.length)
    .filter(({ kind, text }) => kind !== "line" || !isSizeLine(text));
  const labelled = fieldsOf(found, "criteria");
  // With no label for them, the boxes inside a task are its criteria.
  const boxes = labelled[0] ? [] : withSubsections(loose).filter(hasBox);
  const criteria = [...labelled.flatMap(valuesOf), ...boxes.map(sentenceOf)].map((text) => readInline(text));
  const unlisted = labelled[0] ? loose : loose.filter((each) => !hasBox(each));
  const prose = proseOf(unlisted, fieldsOf(found, "description"), source);
  const opening = [head.title, ...wrapped.map(({ text }) => readInline(text, ""))].join(" ").trim();
  const stated =
    valueOf(found, "title") ?? valueOf(found, "description") ?? withoutLabel(loose[0]?.text ?? "");
  const title = opening ? shortened(opening, found) : readInline(stated, "") || (head.id ?? "");
  const description = !opening && prose.startsWith(title) ? prose : `${opening || title}\n\n${prose}`.trim();
  return { title, prose, description, criteria };
}

/** An item's title ends where its fields begin, and a long one with a bold lead is just that lead. */
function shortened(opening: string, { block, parts }: Candidate): string {
  if (block.kind !== "item") return opening;
  const text = block.text.replace(BOX, "");
  const lead = opening.length > LONG_TITLE ? /^\*\*[^*]+\*\*/.exec(text)?.[0] : undefined;
  const bold = nameOf(lead ?? "").title;
  if (bold.length >= 10) return bold;
  const hasFields = parts.fields.some((field) => field.block.start === block.start && field.field !== "id");
  return (hasFields && nameOf(text.split(BEFORE_LABEL, 1).join()).title) || opening;
}

function fieldsOf({ parts }: Candidate, name: Field): Labelled[] {
  return parts.fields.filter(({ field }) => field === name);
}

function valueOf(found: Candidate, name: Field): string | undefined {
  return fieldsOf(found, name).flatMap(valuesOf)[0];
}

function withSubsections(blocks: Block[]): Block[] {
  return blocks.flatMap((block) => (block.kind === "section" ? block.children : [block]));
}

function stepsOfField({ value, body }: Labelled): Step[] {
  return [...(value ? stepsOfSentence(value) : []), ...stepsIn(body)];
}

function hasBox(block: Block): boolean {
  return block.kind === "item" && BOX.test(block.text);
}

function valuesOf({ value, body }: Labelled): string[] {
  const listed = withSubsections(body).map((block) => block.cells?.join(": ") ?? sentenceOf(block));
  return [value, ...listed].filter(Boolean);
}

function proseOf(loose: Block[], described: Labelled[], source: Source): string {
  const labelled = described.flatMap(({ block, value, body }): Block[] => [
    ...(value ? [{ ...block, kind: "line" as const, text: value, end: block.start + 1 }] : []),
    ...body,
  ]);
  const blocks = [...labelled, ...loose].toSorted((a, b) => a.start - b.start);
  return writtenText(blocks, source);
}

/** The block as written, with its boxes empty and its other signs left out. */
function textOf(block: Block, signs: Sign[], source: Source): string {
  let [text, done] = ["", source.offsetOf(block.start)];
  for (const sign of signs.toSorted((a, b) => a.from - b.from)) {
    text += source.text.slice(done, sign.from) + (sign.kind === "box" ? " " : "");
    done = sign.to;
  }
  return (text + source.text.slice(done, source.offsetOf(block.end))).replaceAll(/\r\n?/g, "\n").trimEnd();
}

function groupOf(parent: Block): string | undefined {
  if (parent.level !== undefined && (parent.level < 2 || parent.text === "Tasks")) return undefined;
  return nameOf(parent.text.replace(BOX, "")).title || undefined;
}
