import { stemOf } from "../ids.ts";
import {
  type Field,
  isCode,
  isGroupName,
  isPhaseName,
  isPlaceholder,
  isTaskId,
  saysTask,
  sectionNamed,
} from "../labels.ts";
import { isStatusAlone } from "./badge.ts";
import { isCaption } from "./blocks.ts";
import type { Parts } from "./fields.ts";
import { BOX, type Head } from "./head.ts";
import type { Block } from "./outline.ts";
import { holds, isListed, type Place } from "./place.ts";

/** Why a block may be a task, from the strongest reason down. */
export const EVIDENCE = [
  "id", // It has a task's id.
  "story", // It is a user story.
  "box", // It has a checkbox.
  "fields", // It has a task's fields.
  "listed", // It is listed under Tasks.
  "phase", // It is a numbered phase or step.
  "named", // A table names it as a story.
  "trial", // It is a box under a heading such as Verification.
  "shape", // The document has nothing more like a task.
] as const;
export type Evidence = (typeof EVIDENCE)[number];

/** A block, with all that is known of it before it is judged. */
export interface Subject extends Place {
  block: Block;
  head: Head;
  parts: Parts;
  /** It stands as plain tasks do, whatever its own id. */
  isKin?: boolean;
  /** One of the numbered headings beside it has a status, so they are all things to be done. */
  isAmongMarked?: boolean;
}

const STORY = /^us|story|故事/;
const STEP = /^(?:step|步)/;
export const NUMBERED_WORD = /^\p{L}+ \d+[:：. ]/u;

export function evidenceFor(subject: Subject): Evidence | undefined {
  if (subject.block.kind === "section") return evidenceForHeading(subject);
  return subject.block.kind === "row" ? evidenceForRow(subject) : evidenceForItem(subject);
}

function evidenceForHeading(subject: Subject): Evidence | undefined {
  const { block, head, within, parent } = subject;
  const stem = stemOf(head.id ?? "");
  const isNamed = isCode(head.id) && (hasTaskId(subject) || isListed(subject));
  if (isNamed || (isListed(subject) && head.id !== undefined && has(subject, "criteria"))) {
    return STORY.test(stem) ? "story" : "id";
  }
  if (within === "aside" || block.level === 1 || sectionNamed(block.text) !== undefined) return undefined;
  if (head.signs[0]?.kind === "box") return "box";
  if (isGroupName(block.text)) {
    if (has(subject, "criteria", "status")) return "fields";
    return isPhaseName(block.text) ? "phase" : undefined;
  }
  if (isTaskId(head.id) && has(subject, "criteria", "status")) return "story";
  if (has(subject, "criteria", "status", "id") || hasForeignCriteria(block)) return "fields";
  if (subject.isKin || (isCode(head.id) && has(subject, "depends", "verification"))) return "fields";
  if (isListed(subject) || (within === "tasks" && isTaskId(head.id) && isGroupName(parent.text)))
    return "listed";
  return STEP.test(stem) || (head.id !== undefined && subject.isAmongMarked) ? "phase" : undefined;
}

function evidenceForRow(subject: Subject): Evidence | undefined {
  const { head, within, block } = subject;
  const namesTasks = within === "tasks" || block.columns?.some((column) => sectionNamed(column) === "tasks");
  if (head.signs.length > 0) return hasTaskId(subject) || namesTasks ? "fields" : undefined;
  if (!namesTasks || !hasTaskId(subject)) return undefined;
  return STORY.test(stemOf(head.id ?? "")) ? "named" : "listed";
}

function evidenceForItem(subject: Subject): Evidence | undefined {
  const { head, parts, within, parent } = subject;
  if (parts.fields[0]?.field === "id" && head.id !== undefined) return "id";
  if (head.signs[0]?.kind === "box") return evidenceForBox(subject);
  if (within === "aside" || parent.kind === "item") return undefined;
  if (has(subject, "criteria", "status", "depends", "verification")) return "fields";
  const isMarked = within === "tasks" && head.signs.length > 0;
  return isListed(subject) || isMarked || saysTask(head.id) ? "listed" : undefined;
}

function evidenceForBox({ head: { id, title }, within }: Subject): Evidence | undefined {
  if (within === "aside") return /^(?:t|task)\W?\d|^\d+\.\d/i.test(id ?? "") ? "id" : undefined;
  if (isTaskId(id) && !STEP.test(stemOf(id))) return "id";
  // A legend shows what each box means, and an empty list may hold a box all the same.
  if ((isStatusAlone(title) && title.length < 16) || title.startsWith("= ") || isPlaceholder(title))
    return undefined;
  return within === "trials" ? "trial" : "box";
}

function hasTaskId({ head, isKin = false, within }: Subject): boolean {
  return isTaskId(head.id) || (isKin && within !== "aside");
}

export function has({ parts }: Subject, ...names: Field[]): boolean {
  return parts.fields.some(({ field }) => names.includes(field === "lookalike" ? "status" : field));
}

/** In any language, "Word 3: …" with boxes under a label is a task with its criteria. */
function hasForeignCriteria({ text, children }: Block): boolean {
  const isLabel = (block: Block | undefined): boolean =>
    block?.kind === "line" && isCaption(block) && holds(block.text) !== "tasks";
  return (
    NUMBERED_WORD.test(text) &&
    children.some((child, index) => BOX.test(child.text) && isLabel(children[index - 1]))
  );
}
