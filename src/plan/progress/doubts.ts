import { isCode } from "../labels.ts";
import type { Problem, Status, Task } from "../plan.ts";
import { warning } from "../problems.ts";
import type { Progress } from "../progress.ts";
import { fileNamedOver } from "./matching.ts";

const ALL_DONE =
  /^\W*(?:status\W+)?all (?:\d+ )?(?:tasks|stories|phases) (?:are )?(?:complete|done|finished)/i;

/** Says what is unclear about a task, if anything is. */
type Doubt = (task: Task) => string | undefined;

/** Warns where PROGRESS.md is unclear about tasks that the plan does not close. Each kind of doubt is told once. */
export function doubtsAboutProgress(progress: Progress, tasks: readonly Task[]): Problem[] {
  const unlisted = tasks.filter(({ key }) => !progress.entries.has(key));
  const about = (status: Status, doubt: Doubt): Problem[] => {
    const [first, ...others] = unlisted.filter((task) => task.status === status && doubt(task));
    const more = others.length > 0 ? ` The same goes for ${others.length} more.` : "";
    return first ? [warning(first.line, doubt(first) + more)] : [];
  };
  const open = [onlyNamed, underOtherTitle, saidAllDone].flatMap((doubt) =>
    about("pending", doubt(progress)),
  );
  return [...open, ...about("done", closedByBareId(progress))];
}

function onlyNamed({ claims, unclear }: Progress): Doubt {
  const headings = new Map(unclear.map(({ task, block }) => [task.key, block]));
  return ({ id, key }) => {
    const block = claims.get(key)?.block ?? headings.get(key);
    if (!block) return undefined;
    return `Line ${block.start + 1} of PROGRESS.md names ${id} with no tick, so the task was taken as open. If it is finished, tick it.`;
  };
}

/** There is no doubt where the heading names another plan, or where the tick has a mere number and the task an id. */
function underOtherTitle({ strangers }: Progress): Doubt {
  const doubted = strangers.filter(
    (tick) => !fileNamedOver(tick) && (isCode(tick.head.id) || !isCode(tick.task.id)),
  );
  const ticks = new Map(doubted.toReversed().map((tick) => [tick.task.key, tick]));
  return ({ id, key }) => {
    const tick = ticks.get(key);
    if (!tick) return undefined;
    return `The tick for ${id} on line ${tick.block.start + 1} of PROGRESS.md is titled "${tick.head.title}", so it was taken for another plan's. If it is this task's, give it this task's title.`;
  };
}

function saidAllDone({ source }: Progress): Doubt {
  const line = source.lines.findIndex((text) => ALL_DONE.test(text.slice(0, 100))) + 1;
  return ({ id }) => {
    if (line === 0) return undefined;
    return `Line ${line} of PROGRESS.md says that all is finished, but ${id} has no tick and was taken as open. If it is finished, tick it.`;
  };
}

function closedByBareId({ claims }: Progress): Doubt {
  return ({ id, key }) => {
    const claim = claims.get(key);
    if (!claim || claim.isTitled) return undefined;
    return `Line ${claim.block.start + 1} of PROGRESS.md calls ${id} finished and gives no title, so the task was taken as done. If that was another plan's ${id}, remove the line.`;
  };
}
