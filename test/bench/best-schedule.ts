// Seeded mixes of tasks, and the time that they would take a loop that costs nothing.
import type { Size } from "../../src/plan/size.ts";
import { times } from "./table.ts";

/** It may wait only for tasks before it, by their index. */
export interface Piece {
  seconds: number;
  after: number[];
  /** What its plan says. */
  size?: Size;
}

/** Ten tasks of 2 to 8 s, most of them short. Each waits for each earlier one with the chance `density`. */
export function mix(seed: number, density: number): Piece[] {
  const random = seeded(seed * 7919);
  return times(10).map((_, at) => ({
    seconds: 2 + Math.floor(random() ** 2 * 7),
    after: [...Array(at).keys()].filter(() => random() < density),
  }));
}

/** With the sizes of a Planner whose guess at each length is anywhere from half of it to twice it. */
export function roughlySized(pieces: Piece[], seed: number): Piece[] {
  const random = seeded(seed * 104_729);
  return pieces.map((piece) => {
    const guess = piece.seconds * 2 ** (2 * random() - 1);
    return { ...piece, size: guess < 3 ? "small" : guess < 6 ? "medium" : "large" };
  });
}

function seeded(state: number) {
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

/**
 * The shortest time there is, for one who knows every length beforehand. It tries each order of the tasks, with
 * each started as early as it can be. Any schedule, sorted by its starts, is such an order, so none is missed.
 */
export function bestSeconds(pieces: Piece[], jobs: number) {
  const tried = new Set<string>();
  const ends = new Map<number, number>();
  let best = Infinity;
  const extend = (freeAt: number[], lastStart: number) => {
    // What is left to decide depends only on which tasks have begun, and on when those still running end.
    const situation = `${lastStart} ${pieces.map((_, at) => ends.has(at) && Math.max(ends.get(at) ?? 0, lastStart)).join()}`;
    if (Math.max(...freeAt) >= best || tried.has(situation)) return;
    tried.add(situation);
    if (ends.size === pieces.length) best = Math.max(...freeAt);
    for (const [at, { seconds, after }] of pieces.entries()) {
      if (ends.has(at) || !after.every((each) => ends.has(each))) continue;
      const [first, ...others] = freeAt.toSorted((a, b) => a - b);
      const start = Math.max(first, lastStart, ...after.map((each) => ends.get(each) ?? 0));
      ends.set(at, start + seconds);
      extend([start + seconds, ...others], start);
      ends.delete(at);
    }
  };
  extend(Array(jobs).fill(0), 0);
  return best;
}

/** The same for one who, like any real loop, learns a length only at its end: the longest chain goes first. */
export function blindSeconds(pieces: Piece[], jobs: number) {
  const chainOf = (at: number): number =>
    1 + Math.max(0, ...pieces.flatMap(({ after }, later) => (after.includes(at) ? [chainOf(later)] : [])));
  const waiting = [...pieces.keys()].toSorted((a, b) => chainOf(b) - chainOf(a));
  const ends = new Map<number, number>();
  for (let now = 0; waiting.length > 0;) {
    const running = [...ends.values()].filter((end) => end > now);
    const next = waiting.findIndex((at) =>
      pieces[at].after.every((each) => (ends.get(each) ?? Infinity) <= now),
    );
    if (next < 0 || running.length === jobs) now = Math.min(...running);
    else for (const at of waiting.splice(next, 1)) ends.set(at, now + pieces[at].seconds);
  }
  return Math.max(...ends.values());
}
