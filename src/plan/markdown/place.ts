import { isGroupName, isPhaseName, isPriorityName, isTrialName, sectionNamed } from "../labels.ts";
import { statusOf } from "../signs.ts";
import type { Source } from "../source.ts";
import { ownStatusesOf } from "./fields.ts";
import type { Head } from "./head.ts";
import type { Block } from "./outline.ts";

/** What the headings above a block say about it. */
export interface Place {
  parent: Block;
  /** What the nearest heading that says so holds: tasks, ways to try them out, or an aside such as open questions. */
  within?: "tasks" | "trials" | "aside" | undefined;
  /** The parent is a heading such as Tasks, or a priority that divides one. */
  inTaskList?: boolean | undefined;
  /** It is under a heading such as Completed, or a phase that is marked as done. */
  isFinished?: boolean | undefined;
}

/** The place of a block's children. The words of a task's own heading, or of the title, say nothing of them. */
export function placeUnder(
  subject: Place & { block: Block; head: Head },
  isTask: boolean,
  source: Source,
): Place {
  const { block, head, within } = subject;
  const name = sectionNamed(block.text);
  // A phase under Success Criteria only divides the criteria.
  const dividesAside = within === "aside" && name !== "tasks";
  const speaks = block.kind === "section" && block.level !== 1 && !isTask && !dividesAside;
  const signs = isPhaseName(block.text) ? [...head.signs, ...ownStatusesOf(block, source)] : [];
  const staysFinished = name === undefined && isGroupName(block.text) && subject.isFinished;
  return {
    parent: block,
    within: (speaks ? holds(block.text) : undefined) ?? within,
    inTaskList: name === "tasks" || (subject.inTaskList && isPriorityName(block.text)),
    isFinished: signs.length > 0 ? statusOf(signs) === "done" : name === "done" || staysFinished,
  };
}

export function holds(heading: string): Place["within"] {
  const name = sectionNamed(heading);
  if (name === "tasks" || name === "done" || isGroupName(heading)) return "tasks";
  if (isTrialName(heading)) return "trials";
  return name === "aside" || name === "notes" || name === "request" ? "aside" : undefined;
}

export function isListed({ within, inTaskList = false }: Place): boolean {
  return within === "tasks" && inTaskList;
}
