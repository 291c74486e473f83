import type { Line, Output } from "./output.ts";

const FRAME_MS = 100;

/** Lines that are drawn again and again below all else. */
export interface Footer {
  draw(): void;
  erase(): void;
}

/** Shares standard output between lines that stay, streamed text, a live footer and a prompt. */
export class Screen {
  readonly #output: Output;
  #footer: Footer | undefined;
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
    this.#write(`${this.#output.render(lines)}\n`);
  }

  stream(text: string): void {
    this.#write(this.#output.render([text]));
  }

  /** Keeps it up to date until `close`. */
  showFooter(footer: Footer): void {
    this.#footer = footer;
    this.#clock = setInterval(() => this.#draw(), FRAME_MS).unref();
  }

  /** Gives the terminal to a prompt, and holds back all else until it is over. */
  async whilePrompting<T>(prompt: () => Promise<T>): Promise<T> {
    this.#endLine();
    this.#footer?.erase();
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
    this.#footer?.erase();
    this.#footer = undefined;
    this.#endLine();
  }

  #write(text: string): void {
    if (text === "") return;
    this.#midLine = !text.endsWith("\n");
    if (this.#held) return void this.#held.push(text);
    this.#footer?.erase();
    process.stdout.write(text);
    this.#draw();
  }

  #endLine(): void {
    if (this.#midLine) this.#write("\n");
  }

  #draw(): void {
    if (!this.#held) this.#footer?.draw();
  }
}
