import { applyEdits, getNodePath, getNodeValue, type JSONPath, modify } from "jsonc-parser";
import { UserError } from "../../user-error.ts";
import type { DraftTask } from "../draft.ts";
import type { Field } from "../labels.ts";
import type { Change, Revision } from "../revision.ts";
import type { Source } from "../source.ts";
import { type JsonReading, type JsonTask, propertiesOf, TITLE_KEY } from "./read.ts";

type Put = (path: JSONPath, value: unknown, isArrayInsertion?: boolean) => void;

const USUAL_KEYS: Partial<Record<Field, string>> = {
  criteria: "acceptanceCriteria",
  depends: "dependsOn",
  approval: "needsApproval",
};

export function editJson(source: Source, reading: JsonReading, revision: Revision): string {
  if (reading.isFenced) {
    throw new UserError("The tasks are JSON inside Markdown. Edit them by hand, or move them to prd.json.");
  }
  if (reading.tasks.some(({ node }) => node.parent?.type !== "array")) {
    throw new UserError("The tasks are the values of an object. Edit them by hand, or make them a list.");
  }
  let { text } = source;
  const indent = /^[ \t]+(?=["{])/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length, eol: source.eol };
  const put: Put = (path, value, isArrayInsertion = false) => {
    text = applyEdits(text, modify(text, path, value, { formattingOptions, isArrayInsertion }));
  };
  const used = new Map(
    reading.tasks.flatMap(({ node }) => propertiesOf(node)).map(({ field, key }) => [field, key]),
  );
  const keyOf = (field: Field): string => used.get(field) ?? USUAL_KEYS[field] ?? field;
  // From the last task up, so that the paths of earlier ones stay true.
  for (const change of revision.changes.toReversed()) {
    const written = reading.tasks[change.index];
    if (written) editTask(written, change, keyOf, put);
  }
  if (reading.root.type === "object") editPreamble(reading, revision, put);
  return source.edited([{ from: 0, to: source.text.length, text }]);
}

function editTask(written: JsonTask, change: Change, keyOf: (field: Field) => string, put: Put): void {
  const path = getNodePath(written.node);
  const insert = (tasks: DraftTask[], offset: number): void => {
    for (const task of tasks.toReversed()) {
      const value = { [keyOf("id")]: task.id, ...valuesOf(task, keyOf), ...openLike(written) };
      put([...path.slice(0, -1), Number(path.at(-1)) + offset], value, true);
    }
  };
  insert(change.after, 1);
  if (change.removed) put(path, undefined);
  else {
    const current = new Map(
      propertiesOf(written.node).map(({ key, value }) => [key, JSON.stringify(getNodeValue(value))]),
    );
    const values = {
      [keyOf("depends")]: change.dependsOn,
      ...(change.becomes && valuesOf(change.becomes, keyOf)),
    };
    for (const [key, value] of Object.entries(values)) {
      if (value !== undefined && JSON.stringify(value) !== current.get(key)) put([...path, key], value);
    }
    if (change.becomes?.needs_approval === false && current.has(keyOf("approval")))
      put([...path, keyOf("approval")], false);
    if (change.becomes?.verification?.length === 0 && current.has(keyOf("verification")))
      put([...path, keyOf("verification")], []);
  }
  insert(change.before, 0);
}

function valuesOf(task: DraftTask, keyOf: (field: Field) => string): Record<string, unknown> {
  return {
    [keyOf("title")]: task.title,
    [keyOf("description")]: task.description.trim(),
    [keyOf("criteria")]: task.criteria,
    ...(task.verification?.length && { [keyOf("verification")]: task.verification }),
    ...(task.depends_on && { [keyOf("depends")]: task.depends_on }),
    ...(task.needs_approval && { [keyOf("approval")]: true }),
  };
}

/** The neighbour's priority, and its status fields set to open. */
function openLike({ node, priority }: JsonTask): Record<string, unknown> {
  const statuses = propertiesOf(node).filter(({ field }) => field === "status");
  const open = statuses.map(({ key, value }) => [key, value.type === "boolean" ? false : "pending"]);
  return { priority, ...Object.fromEntries(open) };
}

function editPreamble({ root, context }: JsonReading, revision: Revision, put: Put): void {
  const { title, overview, setup, checks } = revision;
  const keys = propertiesOf(root).flatMap(({ key, value }) => (value.type === "string" ? [key] : []));
  if (title) put([keys.find((key) => TITLE_KEY.test(key)) ?? "title"], title);
  if (overview && overview !== context)
    put([keys.find((key) => /^(?:overview|description)$/.test(key)) ?? "description"], overview);
  if (setup) put(["setup"], setup);
  if (checks) put(["checks"], checks);
}
