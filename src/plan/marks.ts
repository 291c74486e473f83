import { sectionNamed } from "./labels.ts";
import { oneLine, writeInline } from "./markdown/inline.ts";
import type { Block } from "./markdown/outline.ts";
import { writeName } from "./markdown/write.ts";
import { type OpenPlan, openPlan } from "./parse.ts";
import type { Mark, PlanFiles, Status, Task } from "./plan.ts";
import { type Entry, isRoll, itemsOf, labelOf, type Progress } from "./progress.ts";
import { BOXES, canSay, restate, type Sign } from "./signs.ts";
import type { Edit } from "./source.ts";

const BLANK_PROGRESS = "# Progress Log\n\n## Tasks\n\n## Blockers\n\n## Notes\n";
const BLANK_REMARKS = "# Progress Log\n\n## Blockers\n\n## Notes\n";

/** A task with the status that it is to have, and the signs of it in the plan itself. */
interface Standing {
  task: Task;
  status: Status;
  mark: Mark | undefined;
  signs: Sign[];
}

/** Records the marks, and brings PROGRESS.md up to date with the plan. Applying them again changes nothing. */
export function applyMarks(files: PlanFiles, marks: readonly Mark[]): PlanFiles {
  const opened = openPlan(files.progress?.trim() ? files : { ...files, progress: BLANK_PROGRESS });
  if (!("source" in opened) || opened.plan.tasks.length === 0) return files;
  const standings = standingsOf(opened, marks);
  const peers = standings.flatMap(({ signs }) => signs);
  const ticks = standings.flatMap(({ mark, signs }) =>
    mark ? restate(opened.source, signs, mark.status, peers) : [],
  );
  const plan = opened.source.edited(ticks);
  const progress = updated(opened.progress, standings, marks, files.name);
  if (files.progress?.trim() || standings.some(needsEntry)) return { ...files, plan, progress };
  const remarks = progress.replace("## Tasks\n\n", "");
  return remarks === BLANK_REMARKS ? { ...files, plan } : { ...files, plan, progress: remarks };
}

function standingsOf({ plan, reading }: OpenPlan, marks: readonly Mark[]): Standing[] {
  const latest = new Map(marks.map((mark) => [mark.key, mark]));
  return plan.tasks.map((task, index) => {
    const mark = latest.get(task.key);
    return { task, mark, status: mark?.status ?? task.status, signs: reading.tasks[index]?.signs ?? [] };
  });
}

function needsEntry({ signs, status }: Standing): boolean {
  return !signs.some((sign) => sign.kind !== "badge" && sign.kind !== "criterion" && canSay(sign, status));
}

function updated(
  progress: Progress,
  standings: Standing[],
  marks: readonly Mark[],
  planName: string,
): string {
  const peers = [...progress.entries.values()].flat().flatMap(({ head }) => head.signs);
  const newSections: string[] = [];
  const append = (section: Block | undefined, heading: string, lines: string[]): Edit[] => {
    if (lines.length > 0 && !section) newSections.push(`\n## ${heading}\n\n${lines.join("\n")}`);
    return lines.length > 0 && section ? [appended(progress, section, lines)] : [];
  };
  const named = (name: string): Block | undefined =>
    progress.sections.find(({ text }) => sectionNamed(text) === name);
  const missing = missingEntries(progress, standings);
  const roll = named("tasks");
  const isTaken = roll !== undefined && roll.children.length > 0;
  const edits = [
    ...standings.flatMap((standing) => entryEdits(progress, standing, peers)),
    ...missing.edits,
    ...append(
      isTaken ? undefined : roll,
      isTaken ? `Tasks (${writeInline(planName)})` : "Tasks",
      missing.unplaced,
    ),
    ...append(
      named("blockers"),
      "Blockers",
      standings.flatMap((standing) => newBlocker(progress, standing)),
    ),
    ...append(named("notes"), "Notes", newNotes(progress, standings, marks)),
    ...newSections.map((section) => progress.source.insert(endOf(progress), section)),
  ];
  return progress.source.edited([...edits, ...staleBlockers(progress, standings, edits)]);
}

function entryEdits({ source, entries }: Progress, standing: Standing, peers: Sign[]): Edit[] {
  return (entries.get(standing.task.key) ?? []).flatMap((entry) => {
    // A line under an old id or title is renewed, or later edits to the plan could not be told from another plan's.
    const isStale = !entry.alike || (entry.head.id !== undefined && isRenumbered(entry));
    if (isStale && isOurs(entry)) {
      return [
        source.replace(
          entry.block.start,
          entry.block.start + 1,
          bulletOf(source.line(entry.block.start)) + lineFor(standing),
        ),
      ];
    }
    return standing.mark ? restate(source, entry.head.signs, standing.status, peers) : [];
  });
}

