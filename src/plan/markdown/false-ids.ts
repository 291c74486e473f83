import { canonical, stemOf } from "../ids.ts";
import type { Candidate } from "./candidates.ts";
import { BOX } from "./head.ts";

/** The id with which a numbering starts, as it may in each phase. */
const FIRST = /^(?:task|step|story|任务|任務)?(?:1\.)?1$/;

/** An id that repeats is a mistake, to be reported, unless it never was an id. */
export function forgetFalseIds(tasks: Candidate[]): void {
  const seen = new Map<string, Candidate>();
  const repeats = tasks.flatMap((task) => {
    const id = canonical(task.head.id ?? "");
    const first = seen.get(id);
    if (id !== "" && !first) seen.set(id, task);
    return first ? [{ id, task, first }] : [];
  });
  const restarts = repeats.some(({ id, task, first }) => FIRST.test(id) && task.parent !== first.parent);
  // Several items may each do a part of one story, and a number by itself only counts the items.
  const isTag = ({ id, task }: (typeof repeats)[number]): boolean =>
    /^(?!t\d|us\d)[a-z]+\d[a-z]?$/i.test(task.head.id ?? "") ||
    (BOX.test(task.block.text) && ["", "us", "story"].includes(stemOf(id)));
  const tags = new Set(repeats.filter(isTag).map(({ id }) => id));
  for (const { head } of tasks) if (restarts || tags.has(canonical(head.id ?? ""))) head.id = undefined;
}
