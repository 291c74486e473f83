import { canonical, stemOf } from "../ids.ts";
import { type Field, GROUP, NOT_A_TASK, sectionNamed } from "../labels.ts";
import type { Problem } from "../plan.ts";
import type { Source } from "../source.ts";
import { type Parts, partsOf } from "./fields.ts";
import { BOX, type Head, headOf, nameOf } from "./head.ts";
import type { Block } from "./outline.ts";

/**
 * Why a block may be a task, from the strongest reason down: it has a task's id, it is a user story, it has a
 * checkbox, it has a task's fields, it is listed under Tasks, or it is a numbered phase.
 */
const EVIDENCE = ["id", "story", "box", "fields", "listed", "phase"] as const;
type Evidence = (typeof EVIDENCE)[number];

export interface Candidate {
  block: Block;
  head: Head;
  parts: Parts;
  evidence: Evidence;
  place: Place;
  /** Lines elsewhere that list the same task, as a summary checklist does. */
  echoes: Candidate[];
}

interface Place {
  parent: Block;
  /** What the nearest heading that says so holds: tasks, or an aside such as open questions. */
  within?: "tasks" | "aside" | undefined;
}

/** Picks the blocks that are tasks: those with the best evidence that the document offers. */
export function findTasks(root: Block, source: Source): { tasks: Candidate[]; problems: Problem[] } {
  const candidates = withEchoesFolded(candidatesIn(root.children, { parent: root }, source));
  const chosen = choose(candidates);
  const tasks = candidates.filter((candidate) => chosen.has(candidate));
  const passedOver = candidates.filter(
    (candidate) => !chosen.has(candidate) && mayBeMissed(candidate, tasks[0]),
  );
  return { tasks, problems: doubtsAbout(tasks, passedOver) };
}

function candidatesIn(blocks: Block[], place: Place, source: Source): Candidate[] {
  return blocks.flatMap((block) =>
    block.kind === "section" || block.kind === "item" || block.kind === "row"
      ? consider(block, place, source)
      : [],
  );
}

function consider(block: Block, place: Place, source: Source): Candidate[] {
  const parts = partsOf(block);
  const head = headOf(block, source);
  const labelledId = parts.fields.find(({ field }) => field === "id");
  if (labelledId?.block.start === block.start) Object.assign(head, { title: "" }, nameOf(labelledId.value));
  else if (labelledId) head.id = nameOf(labelledId.value).id;
  if (labelledId) head.id ??= /[\p{L}\p{N}][\p{L}\p{N}_.-]*/u.exec(labelledId.value)?.[0];
  const evidence = evidenceFor(block, head, parts, place);
  const self: Candidate[] = evidence ? [{ block, head, parts, evidence, place, echoes: [] }] : [];
  if (block.children.length === 0) return self;

  const within =
    block.kind === "section" && evidence !== "id" ? (holds(block) ?? place.within) : place.within;
  const blocks =
    block.kind === "section" && evidence === undefined ? outsideCriteria(block, parts) : parts.prose;
  const inner = candidatesIn(blocks, { parent: block, within }, source);
  return self[0] && !isGroup(self[0], inner) ? self : inner;
}

function holds(section: Block): Place["within"] {
  const name = sectionNamed(section.text);
  if (name === "tasks" || GROUP.test(section.text)) return "tasks";
  return section.level !== 1 && (name === "aside" || name === "notes" || name === "request")
    ? "aside"
    : undefined;
}

/** A heading such as Verification may hold tasks, while the boxes under a criteria label never are. */
function outsideCriteria(section: Block, { fields }: Parts): Block[] {
  const criteria = new Set(fields.flatMap(({ field, body }) => (field === "criteria" ? body : [])));
  return section.children.filter((child) => !criteria.has(child));
}

function evidenceFor(block: Block, head: Head, { fields }: Parts, place: Place): Evidence | undefined {
  const has = (...names: Field[]): boolean => fields.some(({ field }) => names.includes(field));
  const stem = stemOf(head.id ?? "");
  const hasTaskId = head.id !== undefined && !NOT_A_TASK.test(stem) && !GROUP.test(head.id);
  const isListed = place.within === "tasks" && sectionNamed(place.parent.text) === "tasks";
  if (block.kind === "section") {
    if (isListed && head.id !== undefined && !GROUP.test(head.title) && hasOwnCriteria(fields))
      return storyOrId(stem);
    if (hasTaskId && /\D/.test(stem || (head.id?.[0] ?? "")) && !/^(?:step|feature|步)/.test(stem))
      return storyOrId(stem);
    if (place.within === "aside" || block.level === 1 || sectionNamed(block.text) === "tasks")
      return undefined;
    if (BOX.test(block.text)) return "box";
    if (hasOwnCriteria(fields) || hasOwn(fields, "status", "depends", "id")) return "fields";
    if (GROUP.test(head.title) || /^(?:step|步)/.test(stem)) return "phase";
    return isListed && holds(block) !== "aside" ? "listed" : undefined;
  }
  if (block.kind === "row")
    return head.signs.length > 0 && (hasTaskId || isListed)
      ? "fields"
      : isListed && hasTaskId
        ? "listed"
        : undefined;
  if (fields[0]?.field === "id" && head.id !== undefined) return "id";
  if (BOX.test(block.text)) {
    if (place.within === "aside" && !(hasTaskId && /^(?:t|task)?$/.test(stem))) return undefined;
    return hasTaskId && !/^(?:step|步)/.test(stem) ? "id" : "box";
  }
  if (place.within === "aside" || place.parent.kind === "item") return undefined;
  if (has("criteria", "status", "depends", "verification")) return "fields";
  return isListed || (place.within === "tasks" && head.signs.length > 0) ? "listed" : undefined;
}

