import { closeSync, mkdirSync, openSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { plainText } from "./plain-text.ts";
import { mask } from "./secrets.ts";

/** A log keeps this many characters from the start of the output, and this many from its end. */
const headLimit = 8_000_000;
const tailLimit = 1_000_000;
/** An unfinished line waits for its end, since a key or an escape may be split, but only this long. */
const longestLine = 64_000;
const longestSecret = 8000;
/** As `git config --list` and `git remote -v` show them: in a header, or before the host of a URL. */
const gitCredential = /(\bextraheader ?[= ])[^\n]+/gi;
const urlCredential = /(\bhttps?:\/\/)[^\s/@"']{8,500}(?=@)/gi;

/** A command's output on its way to a file: plain, masked and bounded. */
export class CommandLog {
  readonly #file: number;
  #unfinished = "";
  #head = "";
  #tail = "";
  #dropped = 0;
  #failure: unknown;

  constructor(path: string) {
    mkdirSync(dirname(path), { recursive: true });
    // An earlier command may have left a link here.
    rmSync(path, { force: true });
    this.#file = openSync(path, "wx", 0o600);
  }

  add(chunk: string): void {
    const end = chunk.lastIndexOf("\n") + 1;
    if (end > 0) {
      this.#keep(clean(this.#unfinished + chunk.slice(0, end)));
      this.#unfinished = "";
    }
    this.#unfinished += chunk.slice(end);
    if (this.#unfinished.length > longestLine) {
      const line = clean(this.#unfinished);
      this.#keep(line.slice(0, -longestSecret));
      this.#unfinished = line.slice(-longestSecret);
    }
  }

  /** Returns all that the file holds. Throws if it could not be written, as on a full disk. */
  close(): string {
    this.#keep(clean(this.#unfinished));
    const gap = this.#dropped > 0 ? `\n[${this.#dropped} characters of output were not kept]\n` : "";
    this.#write(gap + this.#tail);
    closeSync(this.#file);
    if (this.#failure) throw this.#failure;
    return this.#head + gap + this.#tail;
  }

  #keep(text: string): void {
    if (this.#head.length < headLimit) {
      this.#head += text;
      this.#write(text);
      return;
    }
    this.#tail += text;
    if (this.#tail.length > 2 * tailLimit) {
      this.#dropped += this.#tail.length - tailLimit;
      this.#tail = this.#tail.slice(-tailLimit);
    }
  }

  #write(text: string): void {
    try {
      writeFileSync(this.#file, text);
    } catch (error) {
      this.#failure ??= error;
    }
  }
}

function clean(text: string): string {
  return mask(plainText(text)).replace(gitCredential, "$1***").replace(urlCredential, "$1***");
}
