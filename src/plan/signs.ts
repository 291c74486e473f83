import type { Status } from "./plan.ts";
import type { Edit, Source } from "./source.ts";
import { phraseAt, rephrased } from "./status-words.ts";

/** A stretch of a file that tells a task's status. */
export interface Sign {
  /**
   * A `box` is the character in `[x]`, a `flag` is true or false, a `word` is the value of a Status field, and a
   * `badge` stands beside a title. Two can only say "done": a `strike` is one end of `~~a title~~`, and a
   * `criterion` is one of a task's boxes when all of them are ticked. A `hint` may be about something else: it is
   * never rewritten, and only keeps a task from being presumed done.
   */
  kind: "box" | "flag" | "word" | "badge" | "strike" | "criterion" | "hint";
  status: Status;
  /** A status whose usual mark means something else in this plan. */
  cannotSay?: Status;
  from: number;
  to: number;
}

export const BOXES: Record<Status, string> = { pending: " ", done: "x", blocked: "!", skipped: "-" };
const RANKED: Status[] = ["done", "skipped", "blocked"];

/** The box whose `mark` stands at `offset`. */
export function signOfBox(mark: string, offset: number): Sign {
  const status = /[x✓✔✅]/i.test(mark) ? "done" : (RANKED.find((each) => BOXES[each] === mark) ?? "pending");
  return { kind: "box", status, from: offset, to: offset + mark.length };
}

/** Reads a value such as `✅ Done (abc123)` that stands at `offset`. Words that it does not know are pending. */
export function signOfValue(value: string, offset: number): Sign {
  const [, beforeBox, mark] = /^([\s*`]*\[)([ x!~/-])\]/i.exec(value) ?? [];
  if (beforeBox && mark) return signOfBox(mark, offset + beforeBox.length);
  const lead = /^(?:~~[^~]+~~)?[\s*_`"[]*/.exec(value)?.[0].length ?? 0;
  const { status, word, length, isHedged } = phraseAt(value.slice(lead));
  const end = length > 0 && !isHedged ? lead + length : value.replace(/(?<![*`"])[*`"]+$/, "").length;
  const kind = /^(?:true|false)$/i.test(word) ? "flag" : "word";
  return { kind, status, from: offset + lead, to: offset + Math.max(end, lead) };
}

/** A tick anywhere counts. */
export function statusOf(signs: readonly Sign[]): Status {
  return RANKED.find((status) => signs.some((sign) => sign.status === status)) ?? "pending";
}

/** For signs that each tell of a part of one task: none says "done" while another is open. */
export function unanimous(signs: readonly Sign[]): Sign[] {
  const isOpen = signs.some(({ status }) => status === "pending");
  return signs.map((sign) => (isOpen && sign.status === "done" ? { ...sign, status: "pending" } : sign));
}

/** A task with no status of its own is done when someone has ticked every box in it. */
export function whenAllTicked(boxes: readonly Sign[]): Sign[] {
  const areTicked = boxes.every(({ status }) => status === "done");
  return areTicked ? boxes.map((box) => ({ ...box, kind: "criterion" })) : [];
}

/** Whether the sign can be rewritten to say this status. */
export function canSay(sign: Sign, status: Status): boolean {
  if (status === sign.cannotSay || sign.kind === "hint") return false;
  if (sign.kind === "strike" || sign.kind === "criterion") return status === "done";
  return sign.kind !== "flag" || status === "done" || status === "pending";
}

/** Makes each sign say `status`, or at least stop saying anything else. `peers` show the file's own wording. */
export function restate(
  source: Source,
  signs: readonly Sign[],
  status: Status,
  peers: readonly Sign[],
): Edit[] {
  const textOf = ({ from, to }: Sign): string => source.text.slice(from, to);
  return signs.flatMap((sign) => {
    const wanted = canSay(sign, status) ? status : "pending";
    if (wanted === sign.status) return [];
    const isModel = (peer: Sign): boolean =>
      peer.kind === "word" && peer.status === wanted && !/[*_]/.test(textOf(peer) + textOf(sign));
    const model = sign.kind === "word" && wanted !== "pending" && peers.find(isModel);
    const text = model ? textOf(model) : spell(sign, wanted, textOf(sign));
    return [{ from: sign.from, to: sign.to, text }];
  });
}

function spell({ kind }: Sign, status: Status, old: string): string {
  if (kind === "box" || kind === "criterion") return BOXES[status];
  if (kind === "flag") return String(status === "done");
  return kind === "strike" ? "" : rephrased(old, status);
}
