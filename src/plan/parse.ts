import { readFencedJson } from "./json/fenced.ts";
import { isJson, type JsonReading, readJson } from "./json/read.ts";
import { duplicatesIn, keyMaker } from "./keys.ts";
import { Unreadable } from "./limits.ts";
import { isGuess } from "./markdown/candidates.ts";
import { type MarkdownReading, readMarkdown } from "./markdown/read-plan.ts";
import { linkTasks } from "./order.ts";
import { pathsIn } from "./paths.ts";
import type { Plan, PlanFiles, Problem, Status, Task } from "./plan.ts";
import { type Progress, readProgress } from "./progress.ts";
import { withTasksOf } from "./progress/borrowed-tasks.ts";
import { doubtsAboutProgress } from "./progress/doubts.ts";
import type { Written } from "./reading.ts";
import { statusOf } from "./signs.ts";
import { Source } from "./source.ts";

/** A plan with the places that it was read from, for those who edit it. `reading.tasks` matches `plan.tasks`. */
export interface OpenPlan {
  plan: Plan;
  source: Source;
  reading: MarkdownReading | JsonReading;
  progress: Progress;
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

export function planOf(files: PlanFiles): Plan {
  const opened = openPlan(files);
  return "source" in opened ? opened.plan : opened;
}

/** Gives a plan with no tasks and one error when the files cannot be read at all. */
export function openPlan(files: PlanFiles): OpenPlan | Plan {
  try {
    return read(files);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    const { name } = files;
    return {
      name,
      title: name,
      context: "",
      setup: [],
      checks: [],
      tasks: [],
      notes: [],
      problems: [error.problem],
    };
  }
}

function read({ name, plan: text, progress: record = "" }: PlanFiles): OpenPlan {
  const source = new Source(text, "The plan");
  const reading = readingOf(source, name, record);
  const keyOf = keyMaker(reading.tasks);
  const pairs = reading.tasks.map((written, index) => ({
    written,
    task: taskOf(written, written.id ?? String(index + 1), keyOf(written)),
  }));
  const tasks = pairs.map(({ task }) => task);

  const progress = readProgress(record, name, tasks);
  for (const { task, written } of pairs) {
    task.status = statusFrom(written, progress, task.key);
    if (task.status === "blocked") task.blocker = progress.blockers.get(task.key)?.reason;
  }

  const unticked = pairs.flatMap(({ task, written }) => (statusOf(written.signs) === "done" ? [] : [task]));
  const problems = [
    ...reading.problems,
    ...(tasks.length === 0 ? [{ ...NO_TASK }] : duplicatesIn(tasks)),
    ...linkTasks(pairs),
    ...doubtsAboutProgress(progress, unticked),
  ].toSorted((a, b) => a.line - b.line);
  const { title, context, request, setup, checks } = reading;
  const { notes } = progress;
  const plan = { name, title: title || name, context, request, setup, checks, tasks, notes, problems };
  return { plan, source, reading, progress };
}

function readingOf(source: Source, name: string, record: string): OpenPlan["reading"] {
  if (isJson(name, source.text)) return readJson(source);
  const markdown = readMarkdown(source);
  const found = markdown.tasks.map((task) => task.found);
  const fenced = found.every(isGuess) && readFencedJson(source);
  if (fenced) return { ...fenced, title: markdown.title };
  return (found.length === 0 && withTasksOf(record, markdown)) || markdown;
}

/**
 * Signs decide, in whichever file they are, and what is said around a task counts where it has none. A box that was
 * left empty gives way to a log that says outright that the task is finished, while a flag is a tool's own verdict.
 */
function statusFrom(written: Written, { entries, claims }: Progress, key: string): Status {
  const [own, claim] = [entries.get(key) ?? [], claims.get(key)];
  const signs = [...written.signs, ...own.flatMap(({ head }) => head.signs)];
  if (signs.length === 0) return written.presumedDone || claim ? "done" : "pending";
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
