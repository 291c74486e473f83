import { canonical, stemOf } from "../ids.ts";
import { isCode, isGroupName, sectionNamed } from "../labels.ts";
import type { Problem } from "../plan.ts";
import type { Source } from "../source.ts";
import { resemble } from "../titles.ts";
import { type Candidate, candidatesIn, EVIDENCE } from "./candidates.ts";
import { doubtsAbout } from "./doubts.ts";
import { BOX } from "./head.ts";
import { kinOfTasks } from "./kin.ts";
import { type Block, descendantsOf } from "./outline.ts";
import { widened } from "./widen.ts";

/** Picks the blocks that are tasks: those with the best evidence that the document offers, and their like. */
export function findTasks(root: Block, source: Source): { tasks: Candidate[]; problems: Problem[] } {
  const candidates = withEchoesFolded(
    candidatesIn(root.children, { parent: root, kin: kinOfTasks(root) }, source),
  );
  const isTask = likeness(bestOf(candidates), candidates);
  const others = candidates.filter((candidate) => !isTask(candidate));
  const tasks = widened(candidates.filter(isTask), others);
  const taken = new Set(tasks);
  forgetFalseIds(tasks);
  return {
    tasks,
    problems: doubtsAbout(
      root,
      tasks,
      others.filter((other) => !taken.has(other)),
    ),
  };
}

/** A checklist or table that repeats the ids of the tasks is their status, and no further task. */
function withEchoesFolded(candidates: Candidate[]): Candidate[] {
  const rank = ({ block }: Candidate): number => ["section", "item", "row"].indexOf(block.kind);
  const named = candidates.filter(({ head, evidence }) => head.id !== undefined && evidence !== "phase");
  const owners = new Map<string, Candidate>();
  const echoes = new Set<Candidate>();
  for (const candidate of named.toSorted((a, b) => strength(a) - strength(b) || rank(a) - rank(b))) {
    const id = canonical(candidate.head.id ?? "");
    const owner = owners.get(id) ?? numberedLike(candidate, owners);
    if (!owner) owners.set(id, candidate);
    else if (
      rank(owner) < rank(candidate) ||
      (rank(owner) === rank(candidate) && isRecap(candidate, owner))
    ) {
      owner.echoes.push(candidate);
      echoes.add(candidate);
    }
  }
  return candidates.filter((candidate) => !echoes.has(candidate));
}

/** A table's row `2` stands for `Task 2` when it has that task's title. */
function numberedLike({ block, head }: Candidate, owners: Map<string, Candidate>): Candidate | undefined {
  const owner = block.kind === "row" ? owners.get(`task${canonical(head.id ?? "")}`) : undefined;
  return owner && resemble(head.title, owner.head.title) ? owner : undefined;
}

function isRecap(candidate: Candidate, owner: Candidate): boolean {
  const isApart = candidate.within === "aside" || sectionNamed(candidate.parent.text) === "done";
  return isApart && candidate.parent !== owner.parent && stemOf(candidate.head.id ?? "") !== "";
}

function strength({ evidence }: Candidate): number {
  return EVIDENCE.indexOf(evidence === "story" ? "id" : evidence);
}

function bestOf(candidates: Candidate[]): Candidate[] {
  const classes = EVIDENCE.map((evidence) => candidates.filter((each) => each.evidence === evidence));
  const [best = [], ...rest] = classes.filter((found) => found.length > 0 && !isLoneSection(found));
  const boxes = rest.find(([first]) => first?.evidence === "box");
  const hasChecklist = boxes?.some(({ within }) => within === "tasks") === true;
  return boxes && hasChecklist && best.every(isBackground) ? boxes : best;
}

/** One unnumbered section with a status or criteria is about the document, not a task. */
function isLoneSection([first, second]: Candidate[]): boolean {
  if (second || first?.evidence !== "fields" || first.block.kind === "row") return false;
  return first.within !== "tasks" && !isGroupName(first.block.text) && !isCode(first.head.id);
}

/** Stories and numbered sections with nothing to tick only explain the checklist that comes with them. */
function isBackground({ block, head, parts, echoes, evidence, within }: Candidate): boolean {
  const hasStatus =
    head.signs.length > 0 || echoes.length > 0 || parts.fields.some(({ field }) => field === "status");
  if (block.kind !== "section" || hasStatus || (evidence === "id" && within === "tasks")) return false;
  return !descendantsOf(block).some(({ text }) => BOX.test(text));
}

function likeness(best: Candidate[], candidates: Candidate[]): (candidate: Candidate) => boolean {
  const [first] = best;
  const parents = new Set(best.map(({ parent }) => parent));
  const kinds = new Set(best.map(({ block }) => block.kind));
  const isChecklist = first?.evidence === "id" && best.every(({ block }) => BOX.test(block.text));
  const mostHaveIds = candidates.filter(({ evidence }) => evidence === "box").length < best.length;
  return (candidate) => {
    const { block, evidence, parent, within } = candidate;
    if (evidence === first?.evidence || (first && continuesSeries(candidate, first))) return true;
    if (evidence === "box" && isChecklist) return parents.has(parent) || within === "tasks" || !mostHaveIds;
    if (!first || !parents.has(parent) || !kinds.has(block.kind)) return false;
    if (block.kind === "item") return evidence !== "listed" || !BOX.test(first.block.text);
    // Among headings, a phase's may only divide the tasks, and one with no fields may be a note on them.
    return isGroupName(first.block.text)
      ? isGroupName(block.text)
      : evidence !== "phase" && evidence !== "listed";
  };
}

/** Headings that are numbered alike are tasks alike, though only some have a task's fields. */
function continuesSeries({ block, head, evidence }: Candidate, model: Candidate): boolean {
  if (evidence !== "listed" || block.kind !== "section" || block.level !== model.block.level) return false;
  return head.id !== undefined && model.head.id !== undefined && stemOf(head.id) === stemOf(model.head.id);
}

/** Numbers that start again from 1 in each phase are no ids, and nor is a tag such as `P1` that many tasks share. */
function forgetFalseIds(tasks: Candidate[]): void {
  const ones = tasks.filter(({ head }) => /^(?:task|step|story|任务|任務)?1$/.test(canonical(head.id ?? "")));
  const restarts = new Set(ones.map(({ parent }) => parent)).size > 1;
  const tags = tasks.flatMap(({ head }) => head.id?.match(/^(?!t\d|us\d)[a-z]+\d[a-z]?$/i) ?? []);
  const isShared = new Set(tags).size < tags.length;
  const shared = new Set(isShared ? tags : []);
  for (const { head } of tasks) if (restarts || shared.has(head.id ?? "")) head.id = undefined;
}
