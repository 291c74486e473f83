import type { Status } from "./plan.ts";
import type { Edit, Source } from "./source.ts";

/** A stretch of a file that tells a task's status. */
export interface Sign {
  /**
   * A `box` is the character in `[x]`, a `flag` is true or false, and a `word` is the value of a Status field.
   * A `badge` decorates a heading, and a `criterion` is one of a task's boxes when all of them are ticked.
   */
  kind: "box" | "flag" | "word" | "badge" | "criterion";
  status: Status;
  /** A status whose usual mark means something else in this plan. */
  cannotSay?: Status;
  from: number;
  to: number;
}

export const BOXES: Record<Status, string> = { pending: " ", done: "x", blocked: "!", skipped: "-" };
const EMOJI: Record<Status, string> = { pending: "⬜", done: "✅", blocked: "⛔", skipped: "⏭️" };
const CHINESE: Record<Status, string> = {
  pending: "未完成",
  done: "已完成",
  blocked: "阻塞",
  skipped: "跳过",
};

export const STATUS_EMOJI = "(?:[✅✔✓☑⬜☐🔲⏳🔄🚧⛔⏭❌]\uFE0F?)";
const WORDS: [Status, string][] = [
  [
    "pending",
    "not[ _-](?:started|done|completed?)|in[ _-]?(?:progress|review)|to[ -]?do|pending|open|planned|ready|incomplete|partial|wip|no|false|未完成|未[开開]始|[进進]行中|待(?:办|辦|处理|處理|[开開]始)|未着手|pendente|pendiente",
  ],
  [
    "done",
    "done|completed?|finished|closed|passed|passing|implemented|fixed|resolved|merged|shipped|yes|true|已?完成|完了|conclu[ií]d[oa]|completad[oa]|terminé|erledigt",
  ],
  ["blocked", "blocked|已?阻塞|受阻"],
  ["skipped", "skipped|cancell?ed|won'?t ?(?:do|fix)|已?跳[过過]|已?取消"],
];
export const STATUS_WORD = `(?:${WORDS.map(([, words]) => words).join("|")})(?![a-z])`;
const MEANINGS = WORDS.map(([status, words]) => ({ status, pattern: new RegExp(`^(?:${words})$`, "i") }));
const VALUE = new RegExp(
  `^([\\s*_\`"[]*)(${STATUS_EMOJI}|\\p{Extended_Pictographic}\uFE0F?)?[\\s*_]*(${STATUS_WORD})?`,
  "iu",
);

export function statusOfBox(mark: string): Status {
  if (/[x✓✔✅]/i.test(mark)) return "done";
  return mark === "!" ? "blocked" : mark === "-" ? "skipped" : "pending";
}

/** Reads a value such as `✅ Done (abc123)` that stands at `offset`. Words that it does not know are pending. */
export function signOfValue(value: string, offset: number): Sign {
  const box = /^([\s*`]*)\[([ x!~/-])\]/i.exec(value);
  if (box) {
    const from = offset + (box[1] ?? "").length + 1;
    return { kind: "box", status: statusOfBox(box[2] ?? ""), from, to: from + 1 };
  }
  const [whole = "", lead = "", emoji = "", word = ""] = VALUE.exec(value) ?? [];
  const meaning = MEANINGS.find(({ pattern }) => pattern.test(word))?.status;
  const status =
    meaning ?? (emoji === "⛔" ? "blocked" : emoji.startsWith("⏭") ? "skipped" : statusOfBox(emoji));
  const length = word
    ? whole.length
    : emoji
      ? lead.length + emoji.length
      : value.replace(/(?<![*`"])[*`"]+$/, "").length;
  const kind = /^(?:true|false)$/i.test(word) ? "flag" : "word";
  return { kind, status, from: offset + lead.length, to: offset + Math.max(length, lead.length) };
}

/** A tick anywhere counts. */
export function statusOf(signs: readonly { status: Status }[]): Status {
  const ranked: Status[] = ["done", "skipped", "blocked"];
  return ranked.find((status) => signs.some((sign) => sign.status === status)) ?? "pending";
}

/** Whether the sign can be rewritten to say this status. */
export function canSay(sign: Sign, status: Status): boolean {
  if (status === sign.cannotSay) return false;
  if (sign.kind === "box" || sign.kind === "word" || sign.status === status) return true;
  return sign.kind === "flag" && (status === "done" || status === "pending");
}

/** Makes each sign say `status`, or at least stop saying anything else. `peers` show the file's own wording. */
export function restate(
  source: Source,
  signs: readonly Sign[],
  status: Status,
  peers: readonly Sign[],
): Edit[] {
  return signs.flatMap((sign) => {
    const wanted = canSay(sign, status) ? status : "pending";
    if (wanted === sign.status) return [];
    const peer = sign.kind === "word" && wanted !== "pending" && peers.find(says(wanted));
    const text = peer ? textOf(source, peer) : spell(sign, wanted, textOf(source, sign));
    return [{ from: sign.from, to: sign.to, text }];
  });
}

function says(status: Status): (sign: Sign) => boolean {
  return (sign) => sign.kind === "word" && sign.status === status;
}

function textOf(source: Source, sign: Sign): string {
  return source.text.slice(sign.from, sign.to);
}

function spell(sign: Sign, status: Status, old: string): string {
  switch (sign.kind) {
    case "box":
    case "criterion":
      return BOXES[status];
    case "flag":
      return String(status === "done");
    case "badge":
      return "";
    case "word": {
      const [, , emoji = ""] = VALUE.exec(old) ?? [];
      const [, gap = "", word = ""] = /^([\s*_]*)(.*)$/.exec(old.slice(emoji.length)) ?? [];
      return (emoji && EMOJI[status]) + gap + (emoji && !word ? "" : wordLike(word, status));
    }
  }
}

function wordLike(old: string, status: Status): string {
  if (/\p{Script=Han}/u.test(old)) return CHINESE[status];
  if (old === old.toLowerCase()) return status;
  return old === old.toUpperCase() ? status.toUpperCase() : status.charAt(0).toUpperCase() + status.slice(1);
}
