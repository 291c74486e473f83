import { canonical, numberOf, stemOf } from "../ids.ts";
import { type Candidate, isGuess } from "./candidates.ts";

/** The tasks of a plan that spells out only some of its work, and names the rest in a coarser way. */
export function widened(tasks: Candidate[], others: Candidate[]): Candidate[] {
  return wholePhases(tasks, others) ?? wholeTable(tasks, others) ?? withEarlierRows(tasks, others);
}

/** Where most phases have no steps, the phases are the tasks. */
function wholePhases(tasks: Candidate[], others: Candidate[]): Candidate[] | undefined {
  const groups = new Set(tasks.flatMap(({ group }) => (group?.evidence === "phase" ? [group] : [])));
  const [first] = groups;
  if (!first || !tasks.every((task) => isGuess(task) && task.group)) return undefined;
  const bare = others.filter(({ evidence, parent }) => evidence === "phase" && parent === first.parent);
  return bare.length > groups.size ? inFileOrder([...groups, ...bare]) : undefined;
}

/** Where headings give the details of only some rows of a table, its rows are the tasks. */
function wholeTable(tasks: Candidate[], others: Candidate[]): Candidate[] | undefined {
  if (!tasks.every(({ block }) => block.kind === "section")) return undefined;
  const rows = [...others, ...tasks.flatMap(({ echoes }) => echoes)].filter(isTaskRow);
  const table = inFileOrder(rows.filter(({ block }) => block.columns === rows[0]?.block.columns));
  const numbers = new Set(table.map(({ head }) => numberOf(head.id ?? "")));
  const isCovered = tasks.every(({ head }) => numbers.has(numberOf(head.id ?? "").replace(/-\d+$/, "")));
  return isCovered && tasks.length > 0 && table.length > tasks.length ? table : undefined;
}

/** Finished tasks are often moved to a table, while the open ones carry on its numbering. */
function withEarlierRows(tasks: Candidate[], others: Candidate[]): Candidate[] {
  const first = tasks[0]?.head.id ?? "";
  const rows = others.filter((row) => isTaskRow(row) && row.head.signs.length > 0);
  const last = rows.at(-1)?.head.id ?? "";
  const carriesOn =
    first !== "" &&
    canonical(last).replace(/\d+$/, (number) => String(Number(number) + 1)) === canonical(first);
  if (!carriesOn) return tasks;
  return inFileOrder([...rows.filter(({ head }) => stemOf(head.id ?? "") === stemOf(first)), ...tasks]);
}

function isTaskRow({ block, head, evidence }: Candidate): boolean {
  return block.kind === "row" && evidence !== "named" && head.id !== undefined;
}

function inFileOrder(candidates: Candidate[]): Candidate[] {
  return candidates.toSorted((a, b) => a.block.start - b.block.start);
}
