import type { Status } from "./plan.ts";
import { rememberedByWord } from "./remembered.ts";

/** The first word of each list is the one that is written. */
const ENGLISH: Record<Status, string> = {
  pending:
    "pending|not[ _-](?:started|done|completed?|implemented)|in[ _-]?(?:progress|review)|to[ -]?do|open|planned|incomplete|partial(?:ly)?|wip|failed",
  done: "done|(?:fully |all |100% )?(?:completed?|done|finished|implemented|fixed|resolved|merged|shipped)",
  blocked: "blocked",
  skipped: "skipped|cancell?ed|dropped|obsolete|won'?t ?(?:do|fix)",
};
const LANGUAGES: Record<Status, string>[] = [
  ENGLISH,
  {
    pending: "未完成|未[开開]始|[进進]行中|部分完成|待(?:办|辦|处理|處理|[开開]始|完成|[实實][现現])",
    done: "已完成|完成|已(?:修复|修復|[实實][现現]|解[决決])",
    blocked: "阻塞|已阻塞|受阻",
    skipped: "跳过|已?跳[过過]|已?取消",
  },
  {
    pending: "未着手|未完了|作業中",
    done: "完了|(?:実装|対応)済み?",
    blocked: "ブロック",
    skipped: "スキップ",
  },
  { pending: "미완료|진행 ?중|대기", done: "완료|완료됨", blocked: "차단됨", skipped: "건너뜀" },
  {
    pending: "pendente|em (?:andamento|progresso)|a fazer|parcial",
    done: "concluído|conclu[ií]d[oa]|feit[oa]|(?:finalizad|implementad|complet)[oa]",
    blocked: "bloqueado|bloqueada",
    skipped: "cancelado|cancelada",
  },
  {
    pending: "pendiente|en (?:curso|progreso)",
    done: "completado|completada|hech[oa]|terminad[oa]",
    blocked: "bloqueado",
    skipped: "cancelado",
  },
  { pending: "à faire|en cours", done: "terminé|terminée|fait", blocked: "bloqué", skipped: "annulé" },
  {
    pending: "offen|in arbeit",
    done: "erledigt|abgeschlossen|fertig",
    blocked: "blockiert",
    skipped: "verworfen",
  },
  {
    pending: "в работе|не начат[оа]?",
    done: "готово|(?:выполнен|завершен|сделан)[оа]?",
    blocked: "заблокировано",
    skipped: "отменено",
  },
];
/** These tell a status where one is asked for, and beside a title mean other things. */
const ANSWERS = {
  pending: "no|false|ready|approved|draft",
  done: "yes|true|pass(?:ed|ing)?|success|closed|verified|100%",
};
const EMOJI: Record<Status, string> = { pending: "⬜", done: "✅", blocked: "⛔", skipped: "⏭️" };

const END_OF_WORD = "(?![a-zà-ÿа-я])";
export const STATUS_EMOJI = "(?:(?:[✅✔✓☑⬜☐⏳⛔⏭❌✗]|🔲|🔄|🚧)\uFE0F?)";
export const STATUS_WORD = `(?:${LANGUAGES.flatMap((words) => Object.values(words)).join("|")})${END_OF_WORD}`;

const ANY_EMOJI = /^(?:[✓✗☐]|\p{Extended_Pictographic})\uFE0F?/u;
const WORD = new RegExp(
  `^[\\s*_]*(${STATUS_WORD}|(?:${ANSWERS.pending}|${ANSWERS.done})${END_OF_WORD})`,
  "i",
);
/** What takes a word back: "Done except for the tests", "完成 50%", and a template's "done | blocked". */
const HEDGE =
  /^(?:[\s*_,;，(（—–-]*(?:partial|mostly|except|but\b|not (?:yet|\w+ed)\b|pending|awaiting|\d\d?%|部分)|[?度率中]|\s*[|/,]\s*(?:open|todo|blocked|failed|pending|in.progress)\b)/i;

/** A status as people write it: an emoji, a word, or both. */
interface Phrase {
  status: Status;
  emoji: string;
  word: string;
  length: number;
  /** The words after it take it back, so it is pending whatever it says. */
  isHedged: boolean;
}

/** The phrase that a text starts with. It is empty, and pending, when the text starts with none. */
export function phraseAt(text: string): Phrase {
  const emoji = ANY_EMOJI.exec(text)?.[0] ?? "";
  const [spaced = "", word = ""] = WORD.exec(text.slice(emoji.length)) ?? [];
  const length = emoji.length + spaced.length;
  const isHedged = length > 0 && HEDGE.test(text.slice(length, length + 40));
  const status = isHedged ? "pending" : word ? meaningOf(word).status : statusOfEmoji(emoji);
  return { status, emoji, word, length, isHedged };
}

/** Says `status` as `old` says its own: with an emoji or without, in the same language and letter case. */
export function rephrased(old: string, status: Status): string {
  const { emoji, word, length } = phraseAt(old);
  if (emoji && length === old.length && !word) return EMOJI[status];
  const [written = ""] = meaningOf(word).language[status].split("|");
  const gap = /^[\s*_]*/.exec(old.slice(emoji.length))?.[0] ?? "";
  return (emoji && EMOJI[status]) + gap + casedLike(word || old, written);
}

function statusOfEmoji(emoji: string): Status {
  if (/[✅✔✓☑]/.test(emoji)) return "done";
  return emoji.startsWith("⛔") ? "blocked" : emoji.startsWith("⏭") ? "skipped" : "pending";
}

const meaningOf = rememberedByWord((word): { status: Status; language: Record<Status, string> } => {
  const isAmong = (words: string): boolean => new RegExp(`^(?:${words})$`, "i").test(word);
  for (const language of LANGUAGES) {
    const status = (Object.keys(language) as Status[]).find((each) => isAmong(language[each]));
    if (status) return { status, language };
  }
  return { status: isAmong(ANSWERS.done) ? "done" : "pending", language: ENGLISH };
});

function casedLike(model: string, word: string): string {
  if (model === model.toLowerCase()) return word;
  return model === model.toUpperCase() ? word.toUpperCase() : word.charAt(0).toUpperCase() + word.slice(1);
}
