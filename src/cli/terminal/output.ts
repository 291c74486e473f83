import { stripVTControlCharacters, styleText } from "node:util";
import { plainText } from "../../shell/plain-text.ts";
import { mask, masker } from "../../shell/secrets.ts";

export const LEVELS = ["debug", "info", "warn", "error"] as const;
export type Level = (typeof LEVELS)[number];

export type Style = "bold" | "dim" | "green" | "yellow" | "red" | "cyan";
export type Span = string | { style: Style; text: string };
/** Text stays data until `render`, so that nothing from a model or a plan can command the terminal. */
export type Line = string | readonly Span[] | Prose;

type Wrap = (text: string, columns: number) => string;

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

export function styled(style: Style, text: string): Span {
  return { style, text };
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
  readonly #wrap: Wrap;

  /** Measuring text takes a while to load, and a pipe has no width to fit. */
  static async open(flags: OutputFlags): Promise<Output> {
    return new Output(flags, process.stdout.isTTY ? (await import("./wrap.ts")).wrapped : (text) => text);
  }

  private constructor({ json = false, color = true, logLevel = "info" }: OutputFlags, wrap: Wrap) {
    this.#wrap = wrap;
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

  /** The lines as text, with no line break after the last. */
  render(lines: readonly Line[]): string {
    const hideSecrets = masker();
    return lines.map((line) => this.#renderLine(line, hideSecrets)).join("\n");
  }

  #renderLine(line: Line, hideSecrets: (text: string) => string): string {
    const paint = (span: Span): string => {
      if (typeof span === "string") return plainText(span);
      return this.rich ? styleText(span.style, plainText(span.text)) : plainText(span.text);
    };
    const painted = (spans: string | readonly Span[]): string =>
      hideSecrets([spans].flat().map(paint).join(""));
    if (typeof line === "string" || !("lead" in line)) return painted(line);
    const lead = painted(line.lead);
    const margin = stripVTControlCharacters(lead).length;
    const body = this.#wrap(painted(line.body), process.stdout.columns - margin);
    return lead + body.replaceAll(/\n(?=.)/g, `\n${" ".repeat(margin)}`);
  }

  print(lines: readonly Line[]): void {
    if (lines.length > 0) process.stdout.write(`${this.render(lines)}\n`);
  }

  /** One line of JSON. It escapes the control characters that JSON itself lets through. */
  printJson(value: object): void {
    const escaped = (character: string): string => `\\u00${character.charCodeAt(0).toString(16)}`;
    const shown = "stack" in value && !this.shows("debug") ? { ...value, stack: undefined } : value;
    const hideSecrets = masker();
    const json = JSON.stringify(shown, (_key, each: unknown) =>
      typeof each === "string" ? hideSecrets(each) : each,
    );
    process.stdout.write(`${json.replaceAll(/[\u007F-\u009F]/g, escaped)}\n`);
  }

  /** A command's result: the value with `--json`, and else the lines. */
  printResult(value: object, lines: readonly Line[]): void {
    if (this.json) this.printJson(value);
    else this.print(lines);
  }

  printError({ reason, stack }: { reason: string; stack?: string | undefined }): void {
    const more = this.shows("debug") ? stack : "This is a fault of ours. --log-level debug shows where.";
    const text = mask(plainText(stack ? `${reason}\n${more}` : reason));
    process.stderr.write(`${this.#wrap(text, process.stderr.columns ?? Infinity)}\n`);
  }
}
