/** A status beside a title counts when it is set apart from it, since titles hold the same words: "Mark as done". */
import { leadingId, leadingOrdinal } from "../ids.ts";
import { type Sign, signOfBox } from "../signs.ts";
import { phraseAt, STATUS_EMOJI, STATUS_WORD } from "../status-words.ts";

interface Badge {
  signs: Sign[];
  /** The text less the badge and the remark that goes with it. */
  rest: string;
}

const IS_STATUS = new RegExp(`^(?:${STATUS_EMOJI}|${STATUS_WORD})`, "i");
const BEFORE_TITLE = new RegExp(
  `^(?:\`?\\\\?\\[([ x!~/-])\\\\?\\](?!\\()\`?|(?=${STATUS_EMOJI})|[[(【](?=${STATUS_WORD}[\\])】]))`,
  "i",
);
const SETS_APART = new RegExp(
  `\`[^\`]*\`|\\\\.|(?: [-—–|]{1,3} |[—–]|~~ )[*_]{0,3}[([]?| ?[*_]{0,3}[([（【](?:status: )?| \\*\\*| ?(?=${STATUS_EMOJI})`,
  "gi",
);
/** What may follow a status: nothing, a date, a place such as "in v2", or words that are set apart in their turn. */
const REMARK =
  /^[\s*_✅]*(?:[.。!]?$|[.:] |[。：]|[-—–|]+ |[(（][^()]*[)）][\s*_.]*$|\d{4}-\d\d|(?:in|on|at) (?:\S+ )?\S*\d)/;
const REST_OF_BRACKET =
  /^(?:[\s*_✅]*|(?:[,，:：]| [-—–]| \d| (?:in|on|at) (?:\S+ )?\S*\d)[^()[\]]*)[)\]）】]/;
/** Most titles hold nothing that could set a badge apart, and the patterns above are slow to compile. */
const MAY_HAVE_BADGE = /[^ -~]|[([~|*]| -|^[A-Z]+:/;

/** In a log, the status may be all that follows the name: "Task 2 complete". In a plan, that is a title. */
export function badgeOf(text: string, offset: number, isLog: boolean): Badge | undefined {
  const start = /^[\s*_]*/.exec(text)?.[0].length ?? 0;
  const name = leadingId(text.slice(start)) ?? leadingOrdinal(text.slice(start)) ?? "";
  const separator = /^[\s*:：.—–-]*/.exec(text.slice(start + name.length))?.[0] ?? "";
  const titleStart = name ? start + name.length + separator.length : start;
  const told = isLog && name ? badgeAt(text, start + name.length, titleStart, offset) : undefined;
  if (told || !MAY_HAVE_BADGE.test(text)) return told;
  return (
    leadingBadge(text, start, offset) ??
    leadingBadge(text, titleStart, offset) ??
    trailingBadge(text, titleStart, offset) ??
    strikeOf(text, titleStart, offset)
  );
}

/** Whether a line says a status and no more than a remark on it. */
export function isStatusAlone(text: string): boolean {
  const { word, length } = phraseAt(text);
  return word !== "" && REMARK.test(text.slice(length));
}

function leadingBadge(text: string, start: number, offset: number): Badge | undefined {
  const less = (end: number): string => text.slice(0, start) + text.slice(end).trimStart();
  const [opening, mark] = BEFORE_TITLE.exec(text.slice(start, start + 40)) ?? [];
  if (opening && mark) {
    const at = start + opening.indexOf("[") + 1;
    return { signs: [signOfBox(mark, offset + at)], rest: less(start + opening.length) };
  }
  const from = start + (opening?.length ?? 0);
  const { emoji, word, length } = phraseAt(text.slice(from));
  const [colon = ""] = /^[\])】]?\**[:：]?/.exec(text.slice(from + length)) ?? [];
  const isLabel = word !== "" && colon !== "" && leadingId(text.slice(from + length + colon.length).trim());
  if (opening === undefined && !isLabel) return undefined;
  // The word after an emoji may be the title's first: "✅ Complete the form".
  const takesWord = opening !== "" || colon !== "" || isStatusAlone(text.slice(from));
  const to = from + (takesWord ? length : emoji.length);
  return { signs: [signAt(text, from, to, offset)], rest: less(to + (takesWord ? colon.length : 0)) };
}

function trailingBadge(text: string, titleStart: number, offset: number): Badge | undefined {
  for (const { 0: opening, index } of text.matchAll(SETS_APART)) {
    if (index <= titleStart || /^[`\\]/.test(opening)) continue;
    const badge = badgeAt(text, index, index + opening.length, offset);
    if (badge) return badge;
  }
  return undefined;
}

/** The badge whose phrase is at `from`, if it runs from `start` to the end of the text. */
function badgeAt(text: string, start: number, from: number, offset: number): Badge | undefined {
  const [opening, rest] = [text.slice(start, from), text.slice(0, start)];
  const tail = text.slice(from, from + 200);
  const isBracketed = /[([（【]/.test(opening);
  if (opening.endsWith("[") && /^[ x!~/-]\]$/i.test(tail))
    return { signs: [signOfBox(tail.charAt(0), offset + from)], rest };
  const { length, isHedged } = phraseAt(tail);
  if (isHedged || !IS_STATUS.test(tail)) return undefined;
  const closing = isBracketed ? REST_OF_BRACKET.exec(tail.slice(length))?.[0] : "";
  if (closing === undefined || !REMARK.test(tail.slice(length + closing.length))) return undefined;
  return { signs: [signAt(text, from, from + length, offset)], rest };
}

function strikeOf(text: string, titleStart: number, offset: number): Badge | undefined {
  const [opens, closes] = [text.indexOf("~~"), text.lastIndexOf("~~")];
  if (opens < 0 || opens > titleStart || opens === closes || !REMARK.test(text.slice(closes + 2)))
    return undefined;
  const strikeAt = (from: number): Sign => ({ kind: "strike", status: "done", from, to: from + 2 });
  return { signs: [strikeAt(offset + opens), strikeAt(offset + closes)], rest: text };
}

function signAt(text: string, from: number, to: number, offset: number): Sign {
  const { status } = phraseAt(text.slice(from, to));
  return { kind: "badge", status, from: offset + from, to: offset + to };
}
