import type { Token } from "markdown-it";
import { isPartOf, leadingId, stemOf } from "../ids.ts";
import { isPhaseName, saysTask } from "../labels.ts";
import { requireWithin } from "../limits.ts";
import type { Source } from "../source.ts";
import { tokensOf } from "./tokens.ts";

/** A piece of a document. A section holds all that is under its heading, and an item all that is nested in it. */
export interface Block {
  /** A `line` is one line of a paragraph. `verbatim` is a quotation that holds text with no structure. */
  kind: "section" | "item" | "line" | "code" | "row" | "verbatim";
  /** The heading, the item's first line, the line, or the code. */
  text: string;
  /** Lines from 0. The end is excluded, and follows the last line that is not blank. */
  start: number;
  end: number;
  children: Block[];
  /** A heading's level; 0 for the whole document. */
  level?: number;
  /** The number of an item in an ordered list. */
  number?: string;
  /** What follows the opening fence. */
  info?: string;
  cells?: string[];
  /** The header cells of a row's table. */
  columns?: string[];
}

export const VERBATIM = "<!-- prettier-ignore -->";

export function outlineOf(source: Source): Block {
  const tokens = tokensOf(unwrapped(withoutFrontMatter(source.lines)).map(asMeant).join("\n"));
  const outline = new Outline(source);
  tokens.forEach((token, index) => outline.add(token, tokens[index - 1]));
  return outline.finish();
}

/** Every block below this one, in file order. */
export function descendantsOf(block: Block, found: Block[] = []): Block[] {
  for (const child of block.children) {
    found.push(child);
    descendantsOf(child, found);
  }
  return found;
}

/** The document and every section in it. */
export function sectionsOf(root: Block): Block[] {
  return descendantsOf(root, [root]).filter(({ kind }) => kind === "section");
}

/** People type `[ ] Title` or `-[ ] Title` and mean an item, and fold lists away in `<details>`. */
function asMeant(line: string): string {
  if (/^<\/?(?:details|summary)\b/.test(line)) return "";
  return line.replace(/^-?(?=\[[ xX!~/-]\] )/, "- ");
}

/** A plan pasted from a chat may still be inside its fence. */
function unwrapped(lines: string[]): string[] {
  const last = lines.findLastIndex((line) => line.trim() !== "");
  const isWrapped = /^`{3,}(?:markdown|md)$/.test(lines[0] ?? "") && /^`{3,}$/.test(lines[last] ?? "");
  return isWrapped ? lines.map((line, index) => (index === 0 || index === last ? "" : line)) : lines;
}

function withoutFrontMatter(lines: string[]): string[] {
  const opens = lines[0]?.trimEnd() === "---" && /^[\w-]+:/.test(lines[1] ?? "");
  const end = opens ? lines.findIndex((line, index) => index > 0 && line.trimEnd() === "---") : -1;
  return lines.map((line, index) => (index <= end ? "" : line));
}

class Outline {
  readonly #source: Source;
  readonly #root: Block = { kind: "section", level: 0, text: "", start: 0, end: 0, children: [] };
  readonly #open: Block[] = [];
  #columns: string[] = [];
  #cells: string[] = [];
  /** The verbatim quotation whose tokens are being passed over. */
  #quote: Token | undefined;

  constructor(source: Source) {
    this.#source = source;
  }

