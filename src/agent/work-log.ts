import { clip } from "../shell/clip.ts";
import { excerpt } from "../shell/excerpt.ts";
import type { ToolResult } from "./backend.ts";
import { ASK_USER } from "./tools/ask-user.ts";

const SHORT = 200;
const MAX_EDIT_CHARS = 2000;
/** What a recap gives to a failing command, however much has come after it. */
const FAILURE_SHARE = 1 / 8;
const CHANGES_A_FILE = /^(write|edit|delete|move)_file$/;
/** About 32,000 tokens. Sooner, and the cache that shedding breaks would cost more than it saves. */
const HEAVY_CHARS = 120_000;

interface Entry {
  line: string;
  /** What the step showed, or for an edit, what it wrote. */
  detail: string;
}

/** What a model has done so far, in a form that a fresh conversation can go on from. */
export class WorkLog {
  readonly #entries: Entry[] = [];
  readonly #answers: string[] = [];
  readonly #changed = new Set<string>();
  /** The latest command, if it failed: what the model is trying to mend. */
  #failure: Entry | undefined;
  #remark = "";
  /** This conversation's results, in characters: those that the model has answered, and those that it has not. */
  #output = { seen: 0, unseen: 0, ledToChange: false };

  began(): void {
    this.#output = { seen: 0, unseen: 0, ledToChange: false };
  }

  replied(): void {
    this.#output.seen += this.#output.unseen;
    this.#output.unseen = 0;
  }

  said(text: string): void {
    if (this.#remark.length < SHORT * 3) this.#remark += text;
  }

  called(tool: string, subject: string, { ok, text }: ToolResult, args?: unknown): void {
    if (this.#remark.trim())
      this.#entries.push({ line: `- You said: ${clip(this.#remark.trim(), SHORT * 3)}`, detail: "" });
    this.#remark = "";
    const isChange = ok && CHANGES_A_FILE.test(tool);
    if (isChange) this.#changed.add(subject);
    const detail = isChange ? clip(JSON.stringify(args), MAX_EDIT_CHARS) : text;
    this.#output.ledToChange ||= isChange;
    this.#output.unseen += detail.length;
    const entry = { line: `- ${tool} ${clip(subject, SHORT)}${ok ? "" : " (failed)"}`, detail };
    if (tool === "run_command") this.#failure = ok ? undefined : entry;
    if (tool === ASK_USER) this.#answers.push(`You asked: ${subject}\nThe answer: ${text}`);
    else this.#entries.push(entry);
  }

  /** Whether old output is worth shedding. A model that has changed nothing yet still needs all that it read. */
  get isHeavy(): boolean {
    return this.#output.ledToChange && this.#output.seen > HEAVY_CHARS;
  }

  /** The room that a recap needs to show, whole, the results that the model has yet to see. */
  get unseenChars(): number {
    return this.#output.unseen;
  }

  /** The user's answers whole, the files changed, then the newest steps. Empty before the first step. */
  recap(maxChars: number, moreForDetails = 0): string {
    let [forLines, forDetails] = [maxChars / 4, (maxChars * 3) / 4 + moreForDetails];
    const steps: string[] = [];
    for (const entry of this.#entries.toReversed()) {
      const { line, detail } = entry;
      if ((forLines -= line.length) < 0 && steps.length > 0) break;
      // Only the newest step and the failure are cut to fit: a part of another is not worth its tokens.
      const isFailure = entry === this.#failure;
      const room = Math.floor(Math.max(forDetails, isFailure ? maxChars * FAILURE_SHARE : 0));
      const shown = isFailure || steps.length === 0 || detail.length <= room ? excerpt(detail, room) : "";
      forDetails -= shown.length;
      steps.unshift(shown ? `${line}\n${shown}` : line);
    }
    if (steps.length + this.#answers.length === 0) return "";
    const changed = clip([...this.#changed].join(", "), maxChars);
    const intro = `You began this in a conversation that grew too long, so older output is left out. Your changes to ${changed || "files"} are in place.`;
    return ["\n\n# Your work so far", intro, ...this.#answers, steps.join("\n")].join("\n\n");
  }
}
