import { createLogUpdate } from "log-update";
import type { Line, Output } from "./output.ts";

const FRAME_MS = 100;

export interface Size {
  columns: number;
  rows: number;
}

/** Shares standard output between lines that stay, streamed text, a live footer and a prompt. */
export class Screen {
  readonly #output: Output;
  readonly #update = createLogUpdate(process.stdout, { showCursor: true });
  #footer: ((size: Size) => Line[]) | undefined;
  #clock: NodeJS.Timeout | undefined;
  /** What has come while a prompt has the terminal. */
  #held: string[] | undefined;
  #midLine = false;

  constructor(output: Output) {
    this.#output = output;
  }

  print(lines: readonly Line[]): void {
    if (lines.length === 0) return;
    this.#endLine();
    this.#write(lines.map((line) => `${this.#output.render(line)}\n`).join(""));
  }

  stream(text: string): void {
    this.#write(this.#output.render(text));
  }

  /** Keeps these lines below all else until `close`. They must fit the size that they are given. */
  showFooter(footer: (size: Size) => Line[]): void {
    this.#footer = footer;
    this.#clock = setInterval(() => this.#draw(), FRAME_MS).unref();
  }

  /** Gives the terminal to a prompt, and holds back all else until it is over. */
  async lend<T>(prompt: () => Promise<T>): Promise<T> {
    this.#endLine();
    this.#erase();
    const held: string[] = (this.#held = []);
    try {
      return await prompt();
    } finally {
      this.#held = undefined;
      this.#write(held.join(""));
    }
  }

  close(): void {
    clearInterval(this.#clock);
    this.#erase();
    this.#footer = undefined;
    this.#endLine();
  }

  #write(text: string): void {
    if (text === "") return;
    this.#midLine = !text.endsWith("\n");
    if (this.#held) return void this.#held.push(text);
    this.#erase();
    process.stdout.write(text);
    this.#draw();
  }

  #endLine(): void {
    if (this.#midLine) this.#write("\n");
  }

  #erase(): void {
    if (this.#footer) this.#update.clear();
  }

  #draw(): void {
    const { columns, rows } = process.stdout;
    // A terminal that nobody has given a size reports none.
    if (!this.#footer || this.#held || !columns || !rows) return;
    const lines = this.#footer({ columns: columns - 1, rows: rows - 1 });
    this.#update(lines.map((line) => this.#output.render(line)).join("\n"));
  }
}
