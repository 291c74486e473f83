import { createScanner, getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";
import { type Field, fieldNamed, isYes } from "../labels.ts";
import { requireWithin, Unreadable } from "../limits.ts";
import type { Problem } from "../plan.ts";
import { boundedContext, type Reading, type Written } from "../reading.ts";
import { rememberedByWord } from "../remembered.ts";
import { type Sign, signOfValue, unanimous } from "../signs.ts";
import type { Source } from "../source.ts";
import { doubtsAboutSteps, sorted, type Step, stepOf, stepsOfSentence } from "../steps/commands.ts";

export interface JsonTask extends Written {
  node: Node;
  prose: string;
}

export interface JsonReading extends Reading<JsonTask> {
  root: Node;
  /** The JSON stands in the fences of a Markdown file. */
  isFenced?: boolean;
}

interface Property {
  key: string;
  field: Field | undefined;
  value: Node;
}

const LIST_KEY =
  /^(?:user_?stories|stories|tasks|features|items|issues|requirements|todos?|phases|epics|milestones|sprints|prd|project|plan)$/i;
export const TITLE_KEY = /^(?:title|name|project(?:_?name)?|feature(?:_?name)?)$/i;

export function isJson(name: string, text: string): boolean {
  return /\.jsonc?$/i.test(name) || /^\s*(?:\[\s*)?\{\s*"/.test(text);
}

export function readJson(source: Source): JsonReading {
  const root = treeOf(source);
  const nodes = taskNodesIn(root);
  requireWithin("tasks", nodes.length, source.label);
  const properties = propertiesOf(root).filter(({ value }) => !nodes[0] || !contains(value, nodes[0]));
  const find = (key: RegExp): Node | undefined =>
    properties.find((property) => key.test(property.key))?.value;
  const context = properties.filter(({ key }) => !/^(?:metadata|request|branch_?name)$/i.test(key));
  const problems: Problem[] = [];
  const commandsUnder = (name: string): string[] => {
    const node = properties.find(({ key }) => key === name)?.value;
    const steps = stringsOf(node).map(stepOf);
    for (const doubt of doubtsAboutSteps(steps, name, source.lineAt(node?.offset ?? 0) + 1))
      problems.push(doubt);
    return sorted(steps).checks;
  };
  return {
    root,
    title: stringsOf(find(TITLE_KEY))[0] ?? "",
    context: boundedContext(context.map(describe).join("\n\n")),
    request: stringsOf(find(/^request$/))[0],
    setup: commandsUnder("setup"),
    checks: commandsUnder("checks"),
    tasks: nodes.map((node) => readTask(node, source)),
    problems,
  };
}

const fieldOfKey = rememberedByWord((key) =>
  /^(?:passed|passing|implemented)$/.test(key)
    ? "status"
    : fieldNamed(key.replaceAll(/(?<=[a-z])(?=[A-Z])/g, " ")),
);

export function propertiesOf(node: Node): Property[] {
  return (node.type === "object" ? (node.children ?? []) : []).map((property) => {
    const [name, value = property] = property.children ?? [];
    return { key: String(name?.value), field: fieldOfKey(String(name?.value)), value };
  });
}

function treeOf(source: Source): Node {
  const { text } = source;
  // The parser recurses, so depth is measured before it runs.
  const scanner = createScanner(text, true);
  for (let depth = 0; scanner.getPosition() < text.length;) {
    scanner.scan();
    const token = text.charAt(scanner.getTokenOffset());
    if (token === "{" || token === "[") depth++;
    else if (depth > 0 && (token === "}" || token === "]")) depth--;
    requireWithin("nesting", depth, source.label, scanner.getTokenStartLine() + 1);
  }
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  if (root && errors.length === 0) return root;
  const message = "This is not valid JSON. Look for a missing comma, quote or bracket near this line.";
  throw new Unreadable(source.lineAt(errors[0]?.offset ?? 0) + 1, message);
}

/** The lists under the usual keys, else any list whose entries have a status. */
function taskNodesIn(node: Node): Node[] {
  if (node.type === "array") return (node.children ?? []).flatMap(tasksOfEntry);
  const properties = propertiesOf(node);
  const listsUnder = (isListKey: (key: string) => boolean): Node[][] =>
    properties
      .filter(({ key }) => isListKey(key))
      .map(({ value }) =>
        isMapOfTasks(value) ? propertiesOf(value).map((entry) => entry.value) : taskNodesIn(value),
      )
      .filter((tasks) => tasks.length > 0);
  const usual = listsUnder((key) => LIST_KEY.test(key));
  const others = listsUnder((key) => !LIST_KEY.test(key) && !/criteri|^(?:steps|tests|subtasks)$/i.test(key));
  const flagged = [...others, ...usual].filter((tasks) => tasks.every(hasPasses));
  if (flagged.length > 0) return flagged.flat().toSorted((a, b) => a.offset - b.offset);
  const haveStatus = ([first]: Node[]): boolean => first !== undefined && signsOf(first).length > 0;
  return usual.find(haveStatus) ?? usual[0] ?? (signsOf(node)[0] ? [] : others.find(haveStatus)) ?? [];
}

/** An entry is a group when the entries in it tell their status at least as plainly as it does. */
function tasksOfEntry(entry: Node): Node[] {
  if (entry.type !== "object") return taskNodesIn(entry);
  const inner = taskNodesIn(entry);
  const plainness = (node: Node): number => signsOf(node).length + Number(hasPasses(node));
  return inner.length > 0 && inner.every((each) => plainness(each) >= plainness(entry)) ? inner : [entry];
}

function isMapOfTasks(node: Node): boolean {
  const entries = propertiesOf(node);
  return entries.length > 0 && entries.every(({ key, value }) => /\d/.test(key) && signsOf(value).length > 0);
}

function hasPasses(node: Node): boolean {
  return propertiesOf(node).some(({ key }) => key === "passes");
}

function readTask(node: Node, source: Source): JsonTask {
  const properties = propertiesOf(node);
  const valueOf = (name: Field): Node | undefined => properties.find(({ field }) => field === name)?.value;
  const keyed = (key: RegExp): Node | undefined =>
    properties.find((property) => key.test(property.key))?.value;
  const first = (name: Field): string | undefined => stringsOf(valueOf(name))[0];
  const prose = stringsOf(valueOf("description")).join("\n");
  const title =
    first("title") ??
    stringsOf(keyed(/^(?:summary|feature)$/))[0] ??
    (prose.split("\n", 1)[0] || (first("id") ?? ""));
  const priority = keyed(/^priority$/);
  return {
    node,
    prose,
    id:
      first("id") ?? (node.parent?.type === "property" ? stringsOf(node.parent.children?.[0])[0] : undefined),
    title,
    text: properties
      .filter(({ field }) => field !== "status")
      .map(describe)
      .join("\n\n"),
    description: prose.startsWith(title) ? prose : `${title}\n\n${prose}`.trim(),
    criteria: stringsOf(valueOf("criteria") ?? keyed(/^steps(?:_?to_?verify)?$/i)),
    ...sorted(stringsOf(valueOf("verification")).flatMap(stepsOf)),
    depends: valueOf("depends") && stringsOf(valueOf("depends")),
    priority: priority?.type === "number" ? Number(priority.value) : undefined,
    model: first("model"),
    needsApproval: isYes(first("approval") ?? ""),
    signs: signsOf(node),
    line: source.lineAt(node.offset) + 1,
  };
}

function stepsOf(text: string): Step[] {
  const step = stepOf(text);
  return step.obstacle === "is not a command" || text.includes("`") ? stepsOfSentence(text) : [step];
}

/** A flag that is false outweighs a word: the work may be "implemented" and not pass. */
function signsOf(node: Node): Sign[] {
  const signs = propertiesOf(node).flatMap(({ field, value }): Sign[] => {
    if (field !== "status") return [];
    if (value.type === "boolean") return [signOfValue(String(value.value), value.offset)];
    if (value.type !== "string") return [];
    const { status } = signOfValue(String(value.value), 0);
    return [{ kind: "word", status, from: value.offset + 1, to: value.offset + value.length - 1 }];
  });
  return signs.some(({ kind, status }) => kind === "flag" && status === "pending") ? unanimous(signs) : signs;
}

function stringsOf(node: Node | undefined): string[] {
  if (!node || node.type === "null") return [];
  if (node.type === "array") return (node.children ?? []).flatMap(stringsOf);
  if (node.type !== "object") return [String(node.value)].filter(Boolean);
  const described = propertiesOf(node).find(({ key }) =>
    /^(?:description|text|title|criterion|command)$/.test(key),
  );
  return described ? stringsOf(described.value) : [JSON.stringify(getNodeValue(node))];
}

function describe({ key, value }: Property): string {
  if (value.type === "object") return `${key}: ${JSON.stringify(getNodeValue(value))}`;
  const strings = stringsOf(value);
  return value.type === "array"
    ? [`${key}:`, ...strings.map((text) => `- ${text}`)].join("\n")
    : `${key}: ${strings.join("")}`;
}

function contains(outer: Node, inner: Node): boolean {
  return outer.offset <= inner.offset && inner.offset < outer.offset + outer.length;
}
