import { UserError } from "../../user-error.ts";
import type { DraftTask } from "../draft.ts";
import { canonical } from "../ids.ts";
import type { Section } from "../labels.ts";
import type { Change, Revision } from "../revision.ts";
import { BOXES } from "../signs.ts";
import type { Edit, Source } from "../source.ts";
import { writtenText } from "./blocks.ts";
import { BOX, offsetOfText } from "./head.ts";
import { oneLine, writeInline } from "./inline.ts";
import { bulletOf } from "./list-editor.ts";
import type { Block } from "./outline.ts";
import { joined } from "./pieces.ts";
import type { MarkdownReading } from "./read-plan.ts";
import type { MarkdownTask } from "./read-task.ts";
import { writeBody, writeCommands, writeName, writeProse } from "./write.ts";

export function editMarkdown(source: Source, reading: MarkdownReading, revision: Revision): string {
  if (reading.isBorrowed) {
    throw new UserError("The tasks are listed in PROGRESS.md. Edit them there, or move them into the plan.");
  }
  const refer = referrer(revision.changes);
  const edits = revision.changes.flatMap((change) => {
    const written = reading.tasks[change.index];
    return written ? taskEdits(source, written, change, refer) : [];
  });
  return source.edited([...preambleEdits(source, reading, revision), ...edits]);
}

type Refer = (ids: string[]) => string[];

/** Positions shift, so a task without an id is referred to by its title. */
function referrer(changes: Change[]): Refer {
  const unnamed = changes.filter(({ task }) => task.id !== task.key);
  const titles = new Map(unnamed.map(({ task, becomes }) => [canonical(task.id), (becomes ?? task).title]));
  return (ids) => ids.map((id) => titles.get(canonical(id)) ?? id);
}

function taskEdits(source: Source, written: MarkdownTask, change: Change, refer: Refer): Edit[] {
  const { block, echoes } = written.found;
  const gap = block.kind === "section" || source.lines.slice(block.start, block.end).includes("") ? "\n" : "";
  const write = (task: DraftTask, old?: Change): string =>
    writeLike(written, source, { ...task, depends_on: task.depends_on && refer(task.depends_on) }, old);
  if (change.removed) {
    const added = [...change.before, ...change.after].map((task) => write(task)).join(`\n${gap}`);
    const takesGap = added === "" && gap !== "" && source.line(block.start - 1) === "" && block.start > 0;
    const removals = echoes.map((echo) => source.replace(echo.block.start, echo.block.end, ""));
    return [source.replace(block.start - Number(takesGap), block.end, added), ...removals];
  }
  const edits = [
    ...change.before.map((task) => source.insert(block.start, write(task) + gap)),
    ...change.after.map((task) => source.insert(block.end, gap + write(task))),
  ];
  if (change.becomes) {
    const stated = change.dependsOn ?? (written.depends && change.task.dependsOn);
    const task = { ...change.becomes, depends_on: change.becomes.depends_on ?? stated };
    return [...edits, source.replace(block.start, block.end, write(task, change))];
  }
  return change.dependsOn ? [...edits, ...dependencyEdits(source, written, refer(change.dependsOn))] : edits;
}

/** Writes a task in the shape of `model`. `old` is given when it replaces that very task. */
function writeLike(model: MarkdownTask, source: Source, task: DraftTask, old?: Change): string {
  const { block, parts, head } = model.found;
  if (block.kind === "row") {
    throw new UserError(
      "The tasks are rows of a table, which has no room for criteria. Edit it by hand, or write a new plan.",
    );
  }
  const id = old ? head.id : task.id;
  const box = BOX.test(block.text) ? `[${BOXES[old?.task.status ?? "pending"]}] ` : "";
  const kept = parts.fields.flatMap(({ field, block: { text }, column, value }) => {
    const label = text.slice(0, column).replace(/^.* [|·•] /, "");
    if (field === "status" && value)
      return [label + (old ? value : value.match(/^(?:true|false)/) ? "false" : "pending")];
    return old && field === "model" ? [label + value] : [];
  });
  const body = writeBody(task, kept);
  const name =
    old && head.parallel ? writeName(id, task.title).replace(": ", " [P] ") : writeName(id, task.title);
  if (block.kind === "section") return joined([`${"#".repeat(block.level ?? 3)} ${box}${name}`, body]);

  const bullet = bulletOf(block, source);
  const [opening] = parts.fields;
  const isLabelled = opening?.field === "id" && opening.block.start === block.start;
  const first = isLabelled
    ? `${block.text.slice(0, opening.column)}${id}\n**Title**: ${writeInline(task.title)}`
    : box + name;
  const indent = bullet.replaceAll(/\S/g, " ");
  return bullet + joined([first, body]).replaceAll(/\n(?=[^\n])/g, `\n${indent}`);
}

function dependencyEdits(source: Source, { found }: MarkdownTask, ids: string[]): Edit[] {
  const list = writeInline(ids.join(", ")) || "none";
  const field = found.parts.fields.find((each) => each.field === "depends" && each.block.kind !== "row");
  if (!field) {
    const indent = " ".repeat(source.line(found.block.start).indexOf(found.block.text));
    const line =
      found.block.kind === "section" ? `\n**Depends on**: ${list}` : `${indent}- **Depends on**: ${list}`;
    return [source.insert(found.block.end, line)];
  }
  const [first, last] = [field.body[0], field.body.at(-1)];
  if (field.block.kind === "section" && first && last) return [source.replace(first.start, last.end, list)];
  const from = offsetOfText(field.block, source) + field.column;
  const value = { from, to: from + field.value.length, text: field.value ? list : ` ${list}` };
  return first && last ? [value, source.replace(first.start, last.end, "")] : [value];
}

function preambleEdits(source: Source, reading: MarkdownReading, revision: Revision): Edit[] {
  const { title, overview, setup, checks } = revision;
  const { heading, sections } = reading;
  const edits: Edit[] = [];
  if (title !== undefined && heading) {
    const start = offsetOfText(heading, source);
    const prefix = /^(?:Feature|PRD|Tasks)\s*[:：]\s*/i.exec(heading.text)?.[0] ?? "";
    edits.push({ from: start + prefix.length, to: start + heading.text.length, text: writeInline(title) });
  }
  const put = (name: Section, label: string, body: string, owns: (block: Block) => boolean): void => {
    const section = sections.get(name);
    const [first, ...rest] = section?.children.filter(owns) ?? [];
    const next = section?.children[0];
    if (!section) edits.push(source.insert(reading.bodyStart, `## ${label}\n\n${body}\n`));
    else if (!first && next) edits.push(source.insert(next.start, `${body}\n`));
    else if (!first) edits.push(source.insert(section.end, `\n${body}`));
    else edits.push(source.replace(first.start, (rest.at(-1) ?? first).end, body));
  };
  const isOwnText = ({ kind }: Block): boolean => kind !== "section";
  const isCommand = ({ kind }: Block): boolean => kind === "code" || kind === "item";
  const current = writtenText(sections.get("overview")?.children.filter(isOwnText) ?? [], source);
  const isKnown = (text: string): boolean => [current, reading.context].map(oneLine).includes(oneLine(text));
  if (overview !== undefined && !isKnown(overview))
    put("overview", "Overview", writeProse(overview), isOwnText);
  if (setup) put("setup", "Setup", writeCommands(setup), isCommand);
  if (checks) put("checks", "Checks", writeCommands(checks), isCommand);
  return edits;
}
