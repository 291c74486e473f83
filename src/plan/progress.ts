import { isCode, type Section, sectionNamed } from "./labels.ts";
import { sentenceOf } from "./markdown/blocks.ts";
import { readInline } from "./markdown/inline.ts";
import { type Block, outlineOf, sectionsOf } from "./markdown/outline.ts";
import type { Task } from "./plan.ts";
import { type Claim, claimsOf, listSaidDone } from "./progress/claims.ts";
import { believed, type Entry, groupBy, matchToTasks } from "./progress/matching.ts";
import { type Mention, mentionsIn } from "./progress/mentions.ts";
import { statusOf } from "./signs.ts";
import { Source } from "./source.ts";

export interface Progress {
  source: Source;
  root: Block;
  sections: Block[];
  /** The entries with a sign, by task key. */
  entries: Map<string, Entry[]>;
  /** By task key. */
  claims: Map<string, Claim>;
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
  const isShared = strangers.some(({ head }) => isCode(head.id));
  const current = latestOf(trusted);
  return {
    source,
    root,
    sections,
    entries: groupBy(current.filter(hasSign), ({ task }) => task.key),
    claims: claimsOf(current, mentions, tasks, isShared),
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

/** What a log says of a task replaces what it said before. */
function latestOf(entries: Entry[]): Entry[] {
  const latest = new Map<Task, string>();
  for (const { task, when } of entries.filter((entry) => hasSign(entry) || saysDone(entry))) {
    if (when > (latest.get(task) ?? "")) latest.set(task, when);
  }
  return entries.filter(({ task, when }) => when === "" || when === latest.get(task));
}

function hasSign({ head }: Mention): boolean {
  return head.signs.length > 0;
}

function isSilent(mention: Mention): boolean {
  const { block, head, tells } = mention;
  return !hasSign(mention) && (tells !== undefined || (block.kind === "section" && isCode(head.id)));
}

function saysDone({ head, tells }: Mention): boolean {
  return tells !== undefined || statusOf(head.signs) === "done";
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