function isRenumbered({ head, task }: Entry): boolean {
  return task.id === task.key && head.id?.replaceAll(/\D/g, "") !== task.id.replaceAll(/\D/g, "");
}

function isOurs({ section, block, head }: Entry): boolean {
  return sectionNamed(section.text) === "tasks" && block.kind === "item" && head.signs[0]?.kind === "box";
}

/** A task that PROGRESS.md lacks goes after the one before it, in the list that holds them all. */
function missingEntries(progress: Progress, standings: Standing[]): { edits: Edit[]; unplaced: string[] } {
  const { source, entries } = progress;
  const all = [...entries.values()]
    .flat()
    .filter(({ block, head }) => block.kind === "item" && head.signs[0]?.kind === "box");
  const rolls = new Set(all.filter((entry) => isRoll(entry.section, [entry])).map(({ section }) => section));
  const first = all.find(({ section }) => rolls.has(section))?.block;
  const listed = new Set(all);
  const result = { edits: [] as Edit[], unplaced: [] as string[] };
  let place = first && { line: first.start, like: first };
  for (const standing of standings) {
    const own = entries.get(standing.task.key) ?? [];
    const block = own.find((entry) => listed.has(entry) && rolls.has(entry.section))?.block;
    if (block) place = { line: block.end, like: block };
    if (
      !needsEntry(standing) ||
      own.some(({ head }) => head.signs.some((sign) => canSay(sign, standing.status)))
    )
      continue;
    if (place)
      result.edits.push(
        source.insert(place.line, bulletOf(source.line(place.like.start)) + lineFor(standing)),
      );
    else result.unplaced.push(`- ${lineFor(standing)}`);
  }
  return result;
}

function lineFor({ task, status }: Standing): string {
  return `[${BOXES[status]}] ${writeName(task.id === task.key ? task.id : undefined, task.title)}`;
}

function bulletOf(line: string): string {
  return /^\s*(?:[-*+]|\d+[.)])\s+/.exec(line)?.[0] ?? "- ";
}

function remark(task: Task, text: string): string {
  return oneLine(`${labelOf(task)}: ${text}`);
}

function hasNewReason({ blockers }: Progress, { task, mark }: Standing): boolean {
  const reason = oneLine(mark?.reason ?? "");
  return mark?.status === "blocked" && reason !== "" && reason !== blockers.get(task.key)?.reason;
}

function newBlocker(progress: Progress, standing: Standing): string[] {
  return hasNewReason(progress, standing)
    ? [`- ${writeInline(remark(standing.task, standing.mark?.reason ?? ""))}`]
    : [];
}

function staleBlockers(progress: Progress, standings: Standing[], edits: Edit[]): Edit[] {
  const { source, blockers, sections } = progress;
  const isOver = (standing: Standing): boolean =>
    standing.status !== "blocked" && (standing.mark !== undefined || standing.status !== "pending");
  const gone = new Set(
    standings
      .filter((each) => isOver(each) || hasNewReason(progress, each))
      .flatMap(({ task }) => blockers.get(task.key)?.block ?? []),
  );
  // When a list goes altogether, the blank line above it goes too.
  const emptied = sections.flatMap(({ children, end }) => {
    const isRefilled = (): boolean =>
      edits.some(({ from, text }) => from === source.offsetOf(end) && /^\s?[-*+]/.test(text));
    const [first] = children;
    const isEmptied = first && children.every((child) => gone.has(child)) && !isRefilled();
    return isEmptied && source.line(first.start - 1) === ""
      ? [source.replace(first.start - 1, first.start, "")]
      : [];
  });
  return [...emptied, ...[...gone].map(({ start, end }) => source.replace(start, end, ""))];
}

function newNotes({ notes }: Progress, standings: Standing[], marks: readonly Mark[]): string[] {
  const tasks = new Map(standings.map(({ task }) => [task.key, task]));
  const known = new Set(notes);
  const given = marks.flatMap(({ key, note = "" }) => {
    const task = tasks.get(key);
    return task && oneLine(note) ? [remark(task, note)] : [];
  });
  return [...new Set(given)].filter((note) => !known.has(note)).map((note) => `- ${writeInline(note)}`);
}

/** Adds items at the end of a section's own text, to its list if it ends with one. */
function appended({ source }: Progress, section: Block, lines: string[]): Edit {
  const last = section.children.findLast(({ kind }) => kind !== "section");
  const item = itemsOf(section).at(-1);
  if (item && item === last && !item.number) {
    const bullet = bulletOf(source.line(item.start));
    return source.insert(item.end, lines.map((line) => bullet + line.slice(2)).join("\n"));
  }
  const afterHeading = section.start + (source.line(section.start).includes("#") ? 1 : 2);
  return source.insert(last?.end ?? afterHeading, `\n${lines.join("\n")}`);
}

function endOf({ source }: Progress): number {
  return source.lines.findLastIndex((line) => line.trim() !== "") + 1;
}
