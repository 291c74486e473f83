import { isPartOf, leadingId, stemOf } from "../ids.ts";
import {
  type Field,
  isCode,
  isGroupName,
  isPhaseName,
  isPriorityName,
  isTaskId,
  isTrialName,
  saysTask,
  sectionNamed,
} from "../labels.ts";
import { requireWithin } from "../limits.ts";
import { statusOf } from "../signs.ts";
import type { Source } from "../source.ts";
import { isStatusAlone } from "./badge.ts";
import { type Parts, partsOf, statusesOf } from "./fields.ts";
import { BOX, type Head, headOf, nameOf } from "./head.ts";
import type { Block } from "./outline.ts";

/**
 * Why a block may be a task, from the strongest reason down: it has a task's id, it is a story, it has a checkbox,
 * it has a task's fields, it is listed under Tasks, it is a numbered phase, a table names it as a story,
 * it is a box under a heading such as Verification, or the document has nothing more like a task.
 */
export const EVIDENCE = [
  "id",
  "story",
  "box",
  "fields",
  "listed",
  "phase",
  "named",
  "trial",
  "shape",
] as const;
export type Evidence = (typeof EVIDENCE)[number];

export interface Candidate extends Subject {
  evidence: Evidence;
  /** Lines elsewhere that list the same task, as a summary checklist does. */
  echoes: Candidate[];
  /** The outermost candidate that gave way to this one and its fellows. */
  group?: Candidate;
}

interface Subject extends Place {
  block: Block;
  head: Head;
  parts: Parts;
}

interface Place {
  parent: Block;
  /** Blocks that are tasks by the company that they keep. */
  kin: Set<Block>;
  /** What the nearest heading that says so holds: tasks, ways to try them out, or an aside such as open questions. */
  within?: "tasks" | "trials" | "aside" | undefined;
  /** One of the numbered headings here has a status, so they are all things to be done. */
  hasMarkedHeading?: boolean;
  /** It is under a heading such as Completed, or a phase that is marked as done. */
  isFinished?: boolean | undefined;
  /** The parent is a heading such as Tasks, or a priority that divides one. */
  inTaskList?: boolean | undefined;
}

const STORY = /^us|story|故事/;
const STEP = /^(?:step|步)/;
const PLACEHOLDER = /^[_(*]*(?:none|nothing|n\/a|tbd)(?: yet)?[_)*.]*$/i;
const NUMBERED_WORD = /^\p{L}+ \d+[:：. ]/u;

export function isGuess({ evidence }: Candidate): boolean {
  return EVIDENCE.indexOf(evidence) > EVIDENCE.indexOf("fields");
}

/** Every block that may be a task, in file order. None lies inside another. */
export function candidatesIn(blocks: Block[], place: Place, source: Source): Candidate[] {
  const found: Candidate[] = [];
  const hasMarkedHeading = blocks.some((block) => isMarkedHeading(block, source));
  let { within } = place;
  for (const [index, block] of blocks.entries()) {
    // A line such as `**Open questions:**` heads what follows it, as a heading would.
    if (block.kind === "line" && isCaption(block)) within = holds(block.text) ?? place.within;
    if (block.kind === "section") found.push(...consider(block, { ...place, hasMarkedHeading }, source));
    else if (block.kind === "item" || block.kind === "row") {
      const some = consider(block, { ...place, within }, source);
      found.push(...some.filter((candidate) => !headsNextItem(candidate, blocks[index + 1])));
    }
    // Not every candidate is a task, but twice the limit is past doubt, and stopping here keeps the refusal quick.
    requireWithin("tasks", found.length / 2, source.label);
  }
  return found;
}

export function subjectOf(block: Block, place: Place, source: Source): Subject {
  const parts = partsOf(block);
  return { block, head: withLabelledId(headOf(block, source), block, parts), parts, ...place };
}

function consider(block: Block, place: Place, source: Source): Candidate[] {
  const subject = subjectOf(block, place, source);
  const evidence = evidenceFor(subject);
  const self = evidence && { evidence, echoes: [], ...subject };
  const rest = block.kind === "section" && !evidence ? outsideCriteria(subject) : subject.parts.prose;
  const inner = rest.length > 0 ? candidatesIn(rest, placeUnder(subject, evidence, source), source) : [];
  if (!self) return inner;
  if (!isGroup(self, inner)) return [self];
  for (const each of inner) each.group = self;
  return inner;
}

function placeUnder(subject: Subject, evidence: Evidence | undefined, source: Source): Place {
  const { block, head, kin, parts } = subject;
  const isHeading = block.kind === "section" && block.level !== 1 && evidence !== "id";
  // A phase under Success Criteria only divides the criteria.
  const dividesAside = subject.within === "aside" && isGroupName(block.text);
  const name = sectionNamed(block.text);
  const ownFields = { ...parts, fields: parts.fields.filter((field) => block.children[0] === field.block) };
  const signs = isPhaseName(block.text) ? [...head.signs, ...statusesOf(ownFields, source)] : [];
  return {
    parent: block,
    kin,
    within: (isHeading && !dividesAside ? holds(block.text) : undefined) ?? subject.within,
    inTaskList: name === "tasks" || (subject.inTaskList && isPriorityName(block.text)),
    isFinished: signs[0]
      ? statusOf(signs) === "done"
      : name
        ? name === "done"
        : isGroupName(block.text) && subject.isFinished,
  };
}

