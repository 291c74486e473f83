import { isCode, isPhaseName, isReferenceName, sectionNamed } from "../labels.ts";
import type { Problem } from "../plan.ts";
import type { Written } from "../reading.ts";
import type { Source } from "../source.ts";
import { type Candidate, isGuess } from "./candidates.ts";
import { ownStatusesOf, partsOf } from "./fields.ts";
import { BOX, nameOf } from "./head.ts";
import { type Block, descendantsOf } from "./outline.ts";

/** Warns of tasks that are a guess, and of what looks like a task and was not taken. */
export function doubtsAbout(
  root: Block,
  tasks: Candidate[],
  others: Candidate[],
  background: Candidate[],
): Problem[] {
  const doubts: Problem[] = [];
  const [first] = tasks;
  if (first && tasks.every(isGuess) && !isVouchedFor(tasks)) {
    const message = `Nothing here is plainly a task, so "${first.head.title}" and the entries like it were taken as the tasks. If that is wrong, write each task as "- [ ] Title".`;
    doubts.push({ severity: "warning", line: first.block.start + 1, message });
  }
  const [missed, ...more] = passedOver(root, tasks, others, background);
  if (missed) {
    const title = missed.cells?.slice(0, 2).join(" ") ?? missed.text.replace(BOX, "");
    const rest = more.length > 0 ? ` (with ${more.length} more like it)` : "";
    const message = `"${title}"${rest} was not taken as a task, since it is not written like the others. To run it, give it their form and an id such as TASK-001.`;
    doubts.push({ severity: "warning", line: missed.start + 1, message });
  }
  return doubts;
}

/** A plan's own "Status: complete" may be about the document, or older than its tasks, so it closes none of them. */
export function doubtsAboutPlanStatus(
  sections: (Block | undefined)[],
  tasks: Written[],
  source: Source,
): Problem[] {
  if (tasks.length === 0 || tasks.some(({ signs, presumedDone }) => signs.length > 0 || presumedDone))
    return [];
  const signs = sections.flatMap((section) => (section ? ownStatusesOf(section, source) : []));
  const message =
    "This says that the plan is finished, but no task in it has a tick, so only PROGRESS.md can close one. Tick those that are finished.";
  return signs
    .filter(({ status }) => status === "done")
    .slice(0, 1)
    .map(({ from }) => ({ severity: "warning", line: source.lineAt(from) + 1, message }));
}

/** A status of their own shows that they are things to be done, and so do numbers in a list that is called the tasks. */
function isVouchedFor(tasks: Candidate[]): boolean {
  const isMixed = tasks.some(({ block }) => block.kind !== tasks[0]?.block.kind);
  if (isMixed || tasks.some(({ evidence }) => evidence === "shape")) return false;
  return (
    tasks.some(({ head }) => head.signs.length > 0) ||
    tasks.every(({ evidence, head }) => evidence === "listed" && head.id !== undefined)
  );
}

function passedOver(root: Block, tasks: Candidate[], others: Candidate[], background: Candidate[]): Block[] {
  const isOpen = ({ head }: Candidate): boolean => head.signs.every(({ status }) => status === "pending");
  // A table mostly sums the tasks up, but not when it has more rows than there are tasks.
  const rows = others.filter(({ block, evidence }) => block.kind === "row" && evidence !== "named");
  const plans = new Set(tasks.map(({ group }) => group && isPhaseName(group.block.text) && group.parent));
  const barePhases = others.filter(({ block, parent }) => isPhaseName(block.text) && plans.has(parent));
  const missed = [
    ...others.filter((other) => mayBeMissed(other, tasks[0])),
    ...barePhases,
    ...(rows.length > tasks.length ? rows : []),
  ].filter(isOpen);
  const read = new Set(
    [...tasks, ...background, ...others.filter((other) => !isOpen(other))].map(({ block }) => block),
  );
  return [...new Set([...missed.map(({ block }) => block), ...straysIn(root, read)])];
}

function mayBeMissed({ evidence, block }: Candidate, task: Candidate | undefined): boolean {
  if (evidence === "trial") return task?.evidence === "box";
  if (evidence === "listed" && task?.block.kind !== "section") return false;
  return evidence === "box" || (block.kind === "section" && evidence !== "phase" && evidence !== "fields");
}

/** Headings that hold no task, and have a task's form or stand between two tasks. */
function straysIn(section: Block, read: Set<Block>): Block[] {
  const headings = section.children.filter((block) => block.kind === "section" && read.has(block));
  const isAmongTasks = ({ text, start, level }: Block): boolean =>
    level === headings[0]?.level &&
    start > (headings[0]?.start ?? 0) &&
    sectionNamed(text) === undefined &&
    (start < (headings.at(-1)?.start ?? 0) || /^(?!\d)./.test(nameOf(text).id ?? ""));
  return section.children.flatMap((block) => {
    if (block.kind !== "section" || read.has(block)) return [];
    const isStray =
      (looksLikeTask(block) || isAmongTasks(block)) && !descendantsOf(block).some((inner) => read.has(inner));
    if (isStray) return [block];
    const isAside =
      sectionNamed(block.text) === "aside" || (block.level !== 1 && isReferenceName(block.text));
    return isAside ? [] : straysIn(block, read);
  });
}

function looksLikeTask(heading: Block): boolean {
  if (isCode(nameOf(heading.text).id)) return true;
  const fields = new Set(partsOf(heading).fields.map(({ field }) => field));
  return heading.level !== 1 && fields.has("depends") && fields.has("verification");
}
