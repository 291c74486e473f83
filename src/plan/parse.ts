import { readFencedJson } from "./json/fenced.ts";
import { isJson, type JsonReading, readJson } from "./json/read.ts";
import { keyMaker } from "./keys.ts";
import { Unreadable } from "./limits.ts";
import { isGuess } from "./markdown/candidates.ts";
import { type MarkdownReading, readMarkdown } from "./markdown/read-plan.ts";
import { type LinkProblems, linkTasks } from "./order.ts";
import { pathsIn } from "./paths.ts";
import type { Plan, PlanFiles, Problem, Status, Task } from "./plan.ts";
import { type Progress, readProgress } from "./progress.ts";
import { withTasksOf } from "./progress/borrowed-tasks.ts";
import { doubtsAboutProgress } from "./progress/doubts.ts";
import type { Written } from "./reading.ts";
import { remembered } from "./remembered.ts";
import { statusOf } from "./signs.ts";
import { sizeIn, statesPriority } from "./size.ts";
import { Source } from "./source.ts";

/** A plan and where it was read from, for those who edit its text. It is shared, so it is only to be read. */
export interface OpenPlan {
  plan: Plan;
  source: Source;
  /** Its tasks match `plan.tasks`. */
  reading: MarkdownReading | JsonReading;
  progress: Progress;
}

/** All that follows from the plan's own text. No task has its status yet. */
interface Linked extends Pick<OpenPlan, "source" | "reading">, LinkProblems {
  tasks: Task[];
}

const NO_TASK: Problem = {
  severity: "error",
  line: 1,
  message:
    'No task was found. Write each one as a heading such as "### TASK-001: Title" or as an item such as "- [ ] Title", or put a plain list under "## Tasks"; in JSON, list them under "userStories" or "tasks".',
};

/** Never throws: what is wrong with the plan is in its `problems`. */
export function parsePlan(
  text: string,
  options: { name?: string; progress?: string | undefined } = {},
): Plan {
  return planOf({ name: options.name ?? "PRD.md", plan: text, progress: options.progress });
}

/** The plan is the caller's own, to keep or change. */
export function planOf(files: PlanFiles): Plan {
  const opened = openPlan(files);
  return "source" in opened ? copyOf(opened.plan) : opened;
}

/** Gives a plan with no tasks and one error when the files cannot be read at all. */
export function openPlan({ name, plan, progress = "" }: PlanFiles): OpenPlan | Plan {
  try {
    return withProgress(readPlan(plan, isJson(name, plan)), name, progress);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    const problems = [error.problem];
    return { name, title: name, context: "", setup: [], checks: [], tasks: [], notes: [], problems };
  }
}

/** A landing asks for the same texts several times, and most often changes only PROGRESS.md. */
const readPlan = remembered((text: string, asJson: boolean): Linked => {
  const source = new Source(text, "The plan");
  if (asJson) return linked(source, readJson(source));
  const markdown = readMarkdown(source);
  const fenced = markdown.tasks.every(({ found }) => isGuess(found)) && readFencedJson(source);
  return linked(source, fenced ? { ...fenced, title: markdown.title } : markdown);
});

const withProgress = remembered((own: Linked, name: string, record: string): OpenPlan => {
  const borrowed = own.tasks.length === 0 && !("root" in own.reading) && withTasksOf(record, own.reading);
  const { source, reading, tasks: bare, doubts, errors } = borrowed ? linked(own.source, borrowed) : own;
  const progress = readProgress(record, name, bare);
  const tasks = bare.map((task, index): Task => {
    const status = statusFrom(reading.tasks[index], progress, task.key);
    const blocker = progress.blockers.get(task.key)?.reason;
    return status === "blocked" ? { ...task, status, blocker } : { ...task, status };
  });
  const unticked = tasks.filter((_, index) => statusOf(reading.tasks[index]?.signs ?? []) !== "done");
  const problems = [
    ...reading.problems,
    ...(tasks.length === 0 ? [NO_TASK] : errors),
    ...doubts.filter((_, index) => tasks[index]?.status !== "done").flat(),
    ...doubtsAboutProgress(progress, unticked),
  ].toSorted((a, b) => a.line - b.line);
  const { title, context, request, setup, checks } = reading;
  const { notes } = progress;
  const plan = { name, title: title || name, context, request, setup, checks, tasks, notes, problems };
  return { plan, source, reading, progress };
});

function linked(source: Source, reading: OpenPlan["reading"]): Linked {
  const keyOf = keyMaker(reading.tasks);
  // A size is a guess, and does not reorder a plan whose author has ranked it.
  const isRanked = reading.tasks.some(({ text }) => statesPriority(text));
  const pairs = reading.tasks.map((written, index) => ({
    written,
    task: {
      ...taskOf(written, written.id ?? String(index + 1), keyOf(written)),
      size: isRanked ? undefined : sizeIn(written.text),
    },
  }));
  return { source, reading, tasks: pairs.map(({ task }) => task), ...linkTasks(pairs) };
}

/** Twice as quick as `structuredClone`, which copies the texts too. */
function copyOf<T>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  const copy = (Array.isArray(value) ? [...value] : { ...value }) as T;
  for (const key in copy) copy[key] = copyOf(copy[key]);
  return copy;
}

/**
 * Signs decide, in whichever file they are, and what is said around a task counts where it has none. A box that was
 * left empty gives way to a log that says outright that the task is finished, while a flag is a tool's own verdict.
 */
function statusFrom(written: Written | undefined, { entries, claims }: Progress, key: string): Status {
  const [own, claim] = [entries.get(key) ?? [], claims.get(key)];
  const signs = [...(written?.signs ?? []), ...own.flatMap(({ head }) => head.signs)];
  if (signs.length === 0) return written?.presumedDone || claim ? "done" : "pending";
  const status = statusOf(signs);
  const givesWay = status === "pending" && own.length === 0 && signs.every(({ kind }) => kind !== "flag");
  return givesWay && claim?.isOutright ? "done" : status;
}

function taskOf(written: Written, id: string, key: string): Task {
  return {
    id,
    key,
    title: written.title,
    text: written.text,
    description: written.description,
    criteria: written.criteria,
    checks: written.checks,
    manual: written.manual,
    dependsOn: [],
    waitsFor: [],
    files: pathsIn(written.text),
    group: written.group,
    priority: written.priority,
    model: written.model,
    needsApproval: written.needsApproval,
    status: "pending",
    line: written.line,
  };
}
