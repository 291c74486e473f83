import { isPartOf, leadingId } from "../ids.ts";
import { isCode, isGroupName, isPhaseName, saysTask } from "../labels.ts";
import type { Candidate } from "./candidates.ts";
import { type Evidence, NUMBERED_WORD } from "./evidence.ts";
import { BOX, nameOf } from "./head.ts";
import type { Block } from "./outline.ts";
import { isListed } from "./place.ts";

/** Whether the candidates inside a block are tasks in their own right, and not its steps or criteria. */
export function isGroup(self: Candidate, inner: Candidate[]): boolean {
  const { block, head, evidence } = self;
  const some = (...kinds: Evidence[]): boolean => inner.some((each) => kinds.includes(each.evidence));
  if (hasNumberedParts(self, inner)) return true;
  if (isCode(head.id) && inner.some(isPlainlyListed) && namesPlan(self)) return true;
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

/** A bare `2.` right above `2.1` is its group, even where the list is not indented. */
export function headsNextItem({ block, head }: Candidate, next: Block | undefined): boolean {
  if (head.id === undefined || block.kind !== "item" || block.children.length > 0) return false;
  const nextId = leadingId(next?.text.replace(BOX, "").replace(/^\*+/, "") ?? "");
  return nextId?.startsWith(`${head.id.replace(/^(\d+)\.0$/, "$1")}.`) === true;
}

/** Steps numbered 1, 2, 3 do not make a task a group, and nor do numbers of other things, while T001 and its own 1.1 do. */
function hasNumberedParts({ evidence, head, block }: Candidate, inner: Candidate[]): boolean {
  const ids = inner.flatMap((each) =>
    each.evidence === "id" ? (each.head.id?.match(/^(?!\d+$).+/) ?? []) : [],
  );
  const isForeign = (id: string): boolean => /^\d/.test(id) && !isPartOf(id, head.id ?? "");
  return ids.length > 0 && !(evidence === "id" && block.kind === "section" && ids.some(isForeign));
}

function isPlainlyListed({ within, evidence }: Candidate): boolean {
  return within === "tasks" || evidence === "listed";
}

/** The only heading with an id at its level names the whole plan, as "# PROJ-12: Export" does. */
function namesPlan({ block, head, parent, within }: Candidate): boolean {
  if (block.kind !== "section" || within === "tasks" || (block.level !== 1 && saysTask(head.id)))
    return false;
  return parent.children.every(
    (other) => other === block || other.level !== block.level || !isCode(nameOf(other.text).id),
  );
}
