import type { Edit, Source } from "../source.ts";
import { type Block, descendantsOf } from "./outline.ts";

/** The indent and marker that an item starts with. */
export function bulletOf(item: Block, source: Source): string {
  return /^\s*(?:[-*+]|\d+[.)])\s+/.exec(source.line(item.start))?.[0] ?? "- ";
}

/** Gathers changes to the lists of a document, in its own bullets and with the blank lines that Prettier wants. */
export class ListEditor {
  readonly #source: Source;
  readonly #root: Block;
  readonly #edits: Edit[] = [];
  readonly #newSections: string[] = [];
  readonly #removed = new Set<Block>();
  readonly #extended = new Set<Block>();

  constructor(source: Source, root: Block) {
    this.#source = source;
    this.#root = root;
  }

  edit(edits: readonly Edit[]): void {
    for (const edit of edits) this.#edits.push(edit);
  }

  insert(where: "before" | "after", item: Block, text: string): void {
    const line = where === "before" ? item.start : item.end;
    this.#edits.push(this.#source.insert(line, bulletOf(item, this.#source) + text));
    this.#extended.add(item);
  }

  /** Replaces an item's first line. */
  reword(item: Block, text: string): void {
    this.#edits.push(this.#source.replace(item.start, item.start + 1, bulletOf(item, this.#source) + text));
  }

  remove(block: Block): void {
    this.#removed.add(block);
  }

  /** Adds items at the end of a section's own text. With no section, they go under a new heading. */
  append(section: Block | undefined, heading: string, texts: readonly string[]): void {
    if (texts.length === 0) return;
    const last = section?.children.findLast(({ kind }) => kind !== "section");
    const list = texts.map((text) => `- ${text}`).join("\n");
    if (!section) this.#newSections.push(`\n## ${heading}\n\n${list}`);
    else if (last?.kind === "item" && !last.number)
      for (const text of texts) this.insert("after", last, text);
    else {
      const isUnderlined = !this.#source.line(section.start).includes("#");
      this.#edits.push(this.#source.insert(last?.end ?? section.start + (isUnderlined ? 2 : 1), `\n${list}`));
    }
  }

  result(): string {
    const source = this.#source;
    const end = source.lines.findLastIndex((line) => line.trim() !== "") + 1;
    return source.edited([
      ...this.#edits,
      ...this.#newSections.map((section) => source.insert(end, section)),
      ...[...this.#removed].map((block) => source.replace(block.start, block.end, "")),
      ...this.#gapsAboveEmptiedLists(),
    ]);
  }

  #gapsAboveEmptiedLists(): Edit[] {
    const isGone = (block: Block): boolean => this.#removed.has(block) && !this.#extended.has(block);
    return descendantsOf(this.#root).flatMap(({ children }) => {
      const gap = (children[0]?.start ?? 0) - 1;
      const isEmptied = gap > 0 && children.every(isGone) && this.#source.line(gap) === "";
      return isEmptied ? [this.#source.replace(gap, gap + 1, "")] : [];
    });
  }
}