function storyOrId(stem: string): Evidence {
  return /^us|story|故事/.test(stem) ? "story" : "id";
}

function hasOwnCriteria(fields: Parts["fields"]): boolean {
  return hasOwn(fields, "criteria");
}

function hasOwn(fields: Parts["fields"], ...names: Field[]): boolean {
  return fields.some(({ field }) => names.includes(field));
}

/** Whether the candidates inside a block are tasks in their own right, and not its steps or criteria. */
function isGroup({ block, head, evidence }: Candidate, inner: Candidate[]): boolean {
  const some = (...kinds: Evidence[]): boolean =>
    inner.some((candidate) => kinds.includes(candidate.evidence));
  // Steps that are numbered 1, 2, 3 under every task do not make it a group, while 1.1 and T001 do.
  if (inner.some((each) => each.evidence === "id" && !/^\d+$/.test(each.head.id ?? ""))) return true;
  if (evidence === "id") return false;
  if (evidence === "story") return inner.some((each) => each.evidence === "story");
  if (block.kind === "item") return evidence !== "box" && evidence !== "fields" && some("box", "id");
  if (
    some("id", "story") ||
    inner.some((each) => each.block.kind === "section" && each.evidence !== "listed")
  )
    return true;
  if (evidence === "box") return false;
  return (evidence !== "fields" || GROUP.test(head.id ?? head.title)) && some("box", "fields", "listed");
}

/** A checklist or table that repeats the ids of the task headings is their status, and no further task. */
function withEchoesFolded(candidates: Candidate[]): Candidate[] {
  const owners = new Map<string, Candidate>();
  const rank = ({ block }: Candidate): number => ["section", "item", "row"].indexOf(block.kind);
  const named = candidates.filter(({ head, evidence }) => head.id !== undefined && evidence !== "phase");
  const echoes = new Set<Candidate>();
  for (const candidate of named.toSorted((a, b) => rank(a) - rank(b))) {
    const id = canonical(candidate.head.id ?? "");
    const owner = owners.get(id);
    if (!owner) owners.set(id, candidate);
    else if (rank(owner) < rank(candidate) && strength(owner) <= strength(candidate) + 1) {
      owner.echoes.push(candidate);
      echoes.add(candidate);
    }
  }
  return candidates.filter((candidate) => !echoes.has(candidate));
}

function strength({ evidence }: Candidate): number {
  return EVIDENCE.indexOf(evidence);
}

function choose(candidates: Candidate[]): Set<Candidate> {
  const having = (evidence: Evidence): Candidate[] => candidates.filter((each) => each.evidence === evidence);
  const best = EVIDENCE.map(having).find((found) => found.length > 0) ?? [];
  const boxes = having("box");
  const isChecklist =
    best.every(({ block }) => block.kind === "item") && best.every((each) => each.evidence === "id");
  const parents = new Set(best.map(({ place }) => place.parent));
  const kinds = new Set(best.map(({ block }) => block.kind));
  return new Set(
    candidates.filter((candidate) => {
      const { block, evidence, place } = candidate;
      if (evidence === best[0]?.evidence) return true;
      if (evidence === "box" && isChecklist) {
        return parents.has(place.parent) || place.within === "tasks" || boxes.length * 2 >= best.length;
      }
      const isSibling = parents.has(place.parent) && kinds.has(block.kind);
      return isSibling && evidence !== "phase" && (evidence !== "listed" || isBareTaskHeading(candidate));
    }),
  );
}

/** Among tasks under a Tasks heading, a heading without an id is one more, unless it names a section. */
function isBareTaskHeading({ block }: Candidate): boolean {
  return block.kind === "section" && sectionNamed(block.text) === undefined;
}

function mayBeMissed({ evidence, head, block }: Candidate, first: Candidate | undefined): boolean {
  if (evidence === "fields") return block.kind === "section" && first?.evidence === "box";
  return evidence === "box" && head.signs[0]?.status === "pending";
}

function doubtsAbout(tasks: Candidate[], passedOver: Candidate[]): Problem[] {
  const doubts: Problem[] = [];
  const [first, missed] = [tasks[0], passedOver[0]];
  if (first && tasks.every(({ evidence }) => evidence === "listed" || evidence === "phase")) {
    const message = `No task here has an id or a checkbox, so "${first.head.title}" and the entries like it were taken as the tasks. If that is wrong, write each task as "- [ ] Title".`;
    doubts.push({ severity: "warning", line: first.block.start + 1, message });
  }
  if (missed) {
    const others = passedOver.length > 1 ? ` (with ${passedOver.length - 1} more like it)` : "";
    const message = `"${missed.head.title}"${others} was not taken as a task, since it is not written like the others. To run it, give it their form and an id.`;
    doubts.push({ severity: "warning", line: missed.block.start + 1, message });
  }
  return doubts;
}
