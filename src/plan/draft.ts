import { cycleIn } from "./graph.ts";
import { canonical, indexById } from "./ids.ts";
import { LIMITS } from "./limits.ts";
import { readsAsId } from "./markdown/head.ts";
import { oneLine, writeInline } from "./markdown/inline.ts";
import { joined } from "./markdown/pieces.ts";
import { tidy, titled, writeBody, writeCommands, writeName, writeProse } from "./markdown/write.ts";
import { applyMarks } from "./marks.ts";
import { describeCycle } from "./order.ts";
import type { Plan, PlanFiles, Task } from "./plan.ts";
import type { Size } from "./size.ts";
import { stepOf } from "./steps/commands.ts";

/** A plan as the Planner submits it. */
export interface Draft {
  title: string;
  overview: string;
  setup?: string[] | undefined;
  checks?: string[] | undefined;
  tasks: DraftTask[];
}

export interface DraftTask {
  id: string;
  title: string;
  description: string;
  criteria: string[];
  verification?: string[] | undefined;
  /** Absent, the task waits for every task before it. Empty, it waits for none. */
  depends_on?: string[] | undefined;
  needs_approval?: boolean | undefined;
  size?: Size | undefined;
}

/** What the Planner must mend before the draft can be written, worded for it. `existing` is the plan that it revises. */
export function faultsOf(draft: Draft, existing?: Plan): string[] {
  if (draft.tasks.length === 0) return ["The plan has no task. Submit at least one."];
  if (draft.tasks.length > LIMITS.tasks)
    return [`The plan has more than ${LIMITS.tasks} tasks. Submit fewer.`];
  const old = indexById(existing?.tasks ?? []);
  return [
    ...commandFaults("setup", draft.setup),
    ...commandFaults("checks", draft.checks),
    ...draft.tasks.flatMap((task) => taskFaults(task, old(task.id))),
    ...duplicateFaults(draft.tasks),
    ...dependencyFaults(draft.tasks, existing?.tasks ?? []),
  ];
}

/** The draft in the Planner's format, with its PROGRESS.md. `request` is what the user asked for. */
export function renderDraft(draft: Draft, name: string, request?: string): PlanFiles {
  const plan = joined([
    `# Feature: ${writeInline(draft.title)}`.trimEnd(),
    titled("## Request", writeProse(request ?? "")),
    titled("## Overview", writeProse(draft.overview)),
    titled("## Setup", writeCommands(draft.setup ?? [])),
    titled("## Checks", writeCommands(draft.checks ?? [])),
    "## Tasks",
    ...draft.tasks.flatMap((task) => [`### ${writeName(task.id, task.title)}`, writeBody(task)]),
  ]);
  return applyMarks({ name, plan: `${plan}\n` }, []);
}

function taskFaults(task: DraftTask, old: Task | undefined): string[] {
  if (old?.status === "done") return [];
  const faults: string[] = [];
  if (!old && (!readsAsId(task.id) || task.id.length > 60)) {
    faults.push(
      `${JSON.stringify(task.id)} cannot be an id. Use letters, a hyphen and a number, such as HEALTH-001.`,
    );
  }
  if (oneLine(task.title) === "") faults.push(`${task.id} has no title. Give it a short one.`);
  if (!task.criteria.some(oneLine) && old?.criteria.length !== 0) {
    faults.push(`${task.id} has no criteria. Give it at least one that a reviewer can observe.`);
  }
  const added = task.verification?.filter((command) => !old?.manual.includes(command));
  return [...faults, ...commandFaults(`the verification of ${task.id}`, added)];
}

function commandFaults(where: string, commands: readonly string[] = []): string[] {
  return commands.flatMap((command) => {
    const named = `${JSON.stringify(command)} in ${where}`;
    if (stepOf(tidy(command)).obstacle === "never ends")
      return [`${named} never ends. Give a command that exits by itself, such as a test.`];
    const cannotFail =
      where !== "setup" && /(\|\| *(true|:|echo\b[^;&|]*)|\| *head\b[^;&|]*)$/.test(command.trim());
    return cannotFail ? [`${named} cannot fail. Let its exit code tell the result.`] : [];
  });
}

function duplicateFaults(tasks: readonly DraftTask[]): string[] {
  const firsts = new Map(tasks.toReversed().map((task) => [canonical(task.id), task]));
  const repeated = tasks.filter((task) => firsts.get(canonical(task.id)) !== task).map(({ id }) => id);
  return [...new Set(repeated)].map((id) => `More than one task has the id ${id}. Give each its own.`);
}

function dependencyFaults(drafted: readonly DraftTask[], existing: readonly Task[]): string[] {
  const stated = new Map(existing.map(({ id, dependsOn }) => [canonical(id), { id, key: id, dependsOn }]));
  for (const { id, depends_on = [] } of drafted)
    stated.set(canonical(id), { id, key: id, dependsOn: depends_on });
  const tasks = [...stated.values()];
  const find = indexById(tasks);
  const remedy = "Use a task's id, or an empty list for none.";
  const unknown = tasks.flatMap(({ id, dependsOn }) =>
    dependsOn.flatMap((other) =>
      find(other) ? [] : `${id} depends on ${other}, which is not in the plan. ${remedy}`,
    ),
  );
  const cycle = cycleIn(
    tasks.map((task) => ({ ...task, waitsFor: task.dependsOn.flatMap((id) => find(id)?.key ?? []) })),
  );
  return cycle.length > 0
    ? [...unknown, `${describeCycle(cycle)}. Remove one of these dependencies.`]
    : unknown;
}
