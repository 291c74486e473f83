import { stemOf } from "../ids.ts";
import { isCode, isReferenceName, isTaskId, sectionNamed } from "../labels.ts";
import { labelsOf } from "./fields.ts";
import { nameOf } from "./head.ts";
import { type Block, sectionsOf } from "./outline.ts";

/**
 * An id such as `R-2` or `D1` mostly numbers a requirement or a decision. Gives the headings and rows where it is a
 * task's all the same, since they stand as those with a plain task's id do, and the headings beside them with a task's fields.
 */
export function kinOfTasks(root: Block): Set<Block> {
  const coded = sectionsOf(root).flatMap(codedIn);
  const places = new Set(coded.filter(({ id }) => isTaskId(id)).flatMap(({ list, depth }) => [list, depth]));
  const kin = coded.filter(
    ({ id, list, depth, parent }) =>
      places.has(list) || (places.has(depth) && stemOf(id).length === 1 && !isReferenceName(parent.text)),
  );
  const lists = new Set(kin.flatMap(({ block, parent }) => (block.kind === "section" ? [parent] : [])));
  const blocks = new Set(kin.map(({ block }) => block));
  for (const { children } of lists)
    for (const block of children) if (!blocks.has(block) && hasTaskFields(block)) blocks.add(block);
  return blocks;
}

function hasTaskFields(block: Block): boolean {
  if (block.kind !== "section") return false;
  return block.children.some(
    (child) =>
      child.kind !== "section" &&
      labelsOf(child).some(({ field }) => field === "depends" || field === "verification"),
  );
}

interface Coded {
  id: string;
  block: Block;
  parent: Block;
  /** The same for the rows of one table, and for the headings under one parent. */
  list: unknown;
  /** The same for headings of one level, with those under Tasks set apart. */
  depth: unknown;
}

function codedIn(parent: Block): Coded[] {
  return parent.children.flatMap((block) => {
    if (block.kind !== "section" && block.kind !== "row") return [];
    const { id } = nameOf(block.cells?.[0] ?? block.text);
    if (!isCode(id)) return [];
    const depth = block.columns ?? `${block.level} ${sectionNamed(parent.text) === "tasks"}`;
    return [{ id, block, parent, list: block.columns ?? parent, depth }];
  });
}
