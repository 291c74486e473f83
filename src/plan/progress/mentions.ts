import { leadingId, ordinalOf } from "../ids.ts";
import { isCode, isPhaseName, sectionNamed } from "../labels.ts";
import { isStatusAlone } from "../markdown/badge.ts";
import { isCaption } from "../markdown/blocks.ts";
import { hasFinishingDate, ownFieldsOf, ownStatusesOf } from "../markdown/fields.ts";
import { boxesIn, type Head, headOf, nameOf, offsetOfText } from "../markdown/head.ts";
import type { Block } from "../markdown/outline.ts";
import { type Sign, signOfValue } from "../signs.ts";
import type { Source } from "../source.ts";

/** A heading, item, row or line of PROGRESS.md that may be about a task. */
export interface Mention {
  block: Block;
  head: Head;
  /** The section that lists it. The dates and iterations of a log divide no list. */
  section: Block;
  /** With no sign, it may still say outright that the work is finished, or report on it as on finished work. */
  tells?: "finished" | "report";
  /** The date and iteration that it is logged under, as text that sorts by time. Empty outside a log. */
  when: string;
}

/** What the headings and captions above a mention say about it. */
interface Setting extends Pick<Mention, "section" | "when"> {
  isFinished: boolean;
}

/** What a log puts before a task's name: `2026-03-04 10:15 - `, `Iteration 3: `. */
export const LOG_PREFIX =
  /^(?:[^\w\u4E00-\u9FFF]{0,4}(?:\d{4}-\d\d-\d\d(?:[ T]\d\d:[\d:.]+(?:Z|\+[\d:]+)?)?(?: [A-Z]{2,3}T\b| UTC)?|(?:iteration|session|loop|run|round|cycle|迭代) ?#?\d+|第 ?\d+ ?[轮輪次])[\])*]*(?:[ :：,|—–-]+|$))+/i;
/** Under these headings, "Task 1 complete" is a condition or a hope. */
const AHEAD = /^\W*(?:next|goals?|up next)\b|criteria|下一/i;
const COMMIT =
  /^\W{0,2}commit(?:ted| hash)?\W{0,2}: ?\W{0,3}(?!none|no\b|not\b|n\/a|pending|tbd|wip|skipped)\w/i;
const RESULT = /^\W*(?:result|outcome|verdict|[结結]果)[*:： ]+/i;
const REPORT = /^\W*(?:what was (?:implemented|done)\b|implemented\b)/i;
export const FINISHED = /^\**(?:status[*: ]+)?(?:completed|finished|done|已?完成了?)[*:： ]+(?=\D{1,8}\d)/i;
const UNFINISHED =
  /\b(?:partial(?:ly)?|in progress|wip|not (?:yet|done|complete)|started$|not started|part \d|reverted|blocked)\b|未完成|部分/i;

export function mentionsIn(root: Block, source: Source): Mention[] {
  return mentionsUnder(root, { section: root, when: "", isFinished: false }, source);
}

function mentionsUnder(parent: Block, outer: Setting, source: Source): Mention[] {
  let { isFinished } = outer;
  return parent.children.flatMap((block) => {
    if (block.kind === "code" || block.kind === "verbatim") return [];
    const heads = block.kind === "section" || isCaption(block);
    const name = heads ? sectionNamed(block.text) : undefined;
    if (block.kind === "section" && (name === "blockers" || name === "notes")) return [];
    if (block.kind === "section") ({ isFinished } = outer);
    else if (block.kind === "line" && heads) isFinished = name === "done";

    const prefix = LOG_PREFIX.exec(block.text)?.[0] ?? "";
    const when =
      outer.when + prefix.replaceAll(/\D*(\d*)/g, (_, digits: string) => digits && digits.padStart(6));
    const inner = {
      section: block.kind === "section" && prefix === "" ? block : outer.section,
      when,
      isFinished: name === "done" || (isFinished && prefix === block.text),
    };
    const mentions = mentionsUnder(block, inner, source);
    const isAhead = block.kind === "section" && AHEAD.test(block.text);
    return [
      mentionOf(block, { section: outer.section, when, isFinished }, source),
      ...(isAhead ? mentions.filter(({ head }) => head.signs[0]?.kind === "box") : mentions),
    ];
  });
}

function mentionOf(block: Block, { section, when, isFinished }: Setting, source: Source): Mention {
  const text = block.text.replace(LOG_PREFIX, "");
  const head = headOfMention(block, text, source);
  const mention = { block, head, section, when };
  if (head.signs.length > 0 || UNFINISHED.test(text)) return mention;
  if (isFinished || FINISHED.test(text)) return { ...mention, tells: "finished" };
  return block.kind === "section" && reportsFinish(block, source) ? { ...mention, tells: "report" } : mention;
}

/** `text` is the block's, less a log's prefix, before which there may be a badge. */
function headOfMention(block: Block, text: string, source: Source): Head {
  const head = headOf({ ...block, text: text.replace(FINISHED, "") }, source, true);
  const { signs } = head.signs.length === 0 && text !== block.text ? headOf(block, source, false) : head;
  const outcomes = signs[0]?.kind === "box" ? [] : outcomesOf(block, source);
  return Object.assign(head, subjectOf(block, head), { signs: [...signs, ...outcomes] });
}

/** A row may leave it to its column to say "Phase", and a log's heading to a line such as `Task: T-3`. */
function subjectOf(entry: Block, head: Head): Partial<Head> {
  const numbered = entry.columns && `${entry.columns[0]} ${head.id}`;
  if (numbered && isPhaseName(numbered)) return { id: undefined, title: `${numbered}: ${head.title}` };
  if (entry.kind !== "section" || isCode(head.id) || ordinalOf(head.title) !== undefined) return {};
  const [named, another] = ownFieldsOf(entry).filter(({ field }) => field === "title" || field === "id");
  if (!named || another) return {};
  const { id = leadingId(named.value), title } = nameOf(named.value);
  return { id, title: title === id ? "" : title };
}

function outcomesOf(entry: Block, source: Source): Sign[] {
  if (entry.children.length === 0) return [];
  const statuses = ownStatusesOf(entry, source);
  if (statuses.length > 0) return statuses;
  return entry.children.flatMap((block) => {
    const label = RESULT.exec(block.text)?.[0] ?? "";
    const value = block.text.slice(label.length);
    return label && isStatusAlone(value)
      ? [signOfValue(value, offsetOfText(block, source) + label.length)]
      : [];
  });
}

/** An entry tells of finished work by its commit, its date of finishing, what was implemented, or its ticks. */
function reportsFinish(entry: Block, source: Source): boolean {
  const boxes = boxesIn(entry, source);
  if (boxes.length > 0) return boxes.every(({ status }) => status === "done");
  if (entry.children.some(({ text }) => UNFINISHED.test(text.slice(0, 40)))) return false;
  return hasFinishingDate(entry) || entry.children.some(({ text }) => COMMIT.test(text) || REPORT.test(text));
}
