import { leadingId } from "../ids.ts";
import { fieldNamed, isCode } from "../labels.ts";
import { type Sign, signOfBox, signOfValue } from "../signs.ts";
import type { Source } from "../source.ts";
import { badgeOf } from "./badge.ts";
import { readInline } from "./inline.ts";
import { type Block, descendantsOf } from "./outline.ts";

/** What a heading, an item's first line or a table row says about the task that it may open. */
export interface Head {
  id?: string | undefined;
  title: string;
  signs: Sign[];
  /** Spec Kit's `[P]`. */
  parallel: boolean;
}

export const BOX = /^\[([ xX!~/>?✓✔✅-]?)\](?!\()(?:\\?\*(?=\s))?\s*/u;
const DECORATION = /^(?:[\s*[`]|~~|\p{Extended_Pictographic}|\uFE0F)*/u;
const PRIORITY_BEFORE_ID = /^P\d(?:\*\*|\])? (?=[A-Z]+-\d+[:：])/;
const STATUS_COLUMN = /^(?:result|outcome|progress|[进進]度|進捗|[结結]果|[✅✓✔]\uFE0F?)$/i;
const DATE = /^\d{4}-\d\d-\d\d/;
const TAGS = /^(?:\[(?:P\d?|US ?\d+\w?|[A-Z]{2,12})\](?!\()\s*)+/;

/** `isLog` lets a status be all that follows the name, as in "Task 2: done". */
export function headOf(
  block: Block,
  source: Source,
  isLog = block.kind === "item" && /[:：—–]| - /.test(block.text),
): Head {
  if (block.kind === "row") return headOfRow(block, source);
  const box = boxOf(block, source);
  if (box) return { signs: [box], ...nameOf(block.text.replace(BOX, "")) };
  const badge = badgeOf(block.text, offsetOfText(block, source), isLog);
  return { signs: badge?.signs ?? [], ...nameOf(badge?.rest ?? block.text) };
}

function boxOf(block: Block, source: Source): Sign | undefined {
  const mark = BOX.exec(block.text)?.[1];
  return mark === undefined ? undefined : signOfBox(mark, offsetOfText(block, source) + 1);
}

/** The boxes of the items in a block, however deep. */
export function boxesIn(block: Block, source: Source): Sign[] {
  return descendantsOf(block).flatMap((each) => (each.kind === "item" && boxOf(each, source)) || []);
}

export function offsetOfText(block: Block, source: Source): number {
  return source.offsetOf(block.start) + Math.max(0, source.line(block.start).lastIndexOf(block.text));
}

/** Splits text such as `**T001** [P] Add the route` into its parts. */
export function nameOf(text: string): Omit<Head, "signs"> {
  const bare = text.replace(DECORATION, "").replace(PRIORITY_BEFORE_ID, "");
  const id = leadingId(bare);
  const after = bare.slice(id?.length ?? 0);
  const isSpan = /^`(?!task)[a-z][^`]*`(?![:：])/.test(text);
  if (id === undefined || isSpan || !isSetApart(id, after)) return titled(text);
  return {
    id,
    ...titled(after.replace(/^[\]`]?(?:\*\*|~~)?\s*(?:[:：、．.)）]|[-—–](?=\s)|[—–])?(?:\*\*)?\s*/, "")),
  };
}

export function readsAsId(id: string): boolean {
  return nameOf(`${id}: Title`).id === id;
}

/** Tells `T001 Add…` and `OAUTH2: Add…` from titles that only start like an id, as `OAuth2 login` and `404 page` do. */
function isSetApart(id: string, after: string): boolean {
  if (/^(?:(?:UTF|SHA|ISO|RFC|AES|GPT)-?\d+|E2E|I18N|A11Y|K8S|[23]D|[a-z]*v\d\.\d.*)$/i.test(id))
    return false;
  if (/^(?:[\]`]?(?:\*\*)?[:：、．.)]|\]|\*\*| [-—–] |$)/.test(after)) return true;

  return /^#|^\d+\.\d|[ _-]\w*\d|^[a-z]{1,4}\d{3}|^[a-z]{1,2}\d*\.\d|^t\d|^us\d|^[^ -~]/i.test(id);
}

function titled(text: string): Omit<Head, "signs" | "id"> {
  const tags = TAGS.exec(text)?.[0] ?? "";
  const title = text.slice(tags.length).replaceAll(/(?<!\\)~~| ?(?<![\\`])<!--[^<>`]*-->$/g, "");
  return { title: readInline(title, "").trim(), parallel: tags.includes("[P]") };
}

function headOfRow(row: Block, source: Source): Head {
  const { cells = [], columns = [] } = row;
  const fields = columns.map((column) => fieldNamed(column));
  const statusAt = fields.includes("status")
    ? fields.indexOf("status")
    : cells.findIndex((cell, index) => BOX.test(cell) || STATUS_COLUMN.test(columns[index] ?? ""));
  const texts = cells.filter((cell, index) => index !== statusAt && cell !== "" && !DATE.test(cell));
  const [first = "", second = ""] = texts;
  // A log numbers its own rows, and names the task in the next column.
  const isCounted = /^\d+$/.test(first) && isCode(nameOf(second).id);
  const name = nameOf(isCounted ? second : (cells[fields.indexOf("id")] ?? first));
  const titles = [
    cells[fields.indexOf("title")],
    cells[fields.indexOf("description")],
    texts.slice(1).find((text) => /\p{L}{2}/u.test(text) && !/^`?[\da-f]{7,40}`?$/.test(text)),
  ];
  const title = name.title || (titles.map((cell) => nameOf(cell ?? "").title).find(Boolean) ?? "");
  return { ...name, title, signs: signsOfCell(row, statusAt, source) };
}

function signsOfCell({ start, cells = [] }: Block, index: number, source: Source): Sign[] {
  const line = source.line(start);
  const bars = Array.from(line.matchAll(/(?<!\\)\|/g), (bar) => bar.index + 1);
  const [column, value] = [(line.trimStart().startsWith("|") ? bars : [0, ...bars])[index], cells[index]];
  if (column === undefined || value === undefined) return [];
  return [signOfValue(value, source.offsetOf(start) + line.indexOf(value, column))];
}
