import type { Report } from "../../agent/tools/finish-task.ts";
import type { Task } from "../../plan/plan.ts";
import { clip } from "../../shell/clip.ts";
import { oneLine } from "../../shell/plain-text.ts";

export const TASK_TRAILER = "Ralph-Task";

const WIDTH = 72;
const MAX_BODY_CHARS = 1500;
const CONVENTIONAL = /^(feat|fix|docs|test|refactor|perf|build|ci|chore|style)(\(.+?\))?!?: /;

/** The message that the hooks see. */
export function messageFor(tasks: readonly Task[], report: Report): string {
  const body = wrapped(clip(oneLine(report.summary), MAX_BODY_CHARS));
  const trailers = tasks.map(({ id }) => `${TASK_TRAILER}: ${oneLine(id)}`).join("\n");
  const subject = clip(oneLine(report.commit_subject ?? ""), WIDTH * 2) || subjectFor(tasks);
  return `${[subject, body, trailers].filter(Boolean).join("\n\n")}\n`;
}

/** Adds what the change passed, which is known only after the hooks have run. */
export function withEvidence(
  message: string,
  tasks: readonly Task[],
  checks: readonly string[],
  reviewers: readonly string[],
): string {
  const lines = message.trimEnd().split("\n");
  const ids = tasks.map(({ id }) => `${TASK_TRAILER}: ${oneLine(id)}`);
  const evidence = [
    ...(checks.length > 0 ? checks : ["none"]).map((check) => `Ralph-Check: ${clip(oneLine(check), 200)}`),
    ...reviewers.map((name) => `Ralph-Reviewed-By: ${oneLine(name)}`),
  ];
  // A hook may have rewritten the message, or put a paragraph after our trailers.
  const kept = lines
    .filter((line, at) => at === 0 || !line.startsWith(`${TASK_TRAILER}: `))
    .join("\n")
    .trimEnd();
  const endsInTrailers = /\n\n([\w-]+: .*\n)+$/.test(`${kept}\n`) && lines.at(-1) !== ids.at(-1);
  return `${kept}\n${endsInTrailers ? "" : "\n"}${[...ids, ...evidence].join("\n")}\n`;
}

function subjectFor(tasks: readonly Task[]): string {
  const ids = ` (${tasks.map(({ id }) => oneLine(id)).join(", ")})`;
  const title = oneLine(tasks.at(-1)?.title ?? "").replace(/[.。]$/, "");
  const lowered = title.replace(/^\p{Lu}(?!\p{Ll}*\p{Lu})/u, (letter) => letter.toLowerCase());
  const typed = CONVENTIONAL.test(lowered) ? lowered : `feat: ${lowered}`.replace(/^feat: fix:? /, "fix: ");
  return clip(typed, Math.max(WIDTH - ids.length - 1, WIDTH / 2)) + ids;
}

/** A line that git would take for a comment, a divider or a trailer of ours is indented. */
function wrapped(text: string): string {
  const lines = text.match(new RegExp(`\\S.{0,${WIDTH - 1}}(?= |$)|\\S{1,${WIDTH}}`, "gu")) ?? [];
  return lines.map((line) => (/^(#|---|Ralph-)/i.test(line) ? ` ${line}` : line)).join("\n");
}
