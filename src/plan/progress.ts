import { ordinalOf } from "./ids.ts";
import { isCode, isPhaseName, type Section, sectionNamed } from "./labels.ts";
import { sentenceOf } from "./markdown/blocks.ts";
import { readInline } from "./markdown/inline.ts";
import { type Block, outlineOf, sectionsOf } from "./markdown/outline.ts";
import type { Task } from "./plan.ts";
import { believed, type Entry, groupBy, matchToTasks } from "./progress/matching.ts";
import { listSaidDone, type Mention, mentionsIn } from "./progress/mentions.ts";
import { piecesOf, referenceReader } from "./references.ts";
import { statusOf } from "./signs.ts";
import { Source } from "./source.ts";
import { resemble } from "./titles.ts";

export interface Progress {
  source: Source;
  root: Block;
  sections: Block[];
  /** The entries with a sign, by task key. */
  entries: Map<string, Entry[]>;
  /** Where a task is said to be finished with no sign of its own, by task key. */
  implied: Map<string, Block>;
  /** Ticks that have a task's id but seem to be another plan's. */
  strangers: Entry[];
  /** Headings that name a task and do not say how it ended. */
  unclear: Entry[];
  blockers: Map<string, { block: Block; reason: string }>;
  notes: string[];
}

export function readProgress(text: string, planName: string, tasks: readonly Task[]): Progress {
  const source = new Source(text, "PROGRESS.md");
  const root = outlineOf(source);
  const sections = sectionsOf(root);
  const itemsUnder = (name: Section): Block[] =>
    sections
      .filter((section) => sectionNamed(section.text) === name)
      .flatMap(({ children }) => children.filter(({ kind }) => kind === "item"));
  const mentions = mentionsIn(root, source);
  const matched = [hasSign, isSilent].flatMap((isOfKind) => matchToTasks(mentions.filter(isOfKind), tasks));
  const trusted = believed(matched, planName, tasks.length);
  const known = new Set(trusted.filter(hasSign).map(({ task }) => task));
  const isTrusted = new Set(trusted);
  const strangers = matched.filter(
    (entry) => saysDone(entry) && !isTrusted.has(entry) && !known.has(entry.task) && !listSaidDone(entry),
  );
  // A bare id is only as good as the rest of the file.
  const isMixed = strangers.some(({ head }) => isCode(head.id));
  const implied = [
    ...trusted.filter(({ impliesDone, head }) => impliesDone && (head.title !== "" || !isMixed)),
    ...(isMixed ? [] : [...doneByList(mentions, tasks), ...doneByPhase(mentions, tasks)]),
  ];
  return {
    source,
    root,
    sections,
    entries: groupBy(trusted.filter(hasSign), ({ task }) => task.key),
    implied: new Map(implied.map(({ task, block }) => [task.key, block])),
    strangers,
    unclear: trusted.filter((entry) => !hasSign(entry)),
    blockers: blockersIn(itemsUnder("blockers"), tasks),
    notes: itemsUnder("notes").map((item) => readInline(sentenceOf(item))),
  };
}

/** How a task is named before its reason or note. */
export function labelOf(task: Task): string {
  return task.id === task.key ? task.id : task.title;
}

function hasSign({ head }: Mention): boolean {
  return head.signs.length > 0;
}

function isSilent(mention: Mention): boolean {
  const { block, head, impliesDone } = mention;
  return !hasSign(mention) && (impliesDone || (block.kind === "section" && isCode(head.id)));
}

function saysDone({ head, impliesDone }: Mention): boolean {
  return impliesDone || statusOf(head.signs) === "done";
}

/** "Tasks 1-3 are complete." */
function doneByList(mentions: Mention[], tasks: readonly Task[]): Pick<Entry, "task" | "block">[] {
  const lists = mentions.flatMap((mention) => {
    const list = listSaidDone(mention);
    return list === undefined ? [] : [{ list, block: mention.block }];
  });
  if (lists.length === 0) return [];
  const named = referenceReader(tasks.filter(({ id, key }) => id === key));
  return lists.flatMap(({ list, block }) =>
    piecesOf(list)
      .flatMap(named)
      .map((task) => ({ task, block })),
  );
}

/** "- [x] Phase 1: Storage" closes the tasks of that phase. */
function doneByPhase(mentions: Mention[], tasks: readonly Task[]): Pick<Entry, "task" | "block">[] {
  const ticks = mentions.filter(({ head }) => isPhaseName(head.title) && statusOf(head.signs) === "done");
  const byOrdinal = new Map(ticks.map((tick) => [ordinalOf(tick.head.title) ?? "none", tick]));
  if (byOrdinal.size === 0) return [];
  return tasks.flatMap((task) => {
    const tick = byOrdinal.get(ordinalOf(task.group ?? "") ?? "");
    return tick && resemble(tick.head.title, task.group ?? "") ? [{ task, block: tick.block }] : [];
  });
}

function blockersIn(items: Block[], tasks: readonly Task[]): Progress["blockers"] {
  const byLabel = new Map(tasks.map((task) => [labelOf(task).toLowerCase(), task]));
  const blockers: Progress["blockers"] = new Map();
  for (const block of items) {
    const sentence = readInline(sentenceOf(block));
    // A title may hold colons of its own, so each of the first few is tried.
    for (const colon of [...sentence.matchAll(/[:：] ?/g)].slice(0, 5)) {
      const task = byLabel.get(sentence.slice(0, colon.index).toLowerCase());
      if (task) blockers.set(task.key, { block, reason: sentence.slice(colon.index + colon[0].length) });
    }
  }
  return blockers;
}