  add(token: Token, previous: Token | undefined): void {
    const [start, end] = token.map ?? previous?.map ?? [0, 0];
    requireWithin("nesting", token.level / 2, this.#source.label, start + 1);
    if (this.#quote) {
      if (token.type === "blockquote_close" && token.level === this.#quote.level) this.#quote = undefined;
      return;
    }
    switch (token.type) {
      case "list_item_open":
        this.#open.push(Object.assign(this.#append("item", "", start, end), { number: token.info }));
        break;
      case "list_item_close":
        if (this.#parent.kind === "item") this.#open.pop();
        break;
      case "thead_open":
        this.#columns = this.#cells = [];
        break;
      case "tr_open":
        if (previous?.type === "thead_open") break;
        this.#cells = [];
        Object.assign(this.#append("row", "", start, end), { cells: this.#cells, columns: this.#columns });
        break;
      case "fence":
      case "code_block":
        this.#append("code", token.content.replace(/\n$/, ""), start, end).info = token.info.trim();
        break;
      case "blockquote_open":
        if (previous?.content.trim() === VERBATIM) this.#addVerbatim(token, start, this.#trimmed(start, end));
        break;
      case "html_block":
        // A tag, or a comment that is never closed, takes in the headings and boxes that follow it.
        if (/^ *(?:#|[-*+] \[)/m.test(token.content) && !token.content.includes("-->"))
          this.#addLines(token.content.trimEnd(), start);
        break;
      case "inline":
        if (previous?.tag === "th" || previous?.tag === "td") this.#cells.push(token.content);
        else if (previous && isHeading(previous, token.content)) {
          this.#addSection(Number(previous.tag.slice(1)), token.content, start);
        } else this.#addLines(token.content, start);
    }
  }

  finish(): Block {
    while (this.#open.length > 0) this.#close(this.#source.lines.length);
    this.#root.end = this.#trimmed(0, this.#source.lines.length);
    return this.#root;
  }

  get #parent(): Block {
    return this.#open.at(-1) ?? this.#root;
  }

  #append(kind: Block["kind"], text: string, start: number, end: number): Block {
    const block: Block = { kind, text, start, end: this.#trimmed(start, end), children: [] };
    this.#parent.children.push(block);
    return block;
  }

  #addSection(level: number, text: string, start: number): void {
    while ((this.#parent.level ?? 0) >= level || isNextTask(text, this.#parent.text)) this.#close(start);
    this.#open.push(Object.assign(this.#append("section", text, start, start + 1), { level }));
  }

  #addLines(paragraph: string, start: number): void {
    paragraph.split("\n").forEach((line, index) => {
      const parent = this.#parent;
      if (parent.kind === "item" && parent.start === start + index) parent.text = line.trim();
      else if (isBoldHeading(line, parent)) this.#addSection(6, line.trim(), start + index);
      else this.#append("line", line.trim(), start + index, start + index + 1);
    });
  }

  #addVerbatim(quote: Token, start: number, end: number): void {
    const stored = this.#source.text.slice(this.#source.offsetOf(start), this.#source.offsetOf(end));
    const lines = stored.split(/\r\n?|\n/, end - start).map((line) => line.replace(/^\s*> ?/, ""));
    this.#append("verbatim", lines.join("\n"), start - 1, end);
    this.#quote = quote;
  }

  #close(end: number): void {
    const block = this.#open.pop();
    if (block) block.end = this.#trimmed(block.start, end);
  }

  #trimmed(start: number, end: number): number {
    while (end > start + 1 && /^(?:-{3,}|\*{3,})?$/.test(this.#source.line(end - 1).trim())) {
      if (end === start + 2 && this.#source.line(end - 1).trim() !== "") break;
      end--;
    }
    return end;
  }
}

/** `### Task 2.1` under `## Task 1` is the next task, typed at the wrong level. */
function isNextTask(heading: string, above: string): boolean {
  const parent = leadingId(above);
  if (parent === undefined || stemOf(parent) !== "task") return false;
  const id = leadingId(heading);
  return id !== undefined && stemOf(id) === "task" && !isPartOf(id, parent);
}

/** A field or a paragraph with a rule right below it is, to Markdown, an underlined heading. Nobody means that. */
function isHeading(opening: Token, text: string): boolean {
  if (opening.type !== "heading_open" || opening.level > 0) return false;
  return opening.markup !== "-" || !/\n|^\*\*[^*]+(?:\*\*[:：]|[:：]\*\*)/.test(text);
}

/** A line such as `**Task 2: Title**` serves as a heading, except among the steps of a task that has a real one. */
function isBoldHeading(line: string, parent: Block): boolean {
  const name = /^\*\*([^*:：—–]+)(?:[:：—–]| - )[^*]*\*\*/.exec(line)?.[1]?.trim();
  if (parent.kind !== "section" || name === undefined) return false;
  const isPhase =
    isPhaseName(name) && /[^:：]\*\*$/.test(line) && !isPhaseName(parent.level === 6 ? "" : parent.text);
  if (!isPhase && !(saysTask(name) && leadingId(name) === name)) return false;
  return parent.level === 6 || !/^\D/.test(leadingId(parent.text) ?? "");
}
