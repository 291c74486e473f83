import { leadingId, numberOf, stemOf } from "./ids.ts";
import { isTaskId } from "./labels.ts";
import type { Problem, Task } from "./plan.ts";
import type { Written } from "./reading.ts";
import { endsOf, piecesOf, referenceReader } from "./references.ts";
import { remembered } from "./remembered.ts";
import { slugOf } from "./titles.ts";

/** What a task says that it waits for. */
export interface Stated {
  tasks: Task[];
  /** Whether it also waits for all that comes before it: it says nothing, or something that is not understood. */
  followsOrder: boolean;
  problems: Problem[];
}

const NONE =
  /^(?:none|nothing|n\/?a|no(?: dependencies)?|nil|无|無|没有|沒有|なし|nenhuma?|ninguna|[-—–]|\[\])(?![\p{L}\d-])|^[无無]/iu;
/** Under Dependencies, people also say what waits for the task. All from these words on is left out. */
const OTHER_WAY =
  /\b(?:blocks|blocking|unblocks|enables|(?:required|needed|used) by|before|(?:in )?parallel)\b.*/i;
const SAME_WAY = /^(?:blocked by|depends on|requires|needs)[: ]+/i;

/** Makes a function that resolves each task's Depends on field. */
export function dependencyReader(
  tasks: readonly Task[],
  hasParallelTags: boolean,
): (task: Task, written: Written) => Stated {
  const named = referenceReader(tasks);
  const byTitle = new Map(tasks.map((task) => [slugOf(task.title), task]));
  const positions = new Map(tasks.map((task, index) => [task, index]));
  const numbering = remembered(() => ({
    stems: new Set(tasks.map(({ id }) => stemOf(id))),
    groups: new Set(tasks.map(({ id }) => id.replace(/\.\d+$/, ""))),
    lowest: tasks.reduce((least, { id }) => Math.min(least, Number(numberOf(id))), Infinity),
  }));

  /** Ids amid other words are only a hint, and one that points at no earlier task is taken for none. */
  function resolve(piece: string, task: Task): Task[] {
    const exact = named(piece);
    if (exact.length > 0) return exact;
    const titled = byTitle.get(slugOf(piece));
    if (titled) return [titled];
    const first = named(idIn(piece) ?? "");
    const others = first[0]
      ? piece.split(" ").flatMap((word) => (/^\D+\d/.test(word) ? named(word) : []))
      : [];
    return [...first, ...others].filter((other) => (positions.get(other) ?? 0) < (positions.get(task) ?? 0));
  }

  /** Numbers below the plan's first are an earlier plan's, and other kinds of id are not tasks at all. */
  function isMissing(id: string, piece: string): boolean {
    const { stems, groups, lowest } = numbering();
    if (!isTaskId(id) || groups.has(id) || [id, ...endsOf(id).slice(0, 1)].some((each) => named(each)[0]))
      return false;
    if (!stems.has(stemOf(id))) return /^[A-Z]+-\d+$/.test(piece);
    return !(Number(numberOf(id)) > 0 && Number(numberOf(id)) < lowest);
  }

  function problemWith(piece: string, task: Task): Problem {
    const id = idIn(piece);
    const isError = id !== undefined && isMissing(id, piece);
    const message = isError
      ? `${task.id} depends on ${id}, which is not in the plan. Correct the id, or remove it from the dependencies.`
      : `${task.id} depends on "${piece}", which names no task, so it waits for every task before it. List the ids that it needs.`;
    return { severity: isError ? "error" : "warning", line: task.line, message };
  }

  function piecesIn(value: string): string[] {
    if (named(value)[0] || byTitle.has(slugOf(value))) return [value];
    const list = value.replace(SAME_WAY, "");
    return NONE.test(list) ? [] : piecesOf(list.replaceAll(/\([^()]*\)/g, "").replace(OTHER_WAY, ""));
  }

  return (task, { depends, mentioned }) => {
    // Where tasks have no ids, `#2` is an issue elsewhere and not the second task.
    const remark = task.id !== task.key && mentioned?.includes("#") ? undefined : mentioned;
    const pieces = (depends ?? (remark ? [remark] : [])).flatMap(piecesIn);
    const unknown = pieces.filter((piece) => resolve(piece, task).length === 0);
    // With Spec Kit's tags, a remark adds to the order of the phases and does not replace it.
    const isSilent = !depends && (!remark || hasParallelTags);
    const doubted = depends ? unknown.slice(0, 5) : [];
    return {
      tasks: [...new Set(pieces.flatMap((piece) => resolve(piece, task)))],
      followsOrder: isSilent || unknown.length > 0,
      problems: doubted.map((piece) => problemWith(piece, task)),
    };
  };
}

/** The number in "2 new packages" is no id. */
function idIn(piece: string): string | undefined {
  return /^\d+ /.test(piece) ? undefined : leadingId(piece);
}
