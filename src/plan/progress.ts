import { indexById, stemOf } from "./ids.ts";
import { isCode, type Section, sectionNamed } from "./labels.ts";
import { sentenceOf } from "./markdown/blocks.ts";
import { partsOf, statusesOf } from "./markdown/fields.ts";
import { type Head, headOf } from "./markdown/head.ts";
import { readInline } from "./markdown/inline.ts";
import { type Block, descendantsOf, outlineOf } from "./markdown/outline.ts";
import type { Task } from "./plan.ts";

import { Source } from "./source.ts";
import { resemble, slugOf } from "./titles.ts";

/** A line of PROGRESS.md that gives a task's status. */
export interface Entry {
  task: Task;
  block: Block;
  head: Head;
  section: Block;
  /** Whether its title is still recognisably the task's. */
  alike: boolean;
}

export interface Progress {
  source: Source;
  root: Block;
  sections: Block[];
  /** By task key. */
  entries: Map<string, Entry[]>;
  /** Ticks that have a task's id but seem to be another plan's. */
  strangers: Entry[];
  /** The keys of tasks that are listed, with no mark, under a heading such as Completed, or logged with a commit. */
  completed: Set<string>;
  /** Headings and lines that name a task as if it were finished, and carry no mark. */
  unclear: Entry[];
  blockers: Map<string, { block: Block; reason: string }>;
  notes: string[];
}

type Listing = Omit<Entry, "task" | "alike">;

/** Tasks without ids are matched by likeness only up to this many, since every pair is compared. */
const MOST_REWORDED = 20;

