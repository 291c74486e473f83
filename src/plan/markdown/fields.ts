import { leadingId } from "../ids.ts";
import { type Field, fieldNamed, isTaskId } from "../labels.ts";
import { remembered } from "../remembered.ts";
import { type Sign, signOfValue, unanimous } from "../signs.ts";
import type { Source } from "../source.ts";
import { isStatusAlone } from "./badge.ts";
import { isCaption } from "./blocks.ts";
import { BOX, offsetOfText } from "./head.ts";
import { announces, describingIn, RECORD } from "./lookalikes.ts";
import type { Block } from "./outline.ts";

/** A labelled part of a task, written as `**Label**: value`, as an item, or as a subheading. */
export interface Labelled {
  /** A `lookalike` has the form of a status, and may well be about something else. It stays in the prose. */
  field: Field | "lookalike";
  value: string;
  /** The block that holds the label, and where in its text the value starts. */
  block: Block;
  column: number;
  /** The lists and code that belong to it. */
  body: Block[];
}

/** A task's blocks, sorted into its fields and the rest. */
export interface Parts {
  fields: Labelled[];
  prose: Block[];
}

const LABEL =
  /^(?:[^\w\s*[]{1,3} )?(?:(\*\*|__|[*_])([^*_:：]{1,50})(?:[:：]\s?\1|\1(?: ?\([^)]{0,40}\))? ?[:：]|\1$)|([\p{L} ]{2,30})[:：])\s*/u;

export const BEFORE_LABEL = /(?<= )(?=\*\*[^*:：]{1,30}(?:\*\*[:：]|[:：]\*\*))|(?<= [|·] )(?=\w+: )/;
/** A status further on in a line follows a separator or a short field. Otherwise it is part of a sentence. */
const ENDS_FIELD = /(?:[|·•,;.)\]—–-]|[:：]\** \S+) $/;
/** Each field is looked for in its line, so their number has a bound. */
const MOST_IN_LINE = 30;
const DONE = /^\W*(?:done|complete)(?! when)(?!ion)/i;
const STATUS_LINE = /^(?:[*_]{0,2}status: (?=[^*_\s][^|]*$)|\*\*(?=[^*]+\*\*$)|(?=[^ -~]\uFE0F? ))/i;
export const FINISHING_DATE =
  /^(?!\[ \])\W*(?:(?:date )?(?:completed|finished)(?: on| at| date)?|完成(?:时间|日期)|完了日)[*:： ]+\d{4}\D\d/i;

/** A heading's fields include those under its subheadings, so each block is asked for once a level. */
const sortedBlocks = new WeakMap<Block, Parts>();

export function partsOf(block: Block): Parts {
  const parts = sortedBlocks.get(block) ?? sortBlock(block);
  if (block.kind === "section") sortedBlocks.set(block, parts);
  return parts;
}

function sortBlock(block: Block): Parts {
  if (block.kind === "row") return { fields: fieldsOfRow(block), prose: [] };
  const parts: Parts = { fields: block.kind === "item" ? openingFieldsOf(block) : [], prose: [] };
  const describing = remembered(() => describingIn(block));
  const lastPart = remembered(() =>
    block.children.findLast(({ text }) => !RECORD.test(text) && !fieldNamed(text)),
  );
  let open: Labelled | undefined;
  let isUnderCaption = false;
  for (const child of block.children) {
    if (child.kind !== "item") isUnderCaption = child.kind === "line" && isCaption(child);
    // Under "Response:", the item "Status: success" is plainly about the response.
    const found = isUnderCaption && child.kind === "item" && /^stat/i.test(child.text) ? [] : labelsOf(child);
    const opensAnotherTask = child.kind === "item" && found[0]?.field === "id" && child.children.length > 0;
    const holder = open && !opensAnotherTask && belongs(child, open) ? open : undefined;
    const isDescribing = ({ value, body }: Labelled): boolean =>
      holder?.field === "criteria" || describing().has(child) || (value === "" && body[1]?.kind === "item");
    const labels = opensAnotherTask ? [] : found.map((label) => doubted(label, isDescribing));
    parts.fields.push(...labels);
    if (labels.some(({ field }) => field !== "lookalike"))
      open = child.kind === "line" ? labels.at(-1) : undefined;
    else if (holder) holder.body.push(child);
    else {
      open = undefined;
      if (child.kind === "section" && !labels[0])
        for (const field of fieldsUnder(child, lastPart())) parts.fields.push(field);
      parts.prose.push(child);
    }
  }
  return parts;
}

function doubted(label: Labelled, isInDoubt: (label: Labelled) => boolean): Labelled {
  return label.field === "status" && isInDoubt(label) ? { ...label, field: "lookalike" } : label;
}

/** A subheading's fields are the task's too. Its status may be a step's, a sample's, or that of an early part. */
function fieldsUnder(heading: Block, last = heading): Labelled[] {
  const { fields } = partsOf(heading);
  if (leadingId(heading.text) !== undefined) return fields.filter((label) => !mayBeStatus(label));
  const isInDoubt = ({ block }: Labelled): boolean => {
    const isBold = block.kind === "line" && block.text.startsWith("*");
    return !isBold || announces(heading) || !partsOf(last).fields.some(mayBeStatus);
  };
  return RECORD.test(heading.text) ? fields : fields.map((label) => doubted(label, isInDoubt));
}

function mayBeStatus({ field }: Labelled): boolean {
  return field === "status" || field === "lookalike";
}

