import { indexById } from "./ids.ts";
import type { Task } from "./plan.ts";

const RANGE = /^(.*?\d) ?(?:[-–—~]|\.{2,3}|to|through) ?(\D{0,12}\d[\d.]*)$/;
/** A range is spelled out up to this length, which keeps the lists of tasks short. */
const LONGEST_RANGE = 50;

/** Makes a function that gives the tasks that an id or a range of ids names, and none for any other text. */
export function referenceReader(tasks: readonly Task[]): (piece: string) => Task[] {
  const byId = indexById(tasks);
  const positions = new Map<Task | undefined, number>(tasks.map((task, index) => [task, index]));
  return (piece) => {
    const named = byId(piece);
    if (named) return [named];
    const [start, end] = endsOf(piece).map((id) => positions.get(byId(id)));
    const isRange = start !== undefined && end !== undefined && end - start < LONGEST_RANGE;
    return isRange ? tasks.slice(start, end + 1) : [];
  };
}

/** The first and last id of what may be a range. */
export function endsOf(piece: string): string[] {
  return RANGE.exec(piece.slice(0, 60))?.slice(1) ?? [];
}

/** Splits a list such as "Tasks 1, 2 and 4 (the schema)". */
export function piecesOf(list: string): string[] {
  return list
    .replaceAll(/[(（][^()（）]*[)）]|[`[\]"]/g, "")
    .split(/[,，;；、&+]| and |[和及]/)
    .map((piece) => piece.trim().replaceAll(/^(?:and|tasks|stories|after) |[.。_]$/gi, ""))
    .filter(Boolean);
}
