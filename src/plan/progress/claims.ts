import { ordinalOf } from "../ids.ts";
import { isPhaseName } from "../labels.ts";
import { isStatusAlone } from "../markdown/badge.ts";
import { BOX } from "../markdown/head.ts";
import type { Block } from "../markdown/outline.ts";
import type { Task } from "../plan.ts";
import { piecesOf, referenceReader } from "../references.ts";
import { remembered } from "../remembered.ts";
import { statusOf } from "../signs.ts";
import { phraseAt } from "../status-words.ts";
import { resemble } from "../titles.ts";
import type { Entry } from "./matching.ts";
import { FINISHED, LOG_PREFIX, type Mention } from "./mentions.ts";

/** Words, and no sign, to the effect that a task is finished. */
export interface Claim {
  task: Task;
  block: Block;
  /** It says so of this very task. The others tell of its phase, or only report on the work. */
  isOutright: boolean;
  /** It has a title that fits. A bare id may be left over from another plan. */
  isTitled: boolean;
}

const IDS =
  /^[\W_]{0,4}([a-z]{1,8}[ -]?\d+(?:\.\d+)?(?:(?:,? and|,| &| ?[-–]| to| through) ?(?:[a-z]{1,8}[ -]?)?\d+(?:\.\d+)?)*)\**(?: (is|are))?[: ]*/i;

/** By task key. A bare id is only as good as the rest of the file, so none counts in one that `isShared` with another plan. */
export function claimsOf(
  entries: Entry[],
  mentions: Mention[],
  tasks: readonly Task[],
  isShared: boolean,
): Map<string, Claim> {
  const own = entries.flatMap(({ task, block, tells, head }) => {
    const isTitled = head.title !== "";
    return tells && (isTitled || !isShared)
      ? [{ task, block, isOutright: tells === "finished", isTitled }]
      : [];
  });
  const claims = isShared ? own : [...own, ...doneByList(mentions, tasks), ...doneByPhase(mentions, tasks)];
  const outrightLast = claims.toSorted((a, b) => Number(a.isOutright) - Number(b.isOutright));
  return new Map(outrightLast.map((claim) => [claim.task.key, claim]));
}

/** The ids in a line such as "Tasks 1-3 are complete" or "Completed: T1, T2". */
export function listSaidDone({ block, head, tells }: Mention): string | undefined {
  const text = block.text.slice(0, 400).replace(LOG_PREFIX, "").replace(BOX, "").replace(FINISHED, "");
  const [whole, list, verb] = IDS.exec(text) ?? [];
  if (whole === undefined || (!verb && !/\d[^\d.]+\d/.test(list ?? ""))) return undefined;
  const rest = text.slice(whole.length);
  const isTicked = tells === "finished" || statusOf(head.signs) === "done";
  if (isTicked && /^(?:$|[.:(—])/.test(rest)) return list;
  return isStatusAlone(rest) && phraseAt(rest).status === "done" ? list : undefined;
}

function doneByList(mentions: Mention[], tasks: readonly Task[]): Claim[] {
  const named = remembered(() => referenceReader(tasks.filter(({ id, key }) => id === key)));
  return mentions.flatMap((mention) => {
    const list = listSaidDone(mention);
    const listed = list === undefined ? [] : piecesOf(list).flatMap(named());
    return listed.map((task) => ({ task, block: mention.block, isOutright: true, isTitled: false }));
  });
}

/** "- [x] Phase 1: Storage" closes the tasks of that phase. */
function doneByPhase(mentions: Mention[], tasks: readonly Task[]): Claim[] {
  const ticks = mentions.filter(({ head }) => isPhaseName(head.title) && statusOf(head.signs) === "done");
  const byOrdinal = new Map(ticks.map((tick) => [ordinalOf(tick.head.title) ?? "none", tick]));
  if (byOrdinal.size === 0) return [];
  return tasks.flatMap((task) => {
    const tick = byOrdinal.get(ordinalOf(task.group ?? "") ?? "");
    return tick && resemble(tick.head.title, task.group ?? "")
      ? [{ task, block: tick.block, isOutright: false, isTitled: true }]
      : [];
  });
}
