import { excerpt } from "../shell/excerpt.ts";
import type { ToolResult } from "./backend.ts";
import { ASK_USER } from "./tools/ask-user.ts";
import { clip } from "./tools/text-file.ts";

const SHORT = 200;
const RECENT_RESULTS = 4;
const CHANGES_A_FILE = /^(write|edit|delete|move)_file$/;

interface Entry {
  line: string;
  result?: string | undefined;
}

/** What a model has done so far, in a form that a fresh conversation can go on from. */
export class Trail {
  readonly #entries: Entry[] = [];
  readonly #answers: string[] = [];
  readonly #changed = new Set<string>();
  #remark = "";

  said(text: string): void {
    if (this.#remark.length < SHORT * 3) this.#remark += text;
  }

  called(tool: string, subject: string, { ok, text }: ToolResult): void {
    if (this.#remark.trim())
      this.#entries.push({ line: `You said: ${clip(this.#remark.trim(), SHORT * 3)}` });
    this.#remark = "";
    if (ok && CHANGES_A_FILE.test(tool)) this.#changed.add(subject);
    if (tool === ASK_USER) this.#answers.push(`You asked: ${subject}\nThe answer: ${text}`);
    else
      this.#entries.push({ line: `${tool} ${clip(subject, SHORT)}${ok ? "" : " (failed)"}`, result: text });
    const old = this.#entries.at(-RECENT_RESULTS - 1);
    if (old) old.result = undefined;
  }

  /** The user's answers whole, the files changed, then as many of the newest steps as fit. Empty before the first step. */
  recap(maxChars: number): string {
    const steps: string[] = [];
    let room = maxChars;
    for (const { line, result } of this.#entries.toReversed()) {
      const step = `- ${line}${result ? `\n${excerpt(result, Math.floor(room / 3))}` : ""}`;
      room -= step.length;
      if (room < 0) break;
      steps.unshift(step);
    }
    if (steps.length + this.#answers.length === 0) return "";
    const changed = clip([...this.#changed].join(", "), maxChars);
    const intro = `You began this in a conversation that grew too long. Your changes to ${changed || "files"} are in place.`;
    return ["\n\n# Your work so far", intro, ...this.#answers, steps.join("\n")].join("\n\n");
  }
}
