import { styleText } from "node:util";
import { mask } from "../../shell/secrets.ts";
import { plainText } from "../../shell/plain-text.ts";
import { wrapped } from "./wrap.ts";

export const LEVELS = ["debug", "info", "warn", "error"] as const;
export type Level = (typeof LEVELS)[number];

export type Tone = "bold" | "dim" | "green" | "yellow" | "red" | "cyan";
export type Span = string | { tone: Tone; text: string };
/** Text stays data until `render`, so that nothing from a model or a plan can command the terminal. */
export type Line = string | readonly Span[] | Prose;

/** The only kind of line that is wrapped to fit a terminal. */
interface Prose {
  lead: readonly Span[];
  body: readonly Span[];
}

export interface OutputFlags {
  json?: boolean;
  color?: boolean;
  logLevel?: Level;
}

export function toned(tone: Tone, text: string): Span {
  return { tone, text };
}

/** `body` keeps to the right of `lead`, however many lines it takes. */
export function prose(lead: readonly Span[], ...body: Span[]): Line {
  return { lead, body };
}

/** Standard output and error, and what the flags and the terminal allow there. */
export class Output {
  readonly json: boolean;
  /** Whether colour and redrawing are welcome. */
  readonly rich: boolean;
  /** Whether someone is there to answer. */
  readonly attended: boolean;
  readonly #level: Level;
  readonly #closed = new AbortController();

  constructor({ json = false, color = true, logLevel = "info" }: OutputFlags) {
    const onScreen = process.stdout.isTTY === true && !json;
    this.json = json;
    this.rich = onScreen && color && !process.env.NO_COLOR && process.env.TERM !== "dumb";
    this.attended = onScreen && process.stdin.isTTY === true;
    this.#level = logLevel;
    for (const stream of [process.stdout, process.stderr]) stream.on("error", () => this.#closed.abort());
  }

  /** Fires when the reader has gone, as `head` does. */
  get closed(): AbortSignal {
    return this.#closed.signal;
  }

  shows(level: Level): boolean {
    return LEVELS.indexOf(level) >= LEVELS.indexOf(this.#level);
  }

  render(line: Line): string {
    const paint = (span: Span): string => {
      if (typeof span === "string") return plainText(span);
      return this.rich ? styleText(span.tone, plainText(span.text)) : plainText(span.text);
    };
    const painted = (spans: string | readonly Span[]): string => mask([spans].flat().map(paint).join(""));
    return typeof line === "object" && "lead" in line
      ? wrapped(painted(line.lead), painted(line.body), process.stdout.columns)
      : painted(line);
  }

  print(lines: readonly Line[]): void {
    process.stdout.write(lines.map((line) => `${this.render(line)}\n`).join(""));
  }

  /** One line of JSON. It escapes the control characters that JSON itself lets through. */
  data(value: object): void {
    const escaped = (character: string): string => `\\u00${character.charCodeAt(0).toString(16)}`;
    const shown = "stack" in value && !this.shows("debug") ? { ...value, stack: undefined } : value;
    process.stdout.write(`${JSON.stringify(shown).replaceAll(/[\u007F-\u009F]/g, escaped)}\n`);
  }

  /** A command's result: the value with `--json`, and else the lines. */
  answer(value: object, lines: readonly Line[]): void {
    if (this.json) this.data(value);
    else this.print(lines);
  }

  complain({ reason, stack }: { reason: string; stack?: string | undefined }): void {
    const more = this.shows("debug") ? stack : "This is a fault of ours. --log-level debug shows where.";
    const text = mask(plainText(stack ? `${reason}\n${more}` : reason));
    process.stderr.write(`${wrapped("", text, process.stderr.columns)}\n`);
  }
}
