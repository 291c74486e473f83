import { requireWithin } from "./limits.ts";

/** Replaces the text between two offsets. */
export interface Edit {
  from: number;
  to: number;
  text: string;
}

/** Terminal colour codes, and the BOM of a file or of one that was joined to it. */
// oxlint-disable-next-line no-control-regex -- A colour code starts with one.
const UNSEEN = /\u001B(?:\[[\d;:]*[mK]|\(B)|^\uFEFF/gm;

/** A file's text by lines, counted from 0. It is changed only through edits, so all other bytes survive. */
export class Source {
  /** What a reader sees of the file. Every offset is into this. */
  readonly text: string;
  /** What messages call the file. */
  readonly label: string;
  /** Without line ends, and with odd spaces made plain. */
  readonly lines: string[];
  readonly eol: string;
  readonly #stored: string;
  readonly #starts = [0];

  constructor(stored: string, label: string) {
    requireWithin("characters", stored.length, label);
    this.#stored = stored;
    this.text = stored.replaceAll(UNSEEN, "");
    this.label = label;
    this.lines = this.text.replaceAll(/[\u00A0\u2007\u2028\u2029\u202F\u3000]/g, " ").split(/\r\n?|\n/);
    requireWithin("lines", this.lines.length, label);
    this.eol = /\r\n?|\n/.exec(stored)?.[0] ?? "\n";
    for (const end of this.text.matchAll(/\r\n?|\n/g)) this.#starts.push(end.index + end[0].length);
  }

  line(index: number): string {
    return this.lines[index] ?? "";
  }

  offsetOf(line: number): number {
    return this.#starts[line] ?? this.text.length;
  }

  lineAt(offset: number): number {
    let [low, high] = [0, this.#starts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.offsetOf(middle) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** Puts `text` in place of the lines from `start` up to `end`. Empty text removes them. */
  replace(start: number, end: number, text: string): Edit {
    const [from, to] = [this.offsetOf(start), this.offsetOf(end)];
    const body = text.replaceAll("\n", this.eol);
    if (text === "") return { from, to, text };
    return { from, to, text: start >= this.lines.length ? this.eol + body : body + this.eol };
  }

  insert(line: number, text: string): Edit {
    return this.replace(line, line, text);
  }

  /** The stored text with the edits made. Those at one offset keep their order, with insertions first. */
  edited(edits: readonly Edit[]): string {
    const unseen = [...this.#stored.matchAll(UNSEEN)].toReversed();
    let [result, done, shift] = ["", 0, 0];
    const storedAt = (offset: number): number => {
      while ((unseen.at(-1)?.index ?? Infinity) <= offset + shift) shift += unseen.pop()?.[0].length ?? 0;
      return offset + shift;
    };
    for (const { from, to, text } of edits.toSorted((a, b) => a.from - b.from || a.to - b.to)) {
      result += this.#stored.slice(done, storedAt(from)) + text;
      done = Math.max(done, to > from ? storedAt(to - 1) + 1 : storedAt(from));
    }
    return result + this.#stored.slice(done);
  }
}
