import { sorted, type Step, stepsOfFence, stepsOfSentence } from "../commands.ts";
import { type Field, isYes } from "../labels.ts";
import type { Written } from "../reading.ts";
import { type Sign, signOfValue } from "../signs.ts";
import type { Source } from "../source.ts";
import type { Labelled } from "./fields.ts";
import type { Candidate } from "./find-tasks.ts";
import { BOX, headOf, nameOf, offsetOfText } from "./head.ts";
import { readInline } from "./inline.ts";
import { type Block, descendantsOf } from "./outline.ts";

export interface MarkdownTask extends Written {
  found: Candidate;
  /** The task's own prose, without its title. */
  prose: string;
}

export function readTask(found: Candidate, source: Source): MarkdownTask {
  const { block, head, parts, place } = found;
  const all = (name: Field): Labelled[] => parts.fields.filter(({ field }) => field === name);
  const first = (name: Field): string | undefined => all(name).map(valuesOf)[0]?.[0];
  const wrapped = block.kind === "item" ? wrappedLinesOf(block, parts.prose) : [];
  const loose = parts.prose.slice(wrapped.length);
  const boxes = loose.flatMap((each) => (each.kind === "section" ? each.children : [each])).filter(hasBox);
  const criteria = all("criteria").length > 0 ? all("criteria").flatMap(valuesOf) : boxes.map(sentenceOf);
  const ownTitle = [head.title, ...wrapped.map(({ text }) => readInline(text, ""))].join(" ").trim();
  const title =
    ownTitle || readInline(first("title") ?? first("description") ?? loose[0]?.text ?? head.id ?? "", "");
  const prose = proseOf(
    loose.filter((each) => all("criteria").length > 0 || !hasBox(each)),
    all("description"),
    source,
  );
  const statusFields = all("status").flatMap((field) => statusSignOf(field, source) ?? []);
  const signs = [...head.signs, ...statusFields, ...found.echoes.flatMap((echo) => echo.head.signs)];
  const ownBoxes = descendantsOf(block).flatMap((each) => (hasBox(each) ? headOf(each, source).signs : []));
  const depends = all("depends");
  return {
    found,
    prose,
    id: head.id,
    title,
    text: textOf(block, [...head.signs, ...statusFields, ...ownBoxes], source),
    description: prose.startsWith(title) && !ownTitle ? prose : [title, prose].filter(Boolean).join("\n\n"),
    criteria: criteria.map((criterion) => readInline(criterion)),
    ...sorted(
      all("verification").flatMap(({ value, body }) => [
        ...(value ? stepsOfSentence(value) : []),
        ...stepsIn(body),
      ]),
    ),
    depends: depends.length > 0 ? depends.flatMap(valuesOf).map((value) => readInline(value, "")) : undefined,
    parallelIn: head.parallel ? place.parent.start : undefined,
    group: groupOf(place.parent),
    model: /^`?([\w./:@-]+(?: [\w.()-]+){0,4})`?$/.exec(first("model") ?? "")?.[1],
    needsApproval: isYes(first("approval") ?? ""),
    signs: signs.some(({ kind }) => kind !== "badge") ? signs : [...signs, ...whenAllTicked(ownBoxes)],
    line: block.start + 1,
  };
}

/** The steps in fences, items and sentences. A line that only introduces a fence is none. */
export function stepsIn(blocks: Block[]): Step[] {
  return blocks.flatMap((block) => {
    if (block.kind === "code") return stepsOfFence(block.text, block.info);
    if (block.kind === "section") return stepsIn(block.children);
    if (block.kind !== "item" && block.kind !== "line") return [];
    const wrapped = wrappedLinesOf(block, block.children);
    const sentence = [block.text.replace(BOX, ""), ...wrapped.map(({ text }) => text)].join(" ");
    const isLeadIn = sentence === "" || /^[^`]*[:：]\**$/.test(sentence);
    return [...(isLeadIn ? [] : stepsOfSentence(sentence)), ...stepsIn(block.children.slice(wrapped.length))];
  });
}

/** The text of blocks as written, less the indent of their list. */
export function writtenText(blocks: Block[], source: Source): string {
  return blocks
    .map((block, index) => {
      const gap = index === 0 ? "" : block.start === blocks[index - 1]?.end ? "\n" : "\n\n";
      if (block.kind === "verbatim" || block.kind === "line") return gap + block.text;
      const indent = source.line(block.start).search(/\S/);
      const lines = source.lines
        .slice(block.start, block.end)
        .map((line) => line.replace(/(?<=^\s*(?:[-*+]|\d+[.)]) +\[).(?=\] )/, " "));
      return (
        gap + lines.map((line) => line.slice(Math.min(indent, Math.max(0, line.search(/\S/))))).join("\n")
      );
    })
    .join("");
}

function hasBox(block: Block): boolean {
  return block.kind === "item" && BOX.test(block.text);
}

/** The lines that carry on an item's first line. */
function wrappedLinesOf(item: Block, blocks: Block[]): Block[] {
  const carriesOn = ({ kind, start, text }: Block, index: number): boolean =>
    kind === "line" && start === item.start + index + 1 && !/^(?:\*\*|_)[^*_]+[:：*_]/.test(text);
  const end = blocks.findIndex((block, index) => !carriesOn(block, index));
  return end < 0 ? blocks : blocks.slice(0, end);
}

function sentenceOf(block: Block): string {
  const texts = [block, ...descendantsOf(block)].map(({ text }) => text.replace(BOX, ""));
  return texts.join(" ").trim();
}

function valuesOf({ value, body }: Labelled): string[] {
  const listed = body.flatMap((block) => (block.kind === "section" ? block.children : [block]));
  return [
    value,
    ...listed.map((block) => (block.kind === "row" ? (block.cells ?? []).join(": ") : sentenceOf(block))),
  ].filter(Boolean);
}

function proseOf(loose: Block[], described: Labelled[], source: Source): string {
  const labelled = described.flatMap(({ block, value, body }): Block[] => [
    ...(value ? [{ ...block, kind: "line" as const, text: value, end: block.start + 1 }] : []),
    ...body,
  ]);
  return writtenText(
    [...labelled, ...loose].toSorted((a, b) => a.start - b.start),
    source,
  );
}

function statusSignOf({ block, value, column, body }: Labelled, source: Source): Sign | undefined {
  if (value !== "") return signOfValue(value, offsetOfText(block, source) + column);
  return body[0] && signOfValue(body[0].text, offsetOfText(body[0], source));
}

/** A task with no status of its own is done when someone has ticked every box in it. */
function whenAllTicked(boxes: Sign[]): Sign[] {
  return boxes.every(({ status }) => status === "done")
    ? boxes.map((box) => ({ ...box, kind: "criterion" }))
    : [];
}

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
