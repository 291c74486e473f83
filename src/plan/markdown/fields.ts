import { type Field, fieldNamed } from "../labels.ts";
import { BOX } from "./head.ts";
import type { Block } from "./outline.ts";

/** A labelled part of a task, written as `**Label**: value`, as an item, or as a subheading. */
export interface Labelled {
  field: Field;
  value: string;
  /** The block that holds the label, and where in its text the value starts. */
  block: Block;
  column: number;
  /** The lists and code that belong to it. */
  body: Block[];
}

/** A task's blocks, sorted into its fields and the rest. */
export interface Parts {
  fields: Labelled[];
  prose: Block[];
}

const LABEL =
  /^(?:[^\w\s*[]{1,3} )?(?:(\*\*|__|[*_])([^*_:：]{1,50})(?:[:：]\s?\1|\1(?: ?\([^)]{0,40}\))? ?[:：]|\1$)|([\p{L} ]{2,30})[:：])\s*/u;

export function partsOf(block: Block): Parts {
  const parts: Parts = { fields: [], prose: [] };
  if (block.kind === "row") return { ...parts, fields: fieldsOfRow(block) };
  const opening: Block = { ...block, kind: "line", end: block.start + 1, children: [] };
  const opensWithField = block.kind === "item" && labelsOf(opening)[0]?.field === "id";
  let open: Labelled | undefined;
  for (const child of opensWithField ? [opening, ...block.children] : block.children) {
    const labels = labelsOf(child);
    const opensAnotherTask = child.kind === "item" && labels[0]?.field === "id" && child.children.length > 0;
    if (labels.length > 0 && !opensAnotherTask) {
      parts.fields.push(...labels);
      open = child.kind === "line" ? labels.at(-1) : undefined;
    } else if (open && !opensAnotherTask && belongs(child, open)) open.body.push(child);
    else {
      open = undefined;
      if (child.kind === "section") parts.fields.push(...partsOf(child).fields);
      parts.prose.push(child);
    }
  }
  return parts;
}

export function labelsOf(block: Block): Labelled[] {
  if (block.kind === "section") {
    const field = fieldNamed(block.text);
    const isPart =
      field !== undefined &&
      field !== "title" &&
      field !== "model" &&
      !/^(?:done|complete)/i.test(block.text);
    return isPart ? [{ field, value: "", block, column: 0, body: [...block.children] }] : [];
  }
  if ((block.kind !== "line" && block.kind !== "item") || BOX.test(block.text)) return [];
  // Several fields may share a line: `**Status**: done | **Depends on**: T1`.
  let column = 0;
  return block.text.split(/( [|·•] )(?=\*\*)/).flatMap((piece) => {
    const start = column;
    column += piece.length;
    const label = LABEL.exec(piece);
    const field = label && fieldNamed(label[2] ?? label[3] ?? "");
    if (!field) return [];
    const value = piece.slice(label[0].length);
    // `Done when…` aside, "Done: what was done" is a remark and not a status.
    if (field === "status" && /^\W*(?:done|complete)/i.test(piece) && !/^(?:true|false|yes|no)$/i.test(value))
      return [];
    return [{ field, value, block, column: start + label[0].length, body: [...block.children] }];
  });
}

function belongs(block: Block, { field, value, body, block: label }: Labelled): boolean {
  const isList = field === "criteria" || field === "verification";
  if (block.kind === "item") return isList || (field === "depends" && value === "");
  if (block.kind === "code") return isList;
  if (block.kind !== "line" || LABEL.test(block.text)) return false;
  if (value === "" && body.length === 0) return true;
  return field === "verification" || (field === "criteria" && block.start === (body.at(-1) ?? label).end);
}

function fieldsOfRow(row: Block): Labelled[] {
  return (row.columns ?? []).flatMap((column, index) => {
    const field = fieldNamed(column);
    if (field === undefined || field === "id" || field === "title" || field === "status") return [];
    return [{ field, value: row.cells?.[index] ?? "", block: row, column: 0, body: [] }];
  });
}
