import { leadingId } from "../ids.ts";
import { fieldNamed } from "../labels.ts";
import { type Sign, signOfValue, STATUS_EMOJI, STATUS_WORD, statusOfBox } from "../signs.ts";
import type { Source } from "../source.ts";
import { readInline } from "./inline.ts";
import type { Block } from "./outline.ts";

/** What a heading, an item's first line or a table row says about the task that it may open. */
export interface Head {
  id?: string | undefined;
  title: string;
  signs: Sign[];
  /** Where a status such as `✅ DONE` stands beside the title. */
  badge?: { from: number; to: number };
  /** Spec Kit's `[P]`. */
  parallel: boolean;
}

export const BOX = /^\[([ xX!~/>?✓✔✅-]?)\](?!\()(?:\\?\*(?=\s))?\s*/u;
const LEADING_BADGE = new RegExp(
  `(?<=^|^[^:]{0,20}\\d\\w?[:.]? )(?:${STATUS_EMOJI}|\\[${STATUS_WORD}\\])\\s*`,
  "iu",
);
const TRAILING_BADGE = new RegExp(
  `(?: [-—–])? ?(?:${STATUS_EMOJI}(?: ?\\*{0,2}[([]?${STATUS_WORD}[)\\]]?\\*{0,2})?(?: \\([^()]*\\))?|\\*{0,2}(?<!\\\\)[([（]${STATUS_WORD}[)\\]）]\\*{0,2}|(?<=[-—–] )\\*{0,2}(?:done|completed?)\\*{0,2}|\\[[ x!~/-]\\])$`,
  "iu",
);
/** Most titles hold nothing that a badge needs, and the two patterns above are slow to compile and to run. */
const MAY_HAVE_BADGE = /[^ -~]|[)\]]|(?:done|completed?)\**$/i;
const DECORATION = /^(?:[\s*[`]|~~|\p{Extended_Pictographic}|\uFE0F)*/u;
const PRIORITY_BEFORE_ID = /^P\d(?:\*\*|\])? (?=[A-Z]+-\d+[:：])/;
const TAGS = /^(?:\[(?:P\d?|US ?\d+\w?|[A-Z]{2,12})\](?!\()\s*)+/;

export function headOf(block: Block, source: Source): Head {
  if (block.kind === "row") return headOfRow(block, source);
  const box = boxOf(block, source);
  if (box) return { signs: [box], ...nameOf(block.text.replace(BOX, "")) };
  const badge = badgeOf(block.text, offsetOfText(block, source));
  if (!badge) return { signs: [], ...nameOf(block.text) };
  return { ...nameOf(badge.rest), signs: [badge.sign], badge: badge.span };
}

export function boxOf(block: Block, source: Source): Sign | undefined {
  const mark = BOX.exec(block.text)?.[1];
  if (mark === undefined) return undefined;
  const from = offsetOfText(block, source) + 1;
  return { kind: "box", status: statusOfBox(mark), from, to: from + mark.length };
}

export function offsetOfText(block: Block, source: Source): number {
  return source.offsetOf(block.start) + Math.max(0, source.line(block.start).lastIndexOf(block.text));
}

function badgeOf(
  text: string,
  offset: number,
): { sign: Sign; span: { from: number; to: number }; rest: string } | undefined {
  if (!MAY_HAVE_BADGE.test(text)) return undefined;
  const tail = Math.max(0, text.length - 80);
  const leading = LEADING_BADGE.exec(text.slice(0, 50));
  const match = leading ?? TRAILING_BADGE.exec(text.slice(tail));
  if (!match) return undefined;
  const start = match.index + (leading ? 0 : tail);
  const end = start + match[0].length;
  const value = match[0].replace(/^[-—–\s(（]+/, "");
  const sign = signOfValue(value, offset + end - value.length);
  const rest = text.slice(0, start) + text.slice(end);
  // A badge that says "open" is the plan's own place for a tick. One that says "done" may just be an ornament.
  const isSlot = sign.kind === "box" || sign.status !== "done";
  const span = { from: offset + start, to: offset + end };
  return { rest, span, sign: isSlot ? sign : { ...sign, ...span, kind: "badge" } };
}

/** Splits text such as `**T001** [P] Add the route` into its parts. */
export function nameOf(text: string): Omit<Head, "signs"> {
  const bare = text.replace(DECORATION, "").replace(PRIORITY_BEFORE_ID, "");
  const id = leadingId(bare);
  const after = bare.slice(id?.length ?? 0);
  const isCode = /^`(?!task)[a-z][^`]*`(?![:：])/.test(text);
  if (id === undefined || isCode || !isSetApart(id, after)) return titled(text);
  return {
    id,
    ...titled(after.replace(/^[\]`]?(?:\*\*)?\s*(?:[:：、．.)）]|[-—–](?=\s)|[—–])?(?:\*\*)?\s*/, "")),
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

  return /^#|^\d+\.\d|[ _-]\w*\d|^[a-z]{1,4}\d{3}|^[a-z]{1,2}\d+\.\d|^t\d|^us\d|^[^ -~]/i.test(id);
}

function titled(text: string): Omit<Head, "signs" | "id"> {
  const tags = TAGS.exec(text)?.[0] ?? "";
  const title = text.slice(tags.length).replace(/^~~|(?<!\\)~~$| ?(?<![\\`])<!--[^<>`]*-->$/g, "");
  return { title: readInline(title, "").trim(), parallel: tags.includes("[P]") };
}

function headOfRow(row: Block, source: Source): Head {
  const cells = row.cells ?? [];
  const fields = (row.columns ?? []).map((column) => fieldNamed(column));
  const statusAt = fields.indexOf("status");
  const texts = cells.filter((cell, index) => index !== statusAt && cell !== "");
  const first = nameOf(cells[fields.indexOf("id")] ?? texts[0] ?? "");
  const named = [
    cells[fields.indexOf("title")],
    cells[fields.indexOf("description")],
    texts.slice(1).find((text) => /\p{L}{2}/u.test(text)),
  ];
  const title = first.title || (named.map((cell) => nameOf(cell ?? "").title).find(Boolean) ?? "");
  if (statusAt < 0) return { ...first, title, signs: [] };
  const line = source.line(row.start);
  const bars = Array.from(line.matchAll(/(?<!\\)\|/g), (bar) => bar.index + 1);
  const start = (line.trimStart().startsWith("|") ? bars : [0, ...bars])[statusAt];
  if (start === undefined) return { ...first, title, signs: [] };
  const value = cells[statusAt] ?? "";
  return {
    ...first,
    title,
    signs: [signOfValue(value, source.offsetOf(row.start) + line.indexOf(value, start))],
  };
}
