import type { Source } from "../source.ts";
import { type Step, stepsOfFence, stepsOfSentence } from "../steps/commands.ts";
import { BOX } from "./head.ts";
import { type Block, descendantsOf } from "./outline.ts";

const MARK = /(?<=^\s*(?:[-*+]|\d+[.)]) +\[).(?=\] )/;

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
      const plain = (line: string): string =>
        line.replace(MARK, " ").slice(Math.min(indent, Math.max(0, line.search(/\S/))));
      return gap + source.lines.slice(block.start, block.end).map(plain).join("\n");
    })
    .join("");
}

/** The lines that carry on an item's first line. */
export function wrappedLinesOf(item: Block, blocks: Block[]): Block[] {
  const carriesOn = ({ kind, start, text }: Block, index: number): boolean =>
    kind === "line" && start === item.start + index + 1 && !/^(?:\*\*|_)[^*_]+[:：*_]/.test(text);
  const end = blocks.findIndex((block, index) => !carriesOn(block, index));
  return end < 0 ? blocks : blocks.slice(0, end);
}

/** A block and all inside it as one line, without boxes. */
export function sentenceOf(block: Block): string {
  const texts = [block, ...descendantsOf(block)].map(({ text }) => text.replace(BOX, ""));
  return texts.join(" ").trim();
}

/** A short line that heads what follows it: `Files:`, `**Open questions**`. */
export function isCaption({ text }: Block): boolean {
  return text.length < 80 && /[:：]\**$|^\*\*[^*]*\*\*$/.test(text);
}
