import { type Section, sectionNamed } from "../labels.ts";
import { requireWithin } from "../limits.ts";
import type { Problem } from "../plan.ts";
import { boundedContext, type Reading } from "../reading.ts";
import type { Source } from "../source.ts";
import { doubtsAboutSteps, sorted } from "../steps/commands.ts";
import { stepsIn, writtenText } from "./blocks.ts";
import { doubtsAboutPlanStatus } from "./doubts.ts";
import { findTasks } from "./find-tasks.ts";
import { readInline } from "./inline.ts";
import { type Block, outlineOf } from "./outline.ts";
import { type MarkdownTask, readTask } from "./read-task.ts";

export interface MarkdownReading extends Reading<MarkdownTask> {
  /** The first top heading, and the sections that hold no task, by what they are. */
  heading: Block | undefined;
  sections: Map<Section | undefined, Block>;
  /** The line before which a new section can go. */
  bodyStart: number;
  /** The tasks are those that PROGRESS.md lists. */
  isBorrowed?: boolean;
}

/** Kiro ends its tasks with `_Requirements: 1.2_`, in the user's language. */
const KIRO = /^[ \t]*[-*+][ \u00A0][_*]\p{L}{2,20}[:：][ \u00A0]?\d/mu;
const DASH_LEGEND =
  /(?:blocked|in.progress)[:=`* -]{1,6}\[-\]|\[-\][:=`* —–-]{1,6}(?:blocked|in.progress) ?(?:$|[|,(])/im;

export function readMarkdown(source: Source): MarkdownReading {
  const root = outlineOf(source);
  const { tasks, problems } = findTasks(root, source);
  requireWithin("tasks", tasks.length, source.label);
  const taken = new Set(tasks.flatMap(({ block, echoes }) => [block, ...echoes.map((echo) => echo.block)]));
  const holders = holdersOf(root, taken);
  const heading = root.children.find((block) => block.level === 1 && !taken.has(block));
  const tops = root.children.flatMap((block) =>
    block.level === 1 && !taken.has(block) ? block.children : [block],
  );
  const parts = tops.filter((block) => block.kind === "section" && !taken.has(block));
  const free = parts.filter((block) => !holders.has(block));
  const sections = new Map(free.toReversed().map((block) => [sectionNamed(block.text), block]));
  const request = sections.get("request");
  if (request) taken.add(request);

  const read = tasks.map((task) => readTask(task, source));
  rereadDashes(read, source);
  problems.push(...doubtsAboutPlanStatus(heading ? [heading, ...parts] : parts, read, source));

  return {
    heading,
    sections,
    bodyStart: tops.find((block) => holders.has(block))?.start ?? 0,
    title: readInline(heading?.text ?? "").replace(/^(?:Feature|PRD|Tasks)\s*[:：]\s*/i, ""),
    context: boundedContext(contextOf(root, taken, holders, source)),
    request: request && writtenText(request.children, source),
    setup: commandsIn(sections.get("setup"), problems),
    checks: commandsIn(sections.get("checks"), problems),
    tasks: read,
    problems,
  };
}

/** `[-]` means skipped, except to Kiro, which marks a started task so, and where the plan's legend says otherwise. */
function rereadDashes(tasks: MarkdownTask[], { text }: Source): void {
  const legend = DASH_LEGEND.exec(text)?.[0];
  if (legend === undefined && !KIRO.test(text)) return;
  for (const box of tasks.flatMap(({ signs }) => signs).filter(({ kind }) => kind === "box")) {
    if (box.status === "skipped") box.status = /blocked/i.test(legend ?? "") ? "blocked" : "pending";
    box.cannotSay = "skipped";
  }
}

/** The blocks that are a task or have one inside. */
function holdersOf(block: Block, taken: Set<Block>, holders = new Set<Block>()): Set<Block> {
  if (!taken.has(block)) for (const child of block.children) holdersOf(child, taken, holders);
  if (taken.has(block) || block.children.some((child) => holders.has(child))) holders.add(block);
  return holders;
}

/** All but the tasks. Phases and other groups go with their tasks, since there are more of them in a longer plan. */
function contextOf(block: Block, taken: Set<Block>, holders: Set<Block>, source: Source): string {
  const hasGroups = block.children.filter((child) => holders.has(child)).length > 1;
  let [text, done] = ["", block.children[0]?.start ?? block.end];
  const keep = (end: number): string => source.lines.slice(done, end).join("\n");
  if (block.children[0]?.kind === "row") done -= 2;
  for (const child of block.children) {
    if (!taken.has(child) && !holders.has(child) && child.level !== 1) continue;
    const isLeftOut = taken.has(child) || child.kind === "item" || (hasGroups && child.level !== 1);
    const before = keep(child.start);
    text += /[^\s*-]/.test(before) ? `${before}\n` : "";
    const inner = isLeftOut ? "" : contextOf(child, taken, holders, source).trim();
    if (inner)
      text +=
        child.level === 1 ? `${inner}\n\n` : `${"#".repeat(child.level ?? 2)} ${child.text}\n\n${inner}\n\n`;
    done = child.end;
  }
  return text + keep(block.end);
}

function commandsIn(section: Block | undefined, problems: Problem[]): string[] {
  if (!section) return [];
  const hasFence = section.children.some(({ kind }) => kind === "code");
  const steps = section.children.flatMap((block) =>
    hasFence && block.kind === "line"
      ? [{ text: block.text, obstacle: "is outside the fence" as const }]
      : stepsIn([block]),
  );
  for (const doubt of doubtsAboutSteps(steps, section.text, section.start + 1)) problems.push(doubt);
  return sorted(steps).checks;
}
