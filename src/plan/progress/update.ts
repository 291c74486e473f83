import { type Section, sectionNamed } from "../labels.ts";
import { oneLine, writeInline } from "../markdown/inline.ts";
import { ListEditor } from "../markdown/list-editor.ts";
import type { Block } from "../markdown/outline.ts";
import { writeName } from "../markdown/write.ts";
import type { Mark, Status, Task } from "../plan.ts";
import { labelOf, type Progress } from "../progress.ts";
import { BOXES, canSay, restate, type Sign } from "../signs.ts";
import type { Entry } from "./matching.ts";

/** A task with its new marks, the status that it is to have, and the signs of it in the plan itself. */
export interface Standing {
  task: Task;
  marks: Mark[];
  status: Status;
  signs: Sign[];
}

/** Whether the plan itself has no way to show the task's status. */
export function needsEntry({ signs, status }: Standing): boolean {
  return !signs.some((sign) => sign.kind !== "criterion" && canSay(sign, status));
}

export function updatedProgress(progress: Progress, standings: Standing[], planName: string): string {
  const editor = new ListEditor(progress.source, progress.root);
  updateEntries(editor, progress, standings);
  addMissingEntries(editor, progress, standings, planName);
  updateBlockers(editor, progress, standings);
  addNotes(editor, progress, standings);
  return editor.result();
}

function updateEntries(editor: ListEditor, progress: Progress, standings: Standing[]): void {
  const { source, entries, claims } = progress;
  const peers = [...entries.values()].flat().flatMap(({ head }) => head.signs);
  for (const standing of standings) {
    const isMarked = standing.marks.length > 0;
    const isToldByPlan = isMarked && !needsEntry(standing) && !claims.has(standing.task.key);
    for (const entry of entries.get(standing.task.key) ?? []) {
      if (isToldByPlan && isOurs(entry) && isStandIn(entry)) editor.remove(entry.block);
      else if (isStale(entry) && isOurs(entry)) editor.reword(entry.block, entryFor(standing));
      else if (isMarked) editor.edit(restate(source, entry.head.signs, standing.status, peers));
    }
  }
}

function isBoxed({ block, head }: Entry): boolean {
  return block.kind === "item" && head.signs[0]?.kind === "box";
}

function isOurs(entry: Entry): boolean {
  return isBoxed(entry) && sectionNamed(entry.section.text) === "tasks";
}

/** Says "blocked" or "skipped" for a plan, such as prd.json, that can say only done or not. */
function isStandIn({ head }: Entry): boolean {
  return head.signs.some(({ status }) => status === "blocked" || status === "skipped");
}

/** Left under an old title or id, the entry could later be taken for another plan's or another task's. */
function isStale({ head, task, alike }: Entry): boolean {
  const digitsOf = (id: string): number => Number(id.replaceAll(/\D/g, ""));
  const { id = task.id } = head;
  return !alike || (id !== task.id && task.id === task.key && digitsOf(id) !== digitsOf(task.id));
}

/** A task that is not listed goes after the one before it, in the list that holds them all. */
function addMissingEntries(
  editor: ListEditor,
  progress: Progress,
  standings: Standing[],
  planName: string,
): void {
  const boxed = [...progress.entries.values()].flat().filter(isBoxed);
  const rolls = new Set(boxed.filter(showsRoll).map(({ section }) => section));
  const isInRoll = (entry: Entry): boolean => isBoxed(entry) && rolls.has(entry.section);
  const first = boxed.find(isInRoll)?.block;
  const unplaced: string[] = [];
  let previous: Block | undefined;
  for (const standing of standings) {
    const own = progress.entries.get(standing.task.key) ?? [];
    previous = own.find(isInRoll)?.block ?? previous;
    const isListed = own.some(({ head }) => head.signs.some((sign) => canSay(sign, standing.status)));
    // Words in a log cannot be unticked, so an entry says that the task is open again.
    const isReopened =
      standing.marks.length > 0 && standing.status === "pending" && progress.claims.has(standing.task.key);
    if (isListed || !(needsEntry(standing) || isReopened)) continue;
    if (previous) editor.insert("after", previous, entryFor(standing));
    else if (first) editor.insert("before", first, entryFor(standing));
    else unplaced.push(entryFor(standing));
  }
  const section = sectionOf(progress, "tasks");
  const isAnotherPlans = section !== undefined && section.children.length > 0;
  if (isAnotherPlans) editor.append(undefined, `Tasks (${writeInline(planName)})`, unplaced);
  else editor.append(section, "Tasks", unplaced);
}

/** Whether an entry is from a list of all tasks, as opposed to a log of finished ones. */
function showsRoll(entry: Entry): boolean {
  return isOurs(entry) || entry.head.signs[0]?.status !== "done";
}

function entryFor({ task, status }: Standing): string {
  return `[${BOXES[status]}] ${writeName(task.id === task.key ? task.id : undefined, task.title)}`;
}

function updateBlockers(editor: ListEditor, progress: Progress, standings: Standing[]): void {
  const added: string[] = [];
  for (const { task, marks, status } of standings) {
    const old = progress.blockers.get(task.key);
    const reason = status === "blocked" ? oneLine(marks.at(-1)?.reason ?? "") : "";
    const isNew = reason !== "" && reason !== old?.reason;
    // A person may note a blocker for a task that is merely pending, and that stays until the task is marked.
    const isOver = status !== "blocked" && (marks.length > 0 || status !== "pending");
    if (old && (isNew || isOver)) editor.remove(old.block);
    if (isNew) added.push(remark(task, reason));
  }
  editor.append(sectionOf(progress, "blockers"), "Blockers", added.map(writeInline));
}

function addNotes(editor: ListEditor, progress: Progress, standings: Standing[]): void {
  const known = new Set(progress.notes);
  const given = standings.flatMap(({ task, marks }) =>
    marks.flatMap(({ note = "" }) => (oneLine(note) ? [remark(task, note)] : [])),
  );
  const added = [...new Set(given)].filter((note) => !known.has(note));
  editor.append(sectionOf(progress, "notes"), "Notes", added.map(writeInline));
}

function remark(task: Task, text: string): string {
  return oneLine(`${labelOf(task)}: ${text}`);
}

function sectionOf({ sections }: Progress, name: Section): Block | undefined {
  return sections.find(({ text }) => sectionNamed(text) === name);
}
