import { requireWithin } from "./limits.ts";

/** Replaces the stored text between two offsets. */
export interface Edit {
  from: number;
  to: number;
  text: string;
}

/** A file's text by lines, counted from 0. It is changed only through edits, so all other bytes survive. */
export class Source {
  readonly text: string;
  /** What messages call the file. */
  readonly label: string;
  /** Without the BOM and line ends, and with odd spaces made plain. Columns are as stored. */
  readonly lines: string[];
  readonly eol: string;
  readonly #starts: number[];

  constructor(text: string, label: string) {
    requireWithin("characters", text.length, label);
    const start = text.startsWith("\uFEFF") ? 1 : 0;
    this.text = text;
    this.label = label;
    this.lines = text
      .slice(start)
      .replaceAll(/[\u00A0\u2007\u2028\u2029\u202F\u3000]/g, " ")
      .split(/\r\n?|\n/);
    requireWithin("lines", this.lines.length, label);
    this.eol = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
    let next = start;
    this.#starts = this.lines.map(({ length }) => {
      const own = next;
      next += length + (text.startsWith("\r\n", own + length) ? 2 : 1);
      return own;
    });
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

  /** Edits at one offset keep their order, with insertions first. */
  edited(edits: readonly Edit[]): string {
    let [result, done] = ["", 0];
    for (const edit of edits.toSorted((a, b) => a.from - b.from || a.to - b.to)) {
      result += this.text.slice(done, edit.from) + edit.text;
      done = Math.max(done, edit.to);
    }
    return result + this.text.slice(done);
  }
}