function withLabelledId(head: Head, block: Block, { fields }: Parts): Head {
  const label = fields.find(({ field }) => field === "id");
  if (!label) return head;
  const named = nameOf(label.value);
  const id = named.id ?? /[\p{L}\p{N}][\p{L}\p{N}_.-]*/u.exec(label.value)?.[0];
  return label.block.start === block.start
    ? { ...head, id, title: named.id ? named.title : "" }
    : { ...head, id };
}

function isMarkedHeading(block: Block, source: Source): boolean {
  if (block.kind !== "section" || !/^[^a-z]*\d/i.test(block.text)) return false;
  return headOf(block, source).signs.length > 0;
}

function isCaption({ text }: Block): boolean {
  return text.length < 80 && /[:：]\**$|^\*\*.*\*\*$/.test(text);
}

function holds(heading: string): Place["within"] {
  const name = sectionNamed(heading);
  if (name === "tasks" || isGroupName(heading)) return "tasks";
  if (isTrialName(heading)) return "trials";
  return name === "aside" || name === "notes" || name === "request" ? "aside" : undefined;
}

/** A heading such as Verification may hold tasks, while the boxes under a criteria label never are. */
function outsideCriteria({ block, parts }: Subject): Block[] {
  const criteria = new Set(parts.fields.flatMap(({ field, body }) => (field === "criteria" ? body : [])));
  return block.children.filter((child) => !criteria.has(child));
}

function evidenceFor(subject: Subject): Evidence | undefined {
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
  if (subject.kin.has(block) || (isCode(head.id) && has(subject, "depends", "verification"))) return "fields";
  if (isListed(subject) || (within === "tasks" && isTaskId(head.id) && isGroupName(parent.text)))
    return "listed";
  return STEP.test(stem) || (head.id !== undefined && subject.hasMarkedHeading) ? "phase" : undefined;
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
  if ((isStatusAlone(title) && title.length < 16) || PLACEHOLDER.test(title)) return undefined;
  return within === "trials" ? "trial" : "box";
}

function hasTaskId({ head, block, kin, within }: Subject): boolean {
  return isTaskId(head.id) || (kin.has(block) && within !== "aside");
}

function has({ parts }: Subject, ...names: Field[]): boolean {
  return parts.fields.some(({ field }) => names.includes(field));
}

function isListed({ within, inTaskList = false }: Subject): boolean {
  return within === "tasks" && inTaskList;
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

/** A bare `2.` right above `2.1` is its group, even where the list is not indented. */
function headsNextItem({ block, head }: Candidate, next: Block | undefined): boolean {
  if (head.id === undefined || block.kind !== "item" || block.children.length > 0) return false;
  return leadingId(next?.text.replace(BOX, "").replace(/^\*+/, "") ?? "")?.startsWith(`${head.id}.`) === true;
}

/** Steps numbered 1, 2, 3 do not make a task a group, and nor do numbers of other things, while T001 and its own 1.1 do. */
function hasNumberedParts({ evidence, head, block }: Candidate, inner: Candidate[]): boolean {
  const ids = inner.flatMap((each) =>
    each.evidence === "id" ? (each.head.id?.match(/^(?!\d+$).+/) ?? []) : [],
  );
  const isForeign = (id: string): boolean => /^\d/.test(id) && !isPartOf(id, head.id ?? "");
  return ids.length > 0 && !(evidence === "id" && block.kind === "section" && ids.some(isForeign));
}

/** Whether the candidates inside a block are tasks in their own right, and not its steps or criteria. */
function isGroup(self: Candidate, inner: Candidate[]): boolean {
  const { block, head, evidence } = self;
  const some = (...kinds: Evidence[]): boolean => inner.some((each) => kinds.includes(each.evidence));
  if (hasNumberedParts(self, inner)) return true;
  if (evidence === "id") return false;
  if (evidence === "story") return some("story");
  if (block.kind === "item") return (evidence === "listed" || isPhaseName(head.title)) && some("box", "id");
  if (
    some("id", "story") ||
    inner.some((each) => each.block.kind === "section" && each.evidence !== "listed")
  ) {
    return true;
  }
  if (evidence === "box") return false;
  const isOneTask = !isGroupName(block.text) && (isListed(self) || NUMBERED_WORD.test(head.title));
  if (evidence === "fields" && isOneTask) return false;
  return some("box", "fields") || inner.some((each) => each.block.kind !== "item" || saysTask(each.head.id));
}
