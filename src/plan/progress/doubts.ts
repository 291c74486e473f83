import { isCode } from "../labels.ts";
import type { Problem, Task } from "../plan.ts";
import type { Progress } from "../progress.ts";
import { fileNamedOver } from "./matching.ts";

const ALL_DONE =
  /^\W*(?:status\W+)?all (?:\d+ )?(?:tasks|stories|phases) (?:are )?(?:complete|done|finished)/i;

/** Warns where PROGRESS.md may say that an open task is finished. Each doubt is told once, however often it arises. */
export function doubtsAboutProgress(progress: Progress, tasks: readonly Task[]): Problem[] {
  const isInDoubt = (task: Task): boolean => task.status === "pending" && !progress.entries.has(task.key);
  const open = tasks.filter(isInDoubt);
  const unclear = new Map(progress.unclear.map(({ task, block }) => [task.key, block]));
  const logged = open.flatMap((task) => {
    const block = progress.implied.get(task.key) ?? unclear.get(task.key);
    const message = `Line ${(block?.start ?? 0) + 1} of PROGRESS.md names ${task.id} with no tick, so the task was taken as open. If it is finished, tick it.`;
    return block ? [{ task, message }] : [];
  });
  const strangers = progress.strangers
    .filter((entry) => isInDoubt(entry.task) && fileNamedOver(entry) === undefined)
    .filter(({ head, task }) => isCode(head.id) || !isCode(task.id))
    .map(({ task, head, block }) => ({
      task,
      message: `The tick for ${task.id} on line ${block.start + 1} of PROGRESS.md is titled "${head.title}", so it was taken for another plan's. If it is this task's, give it this task's title.`,
    }));
  const line = progress.source.lines.findIndex((text) => ALL_DONE.test(text.slice(0, 100))) + 1;
  const claimed = (line > 0 ? open : []).map((task) => ({
    task,
    message: `Line ${line} of PROGRESS.md says that all is finished, but ${task.id} has no tick and was taken as open. If it is finished, tick it.`,
  }));
  return [logged, strangers, claimed].flatMap(firstOf);
}

function firstOf(doubts: { task: Task; message: string }[]): Problem[] {
  const others = new Set(doubts.map(({ task }) => task)).size - 1;
  const more = others > 0 ? ` The same goes for ${others} more.` : "";
  return doubts
    .slice(0, 1)
    .map(({ task, message }) => ({ severity: "warning", line: task.line, message: message + more }));
}
