import { indexById, numberOf, ordinalOf, stemOf } from "../ids.ts";
import { saysTask, sectionNamed } from "../labels.ts";
import type { Head } from "../markdown/head.ts";
import type { Task } from "../plan.ts";
import { remembered } from "../remembered.ts";
import { drawsOn, resemble, slugOf } from "../titles.ts";
import type { Mention } from "./mentions.ts";

/** A mention that names one of the plan's tasks. */
export interface Entry extends Mention {
  task: Task;
  /** Whether its title is still recognisably the task's. */
  alike: boolean;
}

type Match = Pick<Entry, "task" | "alike">;

/** Tasks without ids are matched by likeness only up to this many, since every pair is compared. */
const MOST_REWORDED = 20;

export function matchToTasks(mentions: Mention[], tasks: readonly Task[]): Entry[] {
  if (mentions.length === 0) return [];
  const matches = mentions.map(matcherFor(tasks));
  const found = new Set(matches.map((match) => match?.task));
  const unlisted = tasks.filter((task) => task.id !== task.key && !found.has(task)).slice(0, MOST_REWORDED);
  return mentions.flatMap((mention, index) => {
    const match = matches[index] ?? takeReworded(unlisted, mention.head.title);
    return match ? [Object.assign(match, mention)] : [];
  });
}

/**
 * An entry with a task's id and another title is either that task reworded or another plan's. The list that it is in
 * tells which: in a list of this plan's tasks, most of the titles still fit.
 */
export function believed(entries: Entry[], planName: string, taskCount: number): Entry[] {
  const lists = [...groupBy(entries, ({ section }) => section).values()];
  const kept = lists.flatMap((list) => {
    const alike = list.filter((entry) => entry.alike);
    if (alike.length === list.length) return list;
    const file = fileNamedOver(list[0]);
    if (file !== undefined) return planName.toLowerCase().split(/[\\/]/).at(-1) === file ? list : [];
    return isThisPlans(list, taskCount) ? list : alike;
  });
  const confirmed = new Set(kept.filter(({ alike, head }) => alike && head.title).map(({ task }) => task));
  return kept.filter(({ alike, task }) => alike || !confirmed.has(task));
}

/** The plan that an entry's heading says it is for. */
export function fileNamedOver(entry: Entry | undefined): string | undefined {
  return /[\w.-]+\.(?:md|json)\b/i.exec(entry?.section.text.slice(0, 200) ?? "")?.[0].toLowerCase();
}

export function groupBy<T, Key>(values: readonly T[], keyOf: (value: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const value of values) {
    const key = keyOf(value);
    if (!groups.get(key)?.push(value)) groups.set(key, [value]);
  }
  return groups;
}

/** No status plays a part in this, so ticking one task never changes what is believed of another. */
function isThisPlans(list: Entry[], taskCount: number): boolean {
  const titled = list.filter(({ head }) => head.title !== "");
  const [first] = titled;
  if (!first) return true;
  const tasks = new Set(titled.map(({ task }) => task));
  const fitting = new Set(titled.filter(({ alike }) => alike).map(({ task }) => task));
  const name = sectionNamed(first.section.text);
  const isEachOnce = tasks.size === titled.length;
  const listsAll = name === "tasks" || (name !== "done" && isEachOnce && tasks.size === taskCount);
  if (!listsAll) return (isEachOnce || first.block.kind === "section") && fitting.size * 2 > tasks.size;
  const hasOwnId = titled.length === 1 && stemOf(first.task.id) !== "" && !saysTask(first.task.id);
  return (hasOwnId && name === "tasks") || fitting.size * 3 >= titled.length;
}

function matcherFor(tasks: readonly Task[]): (mention: Mention) => Match | undefined {
  const byId = remembered(() => indexById(tasks));
  const byName = finderByName(tasks);
  const byTitle = remembered(() => groupBy(tasks, ({ title }) => slugOf(title)));
  const positions = new Map(tasks.map((task, index) => [task, index]));
  const turns = new Map<Task[], number>();
  const fits = (title: string, task: Task): boolean => {
    const neighbours = [-1, 1].flatMap((step) => tasks[(positions.get(task) ?? 0) + step] ?? []);
    return (
      resemble(title, task.title) ||
      (drawsOn(title, task) && !neighbours.some((other) => drawsOn(title, other)))
    );
  };
  return ({ head }) => {
    const { id, title } = head.id === undefined ? withAnyId(head, byId()) : head;
    const task = byName(id, title);
    if (task && (title === "" || title === task.title || slugOf(task.title) === slugOf(title)))
      return { task, alike: true };
    // The title decides when tasks were renumbered or have no ids. Equal titles are taken in turn.
    const namesakes = byTitle().get(slugOf(title)) ?? [];
    const turn = turns.get(namesakes) ?? 0;
    turns.set(namesakes, turn + 1);
    const namesake = namesakes[turn % namesakes.length];
    if (namesake && (task || id === undefined || namesake.id !== namesake.key))
      return { task: namesake, alike: true };
    return task && { task, alike: fits(title, task) };
  };
}

/** Finds a task by its id, or by the ordinal of its title. Where titles have those, a number is no position. */
function finderByName(tasks: readonly Task[]): (id: string | undefined, title: string) => Task | undefined {
  const unnamed = tasks.filter(({ id, key }) => id !== key);
  const byOrdinal = groupBy(unnamed, ({ title }) => ordinalOf(title));
  const isSeries = unnamed.length > 0 && !byOrdinal.has(undefined);
  const idOf = ({ id, key, title }: Task): string =>
    isSeries && id !== key ? numberOf(ordinalOf(title) ?? "") : id;
  const byId = indexById(tasks.map((task) => ({ task, key: task.key, id: idOf(task) })));
  return (id, title) => {
    if (id !== undefined) return byId(id)?.task;
    const ordinal = ordinalOf(title);
    const [task, another] = (ordinal !== undefined && byOrdinal.get(ordinal)) || [];
    return another ? undefined : task;
  };
}

/** An id of any form, such as `set-up` in prd.json, is known by being a task's. */
function withAnyId(head: Head, byId: (id: string) => Task | undefined): Pick<Head, "id" | "title"> {
  const [, id, title = ""] = /^(.+?): (.*)/.exec(head.title) ?? [];
  return id !== undefined && byId(id)?.key === id ? { id, title } : head;
}

/** With no id to go by, a title must also start the same way: "Test the route" is not "Add the route". */
function takeReworded(unlisted: Task[], title: string): Match | undefined {
  const startOf = (text: string): string => text.slice(0, 3).toLowerCase();
  const index = unlisted.findIndex(
    (task) =>
      startOf(task.title) === startOf(title) &&
      ordinalOf(task.title) === ordinalOf(title) &&
      resemble(title, task.title),
  );
  const [task] = index < 0 ? [] : unlisted.splice(index, 1);
  return task && { task, alike: true };
}
