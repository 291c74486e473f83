import { indexById, leadingId, stemOf } from "./ids.ts";
import { isGroupName } from "./labels.ts";
import type { Problem, Task } from "./plan.ts";
import type { Written } from "./reading.ts";
import { slugOf } from "./titles.ts";

/** What a task says that it waits for. */
export interface Stated {
  tasks: Task[];
  /** Whether it also waits for all that comes before it: it says nothing, or something that is not understood. */
  followsOrder: boolean;
}

const NONE =
  /^(?:none|nothing|n\/?a|no(?: dependencies)?|nil|无|無|没有|沒有|なし|nenhuma?|ninguna|[-—–]|\[\])(?![\p{L}\d-])|^[无無]/iu;
const RANGE = /^(.*?\d) ?(?:[-–—~]|\.{2,3}|to|through) ?(\D{0,12}\d[\d.]*)$/;
/** A range is spelled out up to this length. Past it the task follows order, which keeps the lists short. */
const LONGEST_RANGE = 50;

/** Makes a function that resolves each task's Depends on field, and adds to `problems` what it cannot. */
export function dependencyReader(
  tasks: readonly Task[],
  hasParallelTags: boolean,
  problems: Problem[],
): (task: Task, written: Written) => Stated {
  const byId = indexById(tasks);
  const byTitle = new Map(tasks.map((task) => [slugOf(task.title), task]));
  const positions = new Map<Task | undefined, number>(tasks.map((task, index) => [task, index]));
  const stems = new Set(tasks.map(({ id }) => stemOf(id)));

  const groups = new Set(tasks.map(({ id }) => id.replace(/\.\d+$/, "")));

  function resolve(piece: string): Task[] | undefined {
    const named = byId(piece);
    if (named) return [named];
    const [, from, to] = RANGE.exec(piece.slice(0, 60)) ?? [];
    const [start, end] = [from, to].map((id) => positions.get(byId(id ?? "")));
    if (start !== undefined && end !== undefined && start <= end) {
      return end - start < LONGEST_RANGE ? tasks.slice(start, end + 1) : undefined;
    }
    const id = idIn(piece);
    const task = byTitle.get(slugOf(piece)) ?? (id === undefined ? undefined : byId(id));
    if (!task) return undefined;
    const others = piece.split(" ").flatMap((word) => (/^\D+\d/.test(word) ? (byId(word) ?? []) : []));
    return [task, ...others];
  }

  function complain(task: Task, piece: string): void {
    const id = idIn(piece) ?? "";
    const isId = id !== "" && !isGroupName(id) && (stems.has(stemOf(id)) || /^[A-Z]+-\d+$/.test(piece));
    if (isId && !groups.has(id) && !byId(id) && !byId(RANGE.exec(id)?.[1] ?? "")) {
      const message = `${task.id} depends on ${id}, which is not in the plan. Correct the id, or remove it from the dependencies.`;
      problems.push({ severity: "error", line: task.line, message });
    } else {
      const message = `${task.id} depends on "${piece}", which names no task, so it waits for every task before it. List the ids that it needs.`;
      problems.push({ severity: "warning", line: task.line, message });
    }
  }

  return (task, { depends, mentioned }) => {
    // Where tasks have no ids, `#2` is an issue elsewhere and not the second task.
    const remark = task.id !== task.key && mentioned?.includes("#") ? undefined : mentioned;
    const values = (depends ?? (remark ? [remark] : [])).filter(
      (value) => !NONE.test(value) || resolve(value),
    );
    const pieces = values.flatMap((value) =>
      byTitle.has(slugOf(value)) && !byId(value) ? [value] : piecesOf(value),
    );
    const unknown = pieces.filter((piece) => !resolve(piece));
    if (depends) for (const piece of unknown.slice(0, 5)) complain(task, piece);
    // With Spec Kit's tags, a remark adds to the order of the phases and does not replace it.
    const isSilent = !depends && (!remark || hasParallelTags);
    return {
      tasks: [...new Set(pieces.flatMap((piece) => resolve(piece) ?? []))],
      followsOrder: isSilent || unknown.length > 0,
    };
  };
}

function piecesOf(value: string): string[] {
  return value
    .replaceAll(/[(（][^()（）]*[)）]|[`[\]"]/g, "")
    .split(/[,，;；、&+]| and |[和及]/)
    .map((piece) => piece.trim().replace(/^(?:and|tasks|stories|after) |[.。_]$/gi, ""))
    .filter(Boolean);
}

/** The number in "2 new packages" is no id. */
function idIn(piece: string): string | undefined {
  return /^\d+ /.test(piece) ? undefined : leadingId(piece);
}