export function labelsOf(block: Block): Labelled[] {
  if (block.kind === "code" || block.kind === "verbatim" || BOX.test(block.text)) return [];
  const status = statusLineOf(block);
  if (status) return [status];
  if (block.kind !== "section") return LABEL.test(block.text) ? labelsInLine(block) : [];
  const field = fieldNamed(block.text);
  const isPart = field !== undefined && field !== "title" && field !== "model" && !DONE.test(block.text);
  return isPart ? [{ field, value: "", block, column: 0, body: [...block.children] }] : [];
}

/** A status that is no `Label: value` line: `**Status: done**`, `✅ Done`, or a row of a table of fields. */
function statusLineOf(block: Block): Labelled | undefined {
  const [label = "", cell] = block.cells ?? [];
  if (cell !== undefined) {
    const isStatus = block.cells?.length === 2 && fieldNamed(label) === "status";
    return isStatus ? { field: "status", value: cell, block, column: 0, body: [] } : undefined;
  }
  const lead = STATUS_LINE.exec(block.text)?.[0];
  if (lead === undefined || (block.kind !== "line" && !/status/i.test(lead))) return undefined;
  const value = block.text.slice(lead.length);
  const isStatus = /status/i.test(lead) || (isStatusAlone(value) && !LABEL.test(block.text));
  return isStatus ? { field: "status", value, block, column: lead.length, body: [] } : undefined;
}

/** A task's subheadings may have a status each, so it is done only when all say so. */
export function statusesOf(fields: Labelled[], source: Source): Sign[] {
  const hints = signsOf(fields, "lookalike", source).filter(({ status }) => status !== "done");
  return [
    ...unanimous(signsOf(fields, "status", source)),
    ...hints.map(({ from }): Sign => ({ kind: "hint", status: "pending", from, to: from })),
  ];
}

export function signsOf(fields: Labelled[], kind: Labelled["field"], source: Source): Sign[] {
  return fields
    .filter(({ field }) => field === kind)
    .flatMap(({ block, value, column, body: [below] }) => {
      const start = offsetOfText(block.kind === "row" ? { ...block, text: value } : block, source);
      if (value !== "") return [signOfValue(value, start + column)];
      const hasWords = below && below.kind !== "row" && below.kind !== "code";
      return hasWords ? [signOfValue(below.text, offsetOfText(below, source))] : [];
    });
}

/** Those of the block itself, and not of its subheadings. */
export function ownFieldsOf(block: Block): Labelled[] {
  const own = new Set(block.children);
  return partsOf(block).fields.filter((field) => own.has(field.block));
}

export function ownStatusesOf(block: Block, source: Source): Sign[] {
  return statusesOf(ownFieldsOf(block), source);
}

/** Whether a block says when it was finished: `Completed: 2026-01-10`. */
export function hasFinishingDate(block: Block): boolean {
  const dated = block.children.filter(({ text }) => FINISHING_DATE.test(text));
  const describing = dated[0] && describingIn(block);
  return dated.some((line) => !describing?.has(line));
}

/** A line less its label, whatever the language. */
export function withoutLabel(text: string): string {
  return text.startsWith("**") ? text.replace(LABEL, "") : text;
}

/** Several fields may share a line: `**Status**: done | **Depends on**: T1`. */
function labelsInLine(block: Block, opensWithTitle = false): Labelled[] {
  let end = 0;
  return block.text.split(BEFORE_LABEL, MOST_IN_LINE).flatMap((piece) => {
    const start = end;
    end += piece.length;
    const label = LABEL.exec(piece);
    const field = label && fieldNamed(label[2] ?? label[3] ?? "");
    if (!field || (opensWithTitle && start === 0 && field !== "id")) return [];
    const value = piece
      .slice(label[0].length)
      .trimEnd()
      .replace(/ [|·•]$/, "");
    // "Done: what was done" is a remark and not a status.
    if (field === "status" && DONE.test(piece) && !/^(?:true|false|yes|no)$/i.test(value)) return [];
    const labelled = { field, value, block, column: start + label[0].length, body: [...block.children] };
    return [doubted(labelled, () => start > 0 && !ENDS_FIELD.test(block.text.slice(0, start).slice(-60)))];
  });
}

/** The fields in an item's first line: its id under a label in any language, or those that follow its title. */
function openingFieldsOf(item: Block): Labelled[] {
  if (!/[:：]/.test(item.text)) return [];
  const line: Block = { kind: "line", text: item.text, start: item.start, end: item.start + 1, children: [] };
  const hasBody = item.children.length > 0;
  const labels = labelsInLine(line, true);
  const value = withoutLabel(line.text);
  const isId =
    hasBody && value !== line.text && !labelsOf(line)[0] && /^[A-Z]+-?\d+$/.test(value) && isTaskId(value);
  return isId
    ? [{ field: "id", value, block: line, column: line.text.length - value.length, body: [] }]
    : labels;
}

function belongs(block: Block, { field, value, body, block: label }: Labelled): boolean {
  const isList = field === "criteria" || field === "verification";
  if (block.kind === "item") return isList || (field === "depends" && value === "");
  if (block.kind === "code") return isList;
  if (block.kind !== "line" || LABEL.test(block.text)) return false;
  if (value === "" && body.length === 0) return true;
  return field === "verification" || (field === "criteria" && block.start === (body.at(-1) ?? label).end);
}

function fieldsOfRow(row: Block): Labelled[] {
  return (row.columns ?? []).flatMap((column, index) => {
    const field = fieldNamed(column);
    if (field === undefined || field === "id" || field === "title" || field === "status") return [];
    return [{ field, value: row.cells?.[index] ?? "", block: row, column: 0, body: [] }];
  });
}
