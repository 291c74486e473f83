import { remembered } from "./remembered.ts";

const WORD = String.raw`(?:task|sub-?task|(?:user )?story|ticket|issue|feature|item|step|任务|任務|(?:用户|使用者)?故事|步骤|步驟|タスク|tarefa|tarea|tâche|aufgabe|задача|작업|태스크)`;
const NUMBER = String.raw`\d{1,6}[a-z]?(?:[.-]\d{1,6}[a-z]?){0,4}`;
const CODE = String.raw`(?:[a-z][a-z\d]{0,23}[-_](?:\d{1,6}-(?=task|us))?){0,5}(?:[a-z]{1,12}\d{1,6}){0,3}[a-z]{0,12}${NUMBER}`;
const LEADING = new RegExp(
  String.raw`^(?:${WORD} ?#?(?:[a-z]{1,4}[-.]?)?${NUMBER}|task [a-z](?=[:：.]| [-—–] )|任[务務][一二三四五六七八九十]{1,3}|#${NUMBER}|[a-z]\.${NUMBER}|${CODE})(?=$|[\s:：、．)）\]*,，;；(（—–~\x60]|\.(?![a-z\d]))`,
  "i",
);
const ORDINAL =
  /^(?:[^\s\d!-@[-`]{1,15} ?#?(?:\d{1,6}[a-z]?(?:\.\d+)?|[一二三四五六七八九十]+)|phase [a-z]|第.{1,3}(?:步|[阶階]段|部分))(?=$|[\s:：、(（*—–]|\.(?!\d))/i;

/** The id that the text starts with, such as `Task 1`, `US-T1-01`, `T010`, `#27-001` or `1.10`. */
export function leadingId(text: string): string | undefined {
  const id = LEADING.exec(text)?.[0];
  return id === undefined || /^\d{4}-\d\d-\d\d/.test(id) ? undefined : id;
}

/** What a title such as `Phase 2: Export` or `第二步：导出` starts with. It names a place in a series, and is no id. */
export function leadingOrdinal(title: string): string | undefined {
  return ORDINAL.exec(title)?.[0];
}

/** The same for every spelling of one id: `Task-001`, `task 1`. */
export function canonical(id: string): string {
  return id
    .toLowerCase()
    .replaceAll(/(?<=\D)[-_ ]|[-_ ](?=\D)|#/g, "")
    .replaceAll(/(?<![\d.])0+(?=\d)/g, "");
}

/** What comes before the number: `us` for `US-001`, and nothing for `1.2`. */
export function stemOf(id: string): string {
  return /^\D*/.exec(canonical(id))?.[0] ?? "";
}

/** What comes after the letters: `1` for `US-001`. */
export function numberOf(id: string): string {
  return canonical(id).replace(/^\D+/, "");
}

/** Whether `id` numbers a part of `whole`, as `2.1` and `2a` do of `Task 2`. */
export function isPartOf(id: string, whole: string): boolean {
  const [part, start] = [numberOf(id), numberOf(whole)];
  return part.startsWith(start) && /^\D/.test(part.slice(start.length));
}

/** Finds tasks by an id as people spell it, or by its bare number where that is unambiguous. */
export function indexById<T extends { id: string; key: string }>(
  tasks: readonly T[],
): (id: string) => T | undefined {
  // A given id is set last, so that it wins over another task's position.
  const ranked = tasks.toSorted((a, b) => Number(a.id === a.key) - Number(b.id === b.key));
  const exact = new Map<string, T>();
  for (const task of ranked) exact.set(task.id.toLowerCase(), task).set(task.key.toLowerCase(), task);
  const spelled = remembered(() => new Map(ranked.map((task) => [canonical(task.id), task])));
  const numbered = remembered(() => {
    const only = new Map<string, T | undefined>();
    for (const task of ranked) only.set(numberOf(task.id), only.has(numberOf(task.id)) ? undefined : task);
    return only;
  });
  return (id) =>
    exact.get(id.toLowerCase()) ??
    spelled().get(canonical(id)) ??
    (/^(?:task|t|任务|任務)?\d/.test(canonical(id)) ? numbered().get(numberOf(id)) : undefined);
}

/** A heading from its first letter or digit on. */
export function undecorated(heading: string): string {
  return /^[a-z\d]/i.test(heading) ? heading : heading.replace(/^[^\p{L}\d]+/u, "");
}

/** The same for `Phase 2: Export` and `phase 2`, and nothing for a title with no ordinal. */
export function ordinalOf(title: string): string | undefined {
  const ordinal = leadingOrdinal(undecorated(title));
  return ordinal && canonical(ordinal);
}
