import { indexById, slugOf, stemOf } from "./ids.ts";
import { sectionNamed } from "./labels.ts";
import { partsOf } from "./markdown/fields.ts";
import { type Head, headOf, offsetOfText } from "./markdown/head.ts";
import { readInline } from "./markdown/inline.ts";
import { type Block, descendantsOf, outlineOf } from "./markdown/outline.ts";
import type { Task } from "./plan.ts";
import { signOfValue } from "./signs.ts";
import { Source } from "./source.ts";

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
  blockers: Map<string, { block: Block; reason: string }>;
  notes: string[];
}

export function readProgress(text: string, planName: string, tasks: readonly Task[]): Progress {
  const source = new Source(text, "PROGRESS.md");
  const root = outlineOf(source);
  const sections = [root, ...descendantsOf(root).filter(({ kind }) => kind === "section")];
  const named = (name: string): Block[] => sections.filter((section) => sectionNamed(section.text) === name);
  const remarks = new Set([...named("blockers"), ...named("notes")]);
  const match = matcher(tasks);
  const listed = sections
    .filter((section) => !remarks.has(section))
    .map((section) => entriesIn(section, source, match));
  const believed = new Set(listed.flatMap((entries) => believable(entries, planName)));
  const confirmed = new Set([...believed].filter(({ alike }) => alike).map(({ task }) => task));
  const entries = new Map<string, Entry[]>();
  for (const entry of believed) {
    if (!entry.alike && confirmed.has(entry.task)) continue;
    if (!entries.get(entry.task.key)?.push(entry)) entries.set(entry.task.key, [entry]);
  }
  return {
    source,
    root,
    sections,
    entries,
    strangers: listed
      .flat()
      .filter(({ task, head }) => !entries.has(task.key) && head.signs[0]?.status === "done"),
    blockers: blockersIn(named("blockers").flatMap(itemsOf), tasks),
    notes: named("notes").flatMap(itemsOf).map(sentenceOf),
  };
}

/** Whether a section is a list of all tasks, as opposed to a log of finished ones. */
export function isRoll(section: Block, entries: readonly Entry[]): boolean {
  return (
    sectionNamed(section.text) === "tasks" || entries.some(({ head }) => head.signs[0]?.status !== "done")
  );
}

/** How a task is named before its reason or note. */
export function labelOf(task: Task): string {
  return task.id === task.key ? task.id : task.title;
}

export function itemsOf(section: Block): Block[] {
  return section.children.filter(({ kind }) => kind === "item");
}

function sentenceOf(item: Block): string {
  return readInline([item, ...descendantsOf(item)].map(({ text }) => text).join(" "));
}

type Match = (head: Head) => { task: Task; alike: boolean } | undefined;

function entriesIn(section: Block, source: Source, match: Match): Entry[] {
  const blocks = section.children.flatMap((block) =>
    block.kind === "item" ? [block, ...descendantsOf(block)] : [block],
  );
  return blocks.flatMap((block) => {
    if (block.kind === "code" || block.kind === "verbatim") return [];
    const head = headOf(block, source);
    if (block.kind === "section" && head.id !== undefined) {
      const status = partsOf(block).fields.find(({ field, value }) => field === "status" && value);
      if (status)
        head.signs.push(signOfValue(status.value, offsetOfText(status.block, source) + status.column));
    }
    const matched = head.signs.length > 0 && match(head);
    return matched ? [{ ...matched, block, head, section }] : [];
  });
}

function matcher(tasks: readonly Task[]): Match {
  const byId = indexById(tasks);
  const byTitle = new Map<string, Task[]>();
  for (const task of tasks)
    if (!byTitle.get(slugOf(task.title))?.push(task)) byTitle.set(slugOf(task.title), [task]);
  const seen = new Map<string, number>();
  return ({ id, title }) => {
    const slug = slugOf(title);
    const namesakes = byTitle.get(slug) ?? [];
    const task = id === undefined ? undefined : byId(id);
    if (task && (title === "" || slugOf(task.title) === slug)) return { task, alike: true };
    // The title decides when tasks were renumbered or have no ids. Equal titles are taken in order.
    const turn = seen.get(slug) ?? 0;
    seen.set(slug, turn + 1);
    const namesake = namesakes[turn % namesakes.length];
    if (namesake && slug !== "" && (task || id === undefined || namesake.id !== namesake.key))
      return { task: namesake, alike: true };
    return task && { task, alike: resemble(title, task.title) };
  };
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
  return isRoll(first.section, entries) && (isOwnId || alike.length * 3 >= entries.length) ? entries : alike;
}

const FILLER = /^(?:the|and|for|with|from|add|create|implement|update|make|write|commit|task|\w{1,2})$/;

function resemble(a: string, b: string): boolean {
  const [these, those] = [wordsOf(a), wordsOf(b)];
  const shared = [...these].filter((word) => those.has(word)).length;
  const fewest = Math.min(these.size, those.size);
  return (
    `${slugOf(a)}-`.startsWith(`${slugOf(b)}-`) ||
    these.size === 0 ||
    shared * 2 > fewest ||
    (shared > 1 && shared * 3 >= fewest)
  );
}

/** Word stems, and pairs of characters for scripts without spaces. Remarks such as a commit hash are left out. */
function wordsOf(title: string): Set<string> {
  const text = title.toLowerCase().replaceAll(/\([^()]*\)|\b(?:done|completed?)\b/g, " ");
  const words = (text.match(/[^\P{L}\p{Script=Han}]+|\d+/gu) ?? []).filter(
    (word) => !FILLER.test(word) || /\d/.test(word),
  );
  const pairs = Array.from(text.matchAll(/(?=(\p{Script=Han}{2}))/gu), (pair) => pair[1] ?? "");
  const found = [...words.map((word) => word.replace(/s$/, "").slice(0, 6)), ...pairs];
  return new Set(found.length > 0 ? found : text.match(/\p{L}+/gu));
}

function blockersIn(items: Block[], tasks: readonly Task[]): Progress["blockers"] {
  const byLabel = new Map(tasks.map((task) => [labelOf(task).toLowerCase(), task]));
  const blockers: Progress["blockers"] = new Map();
  for (const block of items) {
    const sentence = sentenceOf(block);
    // A title may hold colons of its own, so each of the first few is tried.
    for (const colon of [...sentence.matchAll(/[:：] ?/g)].slice(0, 5)) {
      const task = byLabel.get(sentence.slice(0, colon.index).toLowerCase());
      if (task) blockers.set(task.key, { block, reason: sentence.slice(colon.index + colon[0].length) });
    }
  }
  return blockers;
}
