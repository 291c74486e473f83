import { stemOf } from "../ids.ts";
import { isCode, isGroupName, saysTask } from "../labels.ts";
import type { Problem } from "../plan.ts";
import type { Source } from "../source.ts";
import { type Candidate, candidatesIn } from "./candidates.ts";
import { doubtsAbout } from "./doubts.ts";
import { withEchoesFolded } from "./echoes.ts";
import { EVIDENCE, has } from "./evidence.ts";
import { forgetFalseIds } from "./false-ids.ts";
import { BOX } from "./head.ts";
import { lastResort } from "./last-resort.ts";
import { type Block, descendantsOf } from "./outline.ts";
import { widened } from "./widen.ts";

/** Picks the blocks that are tasks: those with the best evidence that the document offers, and their like. */
export function findTasks(root: Block, source: Source): { tasks: Candidate[]; problems: Problem[] } {
  const all = candidatesIn(root, source);
  const { candidates, background } = withoutBackground(withEchoesFolded(all));
  const isTask = likeness(bestOf(candidates), candidates);
  const others = candidates.filter((candidate) => !isTask(candidate));
  const plain = widened(candidates.filter(isTask), others);
  const tasks = plain.length > 0 ? plain : lastResort(root, source);
  forgetFalseIds(tasks);
  const taken = new Set(tasks.map(({ block }) => block));
  const passedOver = others.filter(({ block }) => !taken.has(block));
  return { tasks, problems: doubtsAbout(root, { tasks, others: passedOver, background }, source) };
}

/** Beside a list that is called the tasks, the stories, features and numbered sections only explain it. */
function withoutBackground(all: Candidate[]): { candidates: Candidate[]; background: Candidate[] } {
  const headings = all.filter(({ block, evidence }) => block.kind === "section" && evidence !== "phase");
  const boxes = all.filter(({ block, evidence }) => BOX.test(block.text) && evidence !== "trial");
  const hasChecklist = boxes.some(({ evidence, within }) => evidence === "box" && within === "tasks");
  const hasLikelier =
    boxes.length > headings.length ||
    all.some(({ evidence, head }) => evidence === "id" && saysTask(head.id));
  const isBackground = (each: Candidate): boolean =>
    isExplanation(each) && (hasChecklist || (hasLikelier && each.evidence === "id"));
  // Headings under one parent stand or fall together.
  const kept = new Set(headings.filter((each) => !isBackground(each)).map(({ parent }) => parent));
  const background = new Set(headings.filter(({ parent }) => !kept.has(parent)));
  return { candidates: all.filter((each) => !background.has(each)), background: [...background] };
}

/** A heading with nothing to tick, that is not itself among the tasks. */
function isExplanation(candidate: Candidate): boolean {
  const { block, head, echoes, evidence, within } = candidate;
  const hasStatus = head.signs.length > 0 || echoes.length > 0 || has(candidate, "status");
  if (hasStatus || (evidence === "id" && (within === "tasks" || saysTask(head.id)))) return false;
  return !descendantsOf(block).some(({ text }) => BOX.test(text));
}

function bestOf(candidates: Candidate[]): Candidate[] {
  const classes = EVIDENCE.map((evidence) => candidates.filter((each) => each.evidence === evidence));
  return classes.find((found) => found[0] && found[0].evidence !== "trial" && !isLoneSection(found)) ?? [];
}

/** One unnumbered section with a status or criteria is about the document, not a task. */
function isLoneSection([first, second]: Candidate[]): boolean {
  if (second || first?.evidence !== "fields" || first.block.kind === "row") return false;
  return first.within !== "tasks" && !isGroupName(first.block.text) && !isCode(first.head.id);
}

function likeness(best: Candidate[], candidates: Candidate[]): (candidate: Candidate) => boolean {
  const [first] = best;
  const parents = new Set(best.map(({ parent }) => parent));
  const kinds = new Set(best.map(({ block }) => block.kind));
  const isChecklist = first?.evidence === "id" && best.every(({ block }) => BOX.test(block.text));
  const mostHaveIds = candidates.filter(({ evidence }) => evidence === "box").length < best.length;
  const isByTopic = first?.evidence === "box" && best.every(({ within }) => within === undefined);
  return (candidate) => {
    const { block, evidence, parent, within } = candidate;
    if (evidence === first?.evidence || (first && continuesSeries(candidate, first))) return true;
    // Among groups of tasks that are only topics, Verification is one more.
    if (evidence === "trial") return isByTopic;
    if (evidence === "box" && isChecklist)
      return parents.has(parent) || within === "tasks" || (!mostHaveIds && !isCode(candidate.head.id));
    if (!first || !parents.has(parent) || !kinds.has(block.kind)) return false;
    // Among boxes, a plain item is a note on them, while `[BLOCKED]` stands in for a box.
    if (block.kind === "item")
      return (
        evidence !== "listed" ||
        !BOX.test(first.block.text) ||
        (block.text.startsWith("[") && candidate.head.signs.length > 0)
      );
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
