/** Telling whether two titles name the same work. */
import { leadingOrdinal } from "./ids.ts";
import type { Task } from "./plan.ts";

const FILLER = /^(?:the|and|for|with|from|add|create|implement|update|make|write|commit|task|[a-z]{1,2})$/;

/** A title without case, spacing or punctuation. */
export function slugOf(title: string): string {
  return (title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [title]).join("-");
}

/** Whether `listed` is `title` with more after it, or shares most of its words. */
export function resemble(listed: string, title: string): boolean {
  if (`${slugOf(listed)}-`.startsWith(`${slugOf(title)}-`)) return true;
  const [these, those] = [wordsOf(listed), wordsOf(title)];
  const shared = [...these].filter((word) => those.has(word)).length;
  const fewest = Math.min(these.size, those.size);
  return these.size === 0 || shared * 2 > fewest || (shared > 1 && shared * 3 >= fewest);
}

/** Whether a title is made of a task's own words, as a summary of what was done in it would be. */
export function drawsOn(title: string, { text }: Task): boolean {
  const [words, known] = [wordsOf(title), wordsOf(text.slice(0, 2000))];
  const shared = [...words].filter((word) => known.has(word)).length;
  return shared > 1 && shared * 3 >= words.size * 2;
}

/** Word stems, and pairs of characters for Chinese. An ordinal, and remarks such as a commit hash, are left out. */
function wordsOf(title: string): Set<string> {
  const text = title
    .slice(leadingOrdinal(title)?.length)
    .toLowerCase()
    .replaceAll(/\([^()]*\)|\b(?:done|completed?)\b/g, " ");
  const words = (text.match(/[^\P{L}\p{Script=Han}]+|\d+/gu) ?? []).filter((word) => !FILLER.test(word));
  const pairs = Array.from(text.matchAll(/(?=(\p{Script=Han}{2}))/gu), (pair) => pair[1] ?? "");
  const found = [...words.map((word) => word.replace(/s$/, "").slice(0, 6)), ...pairs];
  return new Set(found.length > 0 ? found : text.match(/\p{L}+/gu));
}