/** What a log puts before a task's id: `2026-03-04 10:15 - `, `Iteration 3: `. */
const LOG_PREFIX =
  /^(?:[^\p{L}\d]{0,4}(?:\d{4}-\d\d-\d\d(?:[ T]\d\d:[\d:]+Z?)?|(?:iteration|session|loop) #?\d+)\]?[ :|—–-]+)+/iu;

const NAMES_COMMIT = /^\W{0,2}commit\W{0,2}: ?\W{0,3}(?!none|no\b|not\b|n\/a|pending|tbd|wip|skipped)\w/i;

export function readProgress(text: string, planName: string, tasks: readonly Task[]): Progress {
  const source = new Source(text, "PROGRESS.md");
  const root = outlineOf(source);
  const sections = [root, ...descendantsOf(root).filter(({ kind }) => kind === "section")];
  const itemsUnder = (name: Section): Block[] =>
    sections.filter(({ text }) => sectionNamed(text) === name).flatMap(itemsOf);
  const listings = sections.flatMap((section) => listingsIn(section, source));
  const matched = matchToTasks(
    listings.filter(({ head }) => head.signs.length > 0),
    tasks,
  );
  const unmarked = matchToTasks(
    listings.filter(({ head }) => head.signs.length === 0),
    tasks,
  ).filter(({ alike }) => alike);
  const isCompleted = ({ section, block }: Entry): boolean =>
    sectionNamed(section.text) === "done" || block.children.some(({ text }) => NAMES_COMMIT.test(text));
  const believed = [...groupBy(matched, ({ section }) => section).values()].flatMap((some) =>
    believable(some, planName),
  );
  const confirmed = new Set(believed.filter(({ alike }) => alike).map(({ task }) => task));
  const entries = groupBy(
    believed.filter(({ alike, task }) => alike || !confirmed.has(task)),
    ({ task }) => task.key,
  );
  return {
    source,
    root,
    sections,
    entries,
    strangers: matched.filter(({ task, head }) => !entries.has(task.key) && head.signs[0]?.status === "done"),
    completed: new Set(unmarked.filter(isCompleted).map(({ task }) => task.key)),
    unclear: unmarked.filter(({ task }) => !entries.has(task.key)),
    blockers: blockersIn(itemsUnder("blockers"), tasks),
    notes: itemsUnder("notes").map((item) => readInline(sentenceOf(item))),
  };
}

/** Whether entries are from a list of all tasks, as opposed to a log of finished ones. */
export function isRoll(entries: readonly Entry[]): boolean {
  return entries.some(
    ({ section, head }) => sectionNamed(section.text) === "tasks" || head.signs[0]?.status !== "done",
  );
}

/** How a task is named before its reason or note. */
export function labelOf(task: Task): string {
  return task.id === task.key ? task.id : task.title;
}

function itemsOf(section: Block): Block[] {
  return section.children.filter(({ kind }) => kind === "item");
}

/** The items, rows, lines and subheadings of a section that carry a status, or that log a task by its id. */
function listingsIn(section: Block, source: Source): Listing[] {
  const name = sectionNamed(section.text);
  if (name === "blockers" || name === "notes") return [];
  const blocks = section.children.flatMap((block) =>
    block.kind === "item" ? descendantsOf(block, [block]) : [block],
  );
  return blocks.flatMap((block) => {
    if (block.kind === "code" || block.kind === "verbatim") return [];
    const head = headOf({ ...block, text: block.text.replace(LOG_PREFIX, "") }, source);
    if (block.kind === "section" && head.id !== undefined)
      head.signs.push(...statusesOf(partsOf(block), source));
    const isLogged = isCode(head.id) && (block.kind === "section" || name === "done");
    return head.signs.length > 0 || isLogged ? [{ block, head, section }] : [];
  });
}

function matchToTasks(listings: Listing[], tasks: readonly Task[]): Entry[] {
  if (listings.length === 0) return [];
  const byId = indexById(tasks);
  const byTitle = groupBy(tasks, ({ title }) => slugOf(title));
  const turns = new Map<Task[], number>();
  const matches = listings.map(({ head }) => {
    const { id, title } = withAnyId(head, byId);
    const task = id === undefined ? undefined : byId(id);
    if (task && (title === "" || title === task.title || slugOf(task.title) === slugOf(title)))
      return { task, alike: true };
    // The title decides when tasks were renumbered or have no ids. Equal titles are taken in turn.
    const namesakes = byTitle.get(slugOf(title)) ?? [];
    const turn = turns.get(namesakes) ?? 0;
    turns.set(namesakes, turn + 1);
    const namesake = namesakes[turn % namesakes.length];
    if (namesake && (task || id === undefined || namesake.id !== namesake.key))
      return { task: namesake, alike: true };
    return task && { task, alike: resemble(title, task.title) };
  });
  const found = new Set(matches.map((match) => match?.task));
  const unlisted = tasks.filter((task) => task.id !== task.key && !found.has(task)).slice(0, MOST_REWORDED);
  return listings.flatMap((listing, index) => {
    const match = matches[index] ?? takeReworded(unlisted, listing.head.title);
    return match ? [{ task: match.task, alike: match.alike, ...listing }] : [];
  });
}

/** An id of any form, such as `set-up` in prd.json, is known by being a task's. */
function withAnyId(head: Head, byId: (id: string) => Task | undefined): Pick<Head, "id" | "title"> {
  const [, id, title = ""] = /^(.+?): (.*)/.exec(head.title) ?? [];
  return head.id === undefined && id !== undefined && byId(id)?.key === id ? { id, title } : head;
}

/** With no id to go by, a title must also start the same way: "Test the route" is not "Add the route". */
function takeReworded(unlisted: Task[], title: string): Pick<Entry, "task" | "alike"> | undefined {
  const startOf = (text: string): string => text.slice(0, 3).toLowerCase();
  const index = unlisted.findIndex(
    (task) => startOf(task.title) === startOf(title) && resemble(title, task.title),
  );
  const [task] = index < 0 ? [] : unlisted.splice(index, 1);
  return task && { task, alike: true };
}

function groupBy<T, Key>(values: readonly T[], keyOf: (value: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const value of values) {
    const key = keyOf(value);
    if (!groups.get(key)?.push(value)) groups.set(key, [value]);
  }
  return groups;
}

/**
 * An entry with a task's id and another title is either that task reworded or another plan's. The entries
 * around it tell which: in a list of this plan's tasks, most of the titles still fit.
 */
function believable(entries: Entry[], planName: string): Entry[] {
  const alike = entries.filter((entry) => entry.alike);
  const [first] = entries;
  if (!first || alike.length === entries.length) return entries;
  const file = /[\w.-]+\.(?:md|json)\b/i.exec(first.section.text.slice(0, 200))?.[0].toLowerCase();
  if (file !== undefined) return planName.toLowerCase().split(/[\\/]/).at(-1) === file ? entries : [];
  const isOwnId = entries.length === 1 && !/^(?:task|t|us|story|)$/.test(stemOf(first.task.id));
  const isEachOnce = new Set(entries.map(({ task }) => task)).size === entries.length;
  if (isEachOnce && alike.length >= 3 && alike.length * 3 >= entries.length * 2) return entries;
  return isRoll(entries) && (isOwnId || alike.length * 3 >= entries.length) ? entries : alike;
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
