import { createHash } from "node:crypto";
import { dependencyReader } from "./dependencies.ts";
import { readFencedJson } from "./fenced-json.ts";
import { isJson, type JsonReading, readJson } from "./json-plan.ts";
import { Unreadable } from "./limits.ts";
import { isGuess } from "./markdown/candidates.ts";
import { type MarkdownReading, readMarkdown } from "./markdown/read-plan.ts";
import { linkTasks } from "./order.ts";
import { pathsIn } from "./paths.ts";
import type { Plan, PlanFiles, Problem, Task } from "./plan.ts";
import { type Entry, type Progress, readProgress } from "./progress.ts";
import type { Written } from "./reading.ts";
import { statusOf } from "./signs.ts";
import { Source } from "./source.ts";
import { slugOf } from "./titles.ts";

/** A plan with the places that it was read from, for those who edit it. `reading.tasks` matches `plan.tasks`. */
export interface OpenPlan {
  plan: Plan;
  source: Source;
  reading: MarkdownReading | JsonReading;
  progress: Progress;
}

const NO_TASK =
  'No task was found. Write each one as a heading such as "### TASK-001: Title" or as an item such as "- [ ] Title", or put a plain list under "## Tasks"; in JSON, list them under "userStories" or "tasks".';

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
  const reading = readingOf(source, name);
  const pairs = identified(reading.tasks);
  const tasks = pairs.map(({ task }) => task);
  const problems = [...reading.problems, ...duplicatesIn(tasks)];
  if (tasks.length === 0) problems.push({ severity: "error", line: 1, message: NO_TASK });

  const statedBy = dependencyReader(
    tasks,
    pairs.some(({ written }) => written.parallelIn !== undefined),
    problems,
  );
  const links = pairs.map(({ task, written }) => ({
    task,
    parallelIn: written.parallelIn,
    ...statedBy(task, written),
  }));
  problems.push(...linkTasks(links));

  const progress = readProgress(record, name, tasks);
  for (const { task, written } of pairs) {
    const entries = progress.entries.get(task.key) ?? [];
    task.status = statusOf([...written.signs, ...entries.flatMap(({ head }) => head.signs)]);
    const isLogged = written.signs.length === 0 && progress.completed.has(task.key);
    if ((written.presumedDone || isLogged) && entries.length === 0) task.status = "done";
    if (task.status === "blocked") task.blocker = progress.blockers.get(task.key)?.reason;
  }
  problems.push(...doubtsAbout(progress));

  const { title, context, request, setup, checks } = reading;
  const { notes } = progress;
  problems.sort((a, b) => a.line - b.line);
  const plan = { name, title: title || name, context, request, setup, checks, tasks, notes, problems };
  return { plan, source, reading, progress };
}

function readingOf(source: Source, name: string): OpenPlan["reading"] {
  if (isJson(name, source.text)) return readJson(source);
  const markdown = readMarkdown(source);
  const fenced = markdown.tasks.every(({ found }) => isGuess(found)) && readFencedJson(source);
  return fenced ? { ...fenced, title: markdown.title } : markdown;
}

function identified(all: readonly Written[]): { task: Task; written: Written }[] {
  const titles = tally(all.map(({ title }) => title));
  const seen = new Map<string, number>();
  // Equal titles are told apart by their group before their order, so that a move cannot swap their keys.
  function keyOf({ title, group }: Written): string {
    const name = titles.get(title) === 1 ? title : `${group}\n${title}`;
    seen.set(name, (seen.get(name) ?? 0) + 1);
    const hash = createHash("sha256")
      .update(`${name}\n${seen.get(name)}`)
      .digest("hex");
    return `${Array.from(slugOf(title.slice(0, 100)))
      .slice(0, 24)
      .join("")}-${hash.slice(0, 8)}`;
  }
  return all.map((written, index) => ({
    written,
    task: taskOf(written, written.id ?? String(index + 1), written.id ?? keyOf(written)),
  }));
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

function tally(values: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

function duplicatesIn(tasks: readonly Task[]): Problem[] {
  const firsts = new Map(tasks.toReversed().map((task) => [task.key.toLowerCase(), task]));
  return tasks.flatMap((task): Problem[] => {
    const first = firsts.get(task.key.toLowerCase());
    const message = `${task.id} is also the id of the task on line ${first?.line}. Give each task its own id.`;
    return first === task ? [] : [{ severity: "error", line: task.line, message }];
  });
}

function doubtsAbout({ strangers, unclear }: Progress): Problem[] {
  return [...doubtsAboutTicks(strangers), ...doubtsAboutLog(unclear)];
}

function doubtsAboutLog(unclear: Entry[]): Problem[] {
  return unclear
    .filter(({ task }) => task.status === "pending")
    .slice(0, 5)
    .map(({ task, block }) => ({
      severity: "warning",
      line: task.line,
      message: `Line ${block.start + 1} of PROGRESS.md names ${task.id} with no tick, so the task was taken as open. If it is finished, tick it.`,
    }));
}

function doubtsAboutTicks(strangers: Entry[]): Problem[] {
  return strangers
    .filter(({ task }) => task.status !== "done")
    .slice(0, 5)
    .map(({ task, head, block }) => ({
      severity: "warning",
      line: task.line,
      message: `The tick for ${task.id} on line ${block.start + 1} of PROGRESS.md is titled "${head.title}", so it was taken for another plan's. If it is this task's, give it this task's title.`,
    }));
}
