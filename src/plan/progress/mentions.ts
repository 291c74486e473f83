import { leadingId, ordinalOf } from "../ids.ts";
import { isCode, isPhaseName, sectionNamed } from "../labels.ts";
import { isStatusAlone } from "../markdown/badge.ts";
import { hasFinishingDate, partsOf, statusesOf } from "../markdown/fields.ts";
import { BOX, boxesIn, type Head, headOf, nameOf, offsetOfText } from "../markdown/head.ts";
import type { Block } from "../markdown/outline.ts";
import { type Sign, signOfValue, statusOf } from "../signs.ts";
import type { Source } from "../source.ts";
import { phraseAt } from "../status-words.ts";

/** A heading, item, row or line of PROGRESS.md that may be about a task. */
export interface Mention {
  block: Block;
  head: Head;
  /** The section that lists it. The dates and iterations of a log divide no list. */
  section: Block;
  /** It has no sign, but its place or its words say that the work is finished. */
  impliesDone: boolean;
}

/** What a log puts before a task's name: `2026-03-04 10:15 - `, `Iteration 3: `. */
const LOG_PREFIX =
  /^(?:[^\w\u4E00-\u9FFF]{0,4}(?:\d{4}-\d\d-\d\d(?:[ T]\d\d:[\d:.]+Z?)?(?: UTC)?|(?:iteration|session|loop|run|round|cycle|迭代) ?#?\d+|第 ?\d+ ?[轮輪次])[\])*]*(?:[ :：,|—–-]+|$))+/i;
const COMMIT = /^\W{0,2}commit\W{0,2}: ?\W{0,3}(?!none|no\b|not\b|n\/a|pending|tbd|wip|skipped)\w/i;
const RESULT = /^\W*(?:result|outcome|[结結]果)[*:： ]+/i;
const REPORT = /^\W*(?:what was (?:implemented|done)\b|implemented\b)/i;
const FINISHED = /^\**(?:completed|finished|implemented|done|已?完成了?)[*:： ]+(?=\D{1,8}\d)/i;
const IDS =
  /^[\W_]{0,4}([a-z]{1,8}[ -]?\d+(?:\.\d+)?(?:(?:,| and| &| ?[-–]| to| through) ?(?:[a-z]{1,8}[ -]?)?\d+(?:\.\d+)?)*)\**(?: (is|are))?[: ]*/i;
const UNFINISHED =
  /\b(?:partial(?:ly)?|in progress|wip|not (?:yet|done|complete|started)|part \d|reverted)\b|未完成|部分/i;

export function mentionsIn(parent: Block, source: Source, section = parent, isFinished = false): Mention[] {
  let isUnderDone = isFinished;
  return parent.children.flatMap((block) => {
    if (block.kind === "code" || block.kind === "verbatim") return [];
    const name = sectionNamed(block.text);
    const isCaption = /^[^:：]*[:：]\**$|^\*\*[^*]*\*\*$/.test(block.text);
    if (block.kind === "section" && (name === "blockers" || name === "notes")) return [];
    if (block.kind === "line" && isCaption) isUnderDone = name === "done";

    const mention = mentionOf(block, source, section, block.kind === "section" ? isFinished : isUnderDone);
    const isDate = block.text.replace(LOG_PREFIX, "") === "";
    const isList = block.kind === "section" && !LOG_PREFIX.test(block.text);
    const holdsDone = name === "done" && (block.kind === "section" || isCaption);
    return [
      mention,
      ...mentionsIn(block, source, isList ? block : section, holdsDone || (isDate && isFinished)),
    ];
  });
}

/** The ids in a line such as "Tasks 1-3 are complete" or "Completed: T1, T2". */
export function listSaidDone({ block, head, impliesDone }: Mention): string | undefined {
  const text = block.text.slice(0, 400).replace(LOG_PREFIX, "").replace(BOX, "").replace(FINISHED, "");
  const [whole, list, verb] = IDS.exec(text) ?? [];
  if (whole === undefined || (!verb && !/\d[^\d.]+\d/.test(list ?? ""))) return undefined;
  const rest = text.slice(whole.length);
  const isTicked = impliesDone || statusOf(head.signs) === "done";
  if (isTicked && /^(?:$|[.:(—])/.test(rest)) return list;
  return isStatusAlone(rest) && phraseAt(rest).status === "done" ? list : undefined;
}

function mentionOf(block: Block, source: Source, section: Block, isUnderDone: boolean): Mention {
  const text = block.text.replace(LOG_PREFIX, "");
  const claimed = text.replace(FINISHED, "");
  const head = headOf({ ...block, text: claimed }, source, true);
  if (head.signs.length === 0 && text !== block.text) head.signs = headOf(block, source, false).signs;
  if (block.kind === "row" && isPhaseName(`${block.columns?.[0]} ${head.id}`))
    Object.assign(head, { id: undefined, title: `${block.columns?.[0]} ${head.id}: ${head.title}` });
  if (block.kind === "section") Object.assign(head, subjectOf(block, head));
  if (head.signs[0]?.kind !== "box") head.signs.push(...outcomesOf(block, source));
  const isReported = block.kind === "section" && reportsFinish(block, source);
  const impliesDone = (isUnderDone || claimed !== text || isReported) && !UNFINISHED.test(text);
  return { block, head, section, impliesDone: impliesDone && head.signs.length === 0 };
}

/** A log's heading may leave it to a line such as `Task: T-3` to say what it is about. */
function subjectOf(entry: Block, head: Head): Partial<Head> {
  if (isCode(head.id) || ordinalOf(head.title) !== undefined) return {};
  const [named, another] = ownFieldsOf(entry).filter(({ field }) => field === "title" || field === "id");
  if (!named || another) return {};
  const { id = leadingId(named.value), title } = nameOf(named.value);
  return { id, title: title === id ? "" : title };
}

function ownFieldsOf(entry: Block): ReturnType<typeof partsOf>["fields"] {
  const own = new Set(entry.children);
  return partsOf(entry).fields.filter(({ block }) => own.has(block));
}

function outcomesOf(entry: Block, source: Source): Sign[] {
  if (entry.children.length === 0) return [];
  const statuses = statusesOf({ fields: ownFieldsOf(entry), prose: [] }, source);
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
  if (
    entry.children.some(
      ({ text }) => UNFINISHED.test(text) || phraseAt(text).word.toLowerCase() === "blocked",
    )
  )
    return false;
  return hasFinishingDate(entry) || entry.children.some(({ text }) => COMMIT.test(text) || REPORT.test(text));
}
