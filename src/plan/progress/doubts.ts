import { isCode } from "../labels.ts";
import type { Problem, Task } from "../plan.ts";
import type { Progress } from "../progress.ts";
import { fileNamedOver } from "./matching.ts";

interface Doubt {
  task: Task;
  message: string;
}

const ALL_DONE =
  /^\W*(?:status\W+)?all (?:\d+ )?(?:tasks|stories|phases) (?:are )?(?:complete|done|finished)/i;

/** Warns where PROGRESS.md is unclear about tasks that the plan does not close. Each kind of doubt is told once. */
export function doubtsAboutProgress(progress: Progress, tasks: readonly Task[]): Problem[] {
  const unlisted = tasks.filter(({ key }) => !progress.entries.has(key));
  const open = unlisted.filter(({ status }) => status === "pending");
  const done = unlisted.filter(({ status }) => status === "done");
  return [
    onlyNamed(progress, open),
    underOtherTitles(progress, open),
    saidAllDone(progress, open),
    closedByBareId(progress, done),
  ].flatMap(firstOf);
}

function onlyNamed({ claims, unclear }: Progress, open: Task[]): Doubt[] {
  const headings = new Map(unclear.map(({ task, block }) => [task.key, block]));
  return open.flatMap((task) => {
    const block = claims.get(task.key)?.block ?? headings.get(task.key);
    if (!block) return [];
    const message = `Line ${block.start + 1} of PROGRESS.md names ${task.id} with no tick, so the task was taken as open. If it is finished, tick it.`;
    return [{ task, message }];
  });
}

/** There is no doubt where the heading names another plan, or where the tick has a mere number and the task an id. */
function underOtherTitles({ strangers }: Progress, open: Task[]): Doubt[] {
  const isOpen = new Set(open.map(({ key }) => key));
  return strangers
    .filter((entry) => isOpen.has(entry.task.key) && fileNamedOver(entry) === undefined)
    .filter(({ head, task }) => isCode(head.id) || !isCode(task.id))
    .map(({ task, head, block }) => ({
      task,
      message: `The tick for ${task.id} on line ${block.start + 1} of PROGRESS.md is titled "${head.title}", so it was taken for another plan's. If it is this task's, give it this task's title.`,
    }));
}

function saidAllDone({ source }: Progress, open: Task[]): Doubt[] {
  const line = source.lines.findIndex((text) => ALL_DONE.test(text.slice(0, 100))) + 1;
  return (line > 0 ? open : []).map((task) => ({
    task,
    message: `Line ${line} of PROGRESS.md says that all is finished, but ${task.id} has no tick and was taken as open. If it is finished, tick it.`,
  }));
}

function closedByBareId({ claims }: Progress, done: Task[]): Doubt[] {
  return done.flatMap((task) => {
    const claim = claims.get(task.key);
    if (!claim || claim.isTitled) return [];
    const message = `Line ${claim.block.start + 1} of PROGRESS.md calls ${task.id} finished and gives no title, so the task was taken as done. If that was another plan's ${task.id}, remove the line.`;
    return [{ task, message }];
  });
}

function firstOf(doubts: Doubt[]): Problem[] {
  const [first] = doubts;
  if (!first) return [];
  const others = new Set(doubts.map(({ task }) => task)).size - 1;
  const more = others > 0 ? ` The same goes for ${others} more.` : "";
  return [{ severity: "warning", line: first.task.line, message: first.message + more }];
}
