import { canonical, isPartOf, stemOf } from "../ids.ts";
import { isCode, isPhaseName, isReferenceName, saysTask, sectionNamed } from "../labels.ts";
import type { Problem } from "../plan.ts";
import { warning } from "../problems.ts";
import type { Written } from "../reading.ts";
import { remembered } from "../remembered.ts";
import { statusOf } from "../signs.ts";
import type { Source } from "../source.ts";
import { type Candidate, isGuess } from "./candidates.ts";
import { ownStatusesOf, partsOf, signsOf, statusesOf } from "./fields.ts";
import { BOX, nameOf } from "./head.ts";
import { type Block, descendantsOf } from "./outline.ts";

const OPENING = /^[\s\u200B-\u200F\u2060]*(?:#+ ?|([-*+] ?\[ \] ))(.{1,200})/;
const PASSED_OVER =
  "was not taken as a task, since it is not written like the others. To run it, give it their form and an id such as TASK-001.";
const HIDDEN =
  "was not taken as a task, since Markdown reads it as code or plain text. Look for an open fence or tag above it, an indent, an invisible character or a missing space.";
const OVERLAPS = "was taken as a task, though it seems to repeat or sum up others. If it does, remove it.";
const WHOLE = "was taken as one task, with its boxes as criteria. To run each box alone, give it an id.";
const TORN = "has an empty box, but was taken as done for its status. Tick it, or change the status.";

type Outcome = Record<"tasks" | "others" | "background", Candidate[]>;

/** Warns of tasks that are a guess, and of what looks like a task and was not taken. */
export function doubtsAbout(root: Block, outcome: Outcome, source: Source): Problem[] {
  const { tasks } = outcome;
  const guess = tasks.every(isGuess) && !isVouchedFor(tasks) && tasks[0];
  const message = `Nothing here is plainly a task, so "${tasks[0]?.head.title}" and the entries like it were taken as the tasks. If that is wrong, write each task as "- [ ] Title".`;
  const blocksOf = (some: Candidate[]): Block[] => some.map(({ block }) => block);
  return [
    ...(guess ? [warning(guess.block.start + 1, message)] : []),
    ...aboutFirst(passedOver(root, outcome), PASSED_OVER),
    ...aboutFirst(hiddenIn(root, tasks, source), HIDDEN),
    ...aboutFirst(blocksOf(overlapping(tasks)), OVERLAPS),
    ...aboutFirst(blocksOf(tasks.every(headsChecklist) ? tasks : []), WHOLE),
    ...aboutFirst(blocksOf(tasks.filter((task) => closesEmptyBox(task, source))), TORN),
  ];
}

function aboutFirst([first, ...more]: Block[], remark: string): Problem[] {
  if (!first) return [];
  const title = first.cells?.slice(0, 2).join(" ") ?? first.text.replace(BOX, "");
  const rest = more.length > 0 ? ` (with ${more.length} more like it)` : "";
  return [warning(first.start + 1, `"${title}"${rest} ${remark}`)];
}

export function doubtsAboutLookalikes({ parts }: Candidate, source: Source): Problem[] {
  const message =
    'This looks like a status but may describe something else, so its task was taken as open. If it is the status of the task, write it as "**Status**: …" right below the title.';
  const closing = signsOf(parts.fields, "lookalike", source).find(({ status }) => status !== "pending");
  return closing ? [warning(source.lineAt(closing.from) + 1, message)] : [];
}

/** A plan's own "Status: complete" may be about the document, or older than its tasks, so it closes none of them. */
export function doubtsAboutPlanStatus(sections: Block[], tasks: Written[], source: Source): Problem[] {
  if (tasks.length === 0 || tasks.some(({ signs, presumedDone }) => signs.length > 0 || presumedDone))
    return [];
  const signs = sections.flatMap((section) => ownStatusesOf(section, source));
  const done = signs.find(({ status }) => status === "done");
  const message =
    "This says that the plan is finished, but no task in it has a tick, so only PROGRESS.md can close one. Tick those that are finished.";
  return done ? [warning(source.lineAt(done.from) + 1, message)] : [];
}

/** Lines of code or prose that would open a task: with an id like the tasks' that none has, or in prose with a box. */
function hiddenIn(root: Block, tasks: Candidate[], source: Source): Block[] {
  const ids = remembered(() => new Set(tasks.map(({ head }) => canonical(head.id ?? ""))));
  const stems = remembered(() => new Set([...ids()].map(stemOf)));
  const isNew = (id?: string): boolean => isCode(id) && stems().has(stemOf(id)) && !ids().has(canonical(id));
  const hidden: Block[] = [];
  for (const block of descendantsOf(root)) {
    const isFence = block.kind === "code" && !/^(?:md|markdown)/i.test(block.info ?? "");
    for (let start = block.start; (isFence || block.kind === "line") && start < block.end; start++) {
      const [, box, text] = OPENING.exec(source.line(start)) ?? [];
      if (text && ((box && !isFence) || isNew(nameOf(text).id))) hidden.push({ ...block, text, start });
    }
  }
  return hidden;
}

/** Rows that are followed by their own parts, numbered boxes that come twice, and the conditions for stopping. */
function overlapping(tasks: Candidate[]): Candidate[] {
  const firsts = new Map(tasks.toReversed().map(({ block }) => [block.text, block]));
  return tasks.filter(({ block, head: { id }, parent }, index) => {
    if (id !== undefined) return block.kind === "row" && isPartOf(tasks[index + 1]?.head.id ?? "", id);
    const isRepeat = /^\[.\] \d/.test(block.text) && firsts.get(block.text) !== block;
    return isRepeat || /(?:stop|exit) conditions?$/i.test(parent.text);
  });
}

/** A heading that is not called a task, over a long checklist and no field, may be a feature with its tasks. */
function headsChecklist({ block, head, parts }: Candidate): boolean {
  const isBare = block.kind === "section" && !parts.fields[0] && !head.signs[0] && !saysTask(head.id);
  return isBare && block.children.filter(({ text }) => BOX.test(text)).length >= 5;
}

function closesEmptyBox({ head, parts }: Candidate, source: Source): boolean {
  const isEmpty = head.signs[0]?.kind === "box" && head.signs[0].status === "pending";
  return isEmpty && statusOf(statusesOf(parts.fields, source)) === "done";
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

function passedOver(root: Block, { tasks, others, background }: Outcome): Block[] {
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
