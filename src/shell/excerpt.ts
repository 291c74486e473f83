import { isForeignFrame, isPassing, type Sign, signOf } from "./failure-lines.ts";

const longestLine = 400;
const mostPassesInARow = 10;

/**
 * The text itself if it fits. Otherwise its head, its tail and the lines that tell of a failure,
 * within `maxChars`, with each gap marked by the line numbers that it leaves out.
 */
export function excerpt(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const width = Math.min(longestLine, Math.floor(maxChars / 4));
  const lines = text
    .trimEnd()
    .split("\n")
    .map((line) => withoutMiddle(line, width));
  const failures = failuresIn(lines);
  const all = lines.map((_, index) => index);
  const backwards = all.toReversed();

  // Each step may fill the excerpt up to its share, and passes on what it does not use.
  const choice = new Choice(lines, maxChars);
  choice.take(backwards, 0.15);
  choice.take(all, 0.22);
  choice.take(around(lines, failures.verdict, 4, 24), 0.62);
  choice.take(failures.verdict, 0.85);
  choice.take(around(lines, failures.exception, 2, 8), 0.92);
  choice.take(around(lines, failures.mention, 1, 2), 0.94);
  choice.take(untilPassesOnly(lines, backwards), 0.98);
  choice.take(untilPassesOnly(lines, all), 1);
  // A cut may have split an emoji, and providers refuse half of one.
  return choice
    .render()
    .slice(0, Math.max(maxChars, 0))
    .replace(/\p{Surrogate}/gu, "");
}

function withoutMiddle(line: string, width: number): string {
  if (line.length <= width) return line;
  const end = Math.floor(width / 4);
  return `${line.slice(0, Math.max(width - end - 3, 0))}[…]${line.slice(line.length - end)}`;
}

/** Passing tests often log the same error over and over, so of the fainter signs only the first counts. */
function failuresIn(lines: string[]): Record<Sign, number[]> {
  const found: Record<Sign, number[]> = { verdict: [], exception: [], mention: [] };
  const seen = new Set<string>();
  for (const [index, line] of lines.entries()) {
    const sign = signOf(line);
    if (!sign) continue;
    const shape = line.replace(/\d+/g, "0");
    if (sign === "verdict" || !seen.has(shape)) found[sign].push(index);
    seen.add(shape);
  }
  return found;
}

/** Each of these lines, then its neighbours as far as the next passing test. */
function* around(lines: string[], indexes: number[], before: number, after: number): Generator<number> {
  for (const index of indexes) {
    yield index;
    yield* neighbours(lines, index, 1, after);
    yield* neighbours(lines, index, -1, before);
  }
}

/** A list of passing tests says nothing that its first lines do not, so spare room is not filled with it. */
function* untilPassesOnly(lines: string[], indexes: number[]): Generator<number> {
  let passesInARow = 0;
  for (const index of indexes) {
    passesInARow = isPassing(lines[index] ?? "") ? passesInARow + 1 : 0;
    if (passesInARow > mostPassesInARow) return;
    yield index;
  }
}

function* neighbours(lines: string[], from: number, step: number, count: number): Generator<number> {
  for (let distance = 1; distance <= count; distance++) {
    const index = from + step * distance;
    const line = lines[index];
    if (line === undefined || isPassing(line)) return;
    if (!isForeignFrame(line)) yield index;
  }
}

/** The lines chosen so far, and the room that they and the marks between them take. */
class Choice {
  readonly #lines: string[];
  readonly #room: number;
  readonly #markSize: number;
  readonly #chosen = new Set<number>();
  #used: number;

  constructor(lines: string[], room: number) {
    this.#lines = lines;
    this.#room = room;
    this.#markSize = gapMark(lines.length, lines.length).length + 1;
    this.#used = this.#markSize;
  }

  /** Takes lines in order, until the next would bring the total past this share of the room. */
  take(indexes: Iterable<number>, share: number): void {
    for (const index of indexes) {
      if (this.#chosen.has(index)) continue;
      const newGaps = [index - 1, index + 1].filter((next) => this.#isLeftOut(next)).length - 1;
      const cost = (this.#lines[index] ?? "").length + 1 + newGaps * this.#markSize;
      // The first line may overdraw its share, or a small excerpt of long lines would be all gap.
      if (this.#used + cost > this.#room * (this.#chosen.size > 0 ? share : 1)) return;
      this.#used += cost;
      this.#chosen.add(index);
    }
  }

  render(): string {
    const shown: string[] = [];
    let next = 0;
    for (const index of [...this.#chosen].sort((a, b) => a - b)) {
      if (index > next) shown.push(gapMark(next + 1, index));
      shown.push(this.#lines[index] ?? "");
      next = index + 1;
    }
    if (next < this.#lines.length) shown.push(gapMark(next + 1, this.#lines.length));
    return shown.join("\n");
  }

  #isLeftOut(index: number): boolean {
    return index >= 0 && index < this.#lines.length && !this.#chosen.has(index);
  }
}

function gapMark(first: number, last: number): string {
  return `[… lines ${first}-${last} left out …]`;
}
