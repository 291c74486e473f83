import { isDeepStrictEqual } from "node:util";
import { UserError } from "../user-error.ts";
import type { Draft, DraftTask } from "./draft.ts";
import { canonical } from "./ids.ts";
import { editJson } from "./json/edit.ts";
import { editMarkdown } from "./markdown/edit.ts";
import { oneLine } from "./markdown/inline.ts";
import { ListEditor } from "./markdown/list-editor.ts";
import { tidy } from "./markdown/write.ts";
import { applyMarks } from "./marks.ts";
import { type OpenPlan, openPlan, planOf } from "./parse.ts";
import type { Plan, PlanFiles, Task } from "./plan.ts";
import { errorsOf, requireSound } from "./problems.ts";
import type { Progress } from "./progress.ts";
import type { Change, Revision } from "./revision.ts";
import { sizeIn } from "./size.ts";

/**
 * The Planner's revision of a plan. Finished tasks, tasks that the draft leaves out and the user's own sections
 * are kept. Throws a `UserError` rather than give back a plan that would be broken.
 */
export function revise(files: PlanFiles, draft: Draft, remove: readonly string[]): PlanFiles {
  const opened = open(files);
  const { tasks } = opened.plan;
  const changes = tasks.map(unchanged);
  const positions = new Map(tasks.map(({ id }, index) => [canonical(id), index]));
  const changeOf = (id: string): Change | undefined => changes[positions.get(canonical(id)) ?? -1];
  const following = draft.tasks.map(({ id }) => changeOf(id)).find(Boolean);
  let slot = following?.before ?? changes.at(-1)?.after ?? [];
  for (const drafted of draft.tasks) {
    const change = changeOf(drafted.id);
    if (!change) slot.push(drafted);
    else {
      slot = change.after;
      if (change.task.status !== "done" && differs(drafted, change, opened)) change.becomes = drafted;
    }
  }
  for (const change of remove.map(changeOf))
    if (change && change.task.status !== "done") change.removed = true;
  dropDependenciesOnRemoved(changes);
  const { title, setup, checks } = opened.plan;
  return rewritten(files, opened, {
    changes,
    title: unlessSame(oneLine(draft.title), title),
    overview: unlessSame(tidy(draft.overview), ""),
    setup: unlessSame(draft.setup ?? [], setup),
    checks: unlessSame(draft.checks ?? [], checks),
  });
}

/** Puts smaller tasks before one that is too big. It stays as it is, and waits for them. */
export function insertBefore(files: PlanFiles, key: string, tasks: readonly DraftTask[]): PlanFiles {
  const opened = open(files);
  const changes = opened.plan.tasks.map(unchanged);
  const change = changes.find(({ task }) => task.key === key);
  if (!change)
    throw new UserError(`${files.name} no longer has the task ${key}. Look at the plan, and try again.`);
  const { id, dependsOn } = change.task;
  const statesDependencies =
    opened.reading.tasks[change.index]?.depends !== undefined || dependsOn.length > 0;
  // The parts need what the whole needed, and those that say nothing follow one another.
  change.before = tasks.map((task, index) => {
    const own = task.depends_on?.filter((other) => canonical(other) !== canonical(id));
    if (!statesDependencies) return { ...task, depends_on: own?.length ? own : undefined };
    const earlier = own ?? tasks.slice(0, index).map((part) => part.id);
    return { ...task, depends_on: [...new Set([...dependsOn, ...earlier])] };
  });
  if (statesDependencies) change.dependsOn = [...dependsOn, ...tasks.map((task) => task.id)];
  return rewritten(files, opened, { changes });
}

function open(files: PlanFiles): OpenPlan {
  const opened = openPlan(files);
  if ("source" in opened && opened.plan.tasks.length > 0) return opened;
  requireSound("source" in opened ? opened.plan : opened);
  throw new UserError(`${files.name} has no task to revise. Write a new plan.`);
}

function unchanged(task: Task, index: number): Change {
  return { task, index, before: [], after: [] };
}

function unlessSame<T extends string | string[]>(given: T, current: T): T | undefined {
  return given.length === 0 || isDeepStrictEqual(given, current) ? undefined : given;
}

/** Another guess at its size is no reason to write a task anew. */
function differs(drafted: DraftTask, { task, index }: Change, { reading }: OpenPlan): boolean {
  const written = reading.tasks[index];
  const sameSet = (a: string[], b: string[]): boolean => isDeepStrictEqual(new Set(a), new Set(b));
  const { verification, depends_on: dependsOn, needs_approval: needsApproval } = drafted;
  const saysDependencies = written?.depends !== undefined || task.dependsOn.length > 0;
  return (
    oneLine(drafted.title) !== oneLine(task.title) ||
    ![written?.prose ?? "", task.description].map(oneLine).includes(oneLine(drafted.description)) ||
    !isDeepStrictEqual(drafted.criteria.map(oneLine), task.criteria.map(oneLine)) ||
    (verification !== undefined &&
      ![task.checks, [...task.checks, ...task.manual]].some((steps) =>
        sameSet(verification.map(tidy), steps),
      )) ||
    (dependsOn !== undefined &&
      !(saysDependencies && sameSet(dependsOn.map(canonical), task.dependsOn.map(canonical)))) ||
    (needsApproval !== undefined && needsApproval !== task.needsApproval)
  );
}

/** A task that waited for a removed one now waits for what that one waited for. */
function dropDependenciesOnRemoved(changes: Change[]): void {
  const removed = new Map(
    changes.filter((change) => change.removed).map(({ task }) => [canonical(task.id), task]),
  );
  const tasks = new Map(changes.map(({ task }) => [task.key, task]));
  const without = (ids: string[]): string[] => {
    const all = new Set(ids);
    for (const id of all)
      for (const key of removed.get(canonical(id))?.waitsFor ?? []) all.add(tasks.get(key)?.id ?? key);
    return [...all].filter((id) => !removed.has(canonical(id)));
  };
  const mended = (task: DraftTask): DraftTask => ({
    ...task,
    depends_on: task.depends_on && without(task.depends_on),
  });
  for (const change of changes) {
    change.before = change.before.map(mended);
    change.after = change.after.map(mended);
    change.becomes &&= mended(change.becomes);
    if (change.task.dependsOn.some((id) => removed.has(canonical(id))))
      change.dependsOn = without(change.task.dependsOn);
  }
}

function rewritten(files: PlanFiles, opened: OpenPlan, given: Revision): PlanFiles {
  const { source, reading } = opened;
  const revision = { ...given, changes: given.changes.map(withUnsaidKept) };
  const plan =
    "root" in reading ? editJson(source, reading, revision) : editMarkdown(source, reading, revision);
  const outdated = revision.changes.filter(
    ({ task, removed, becomes }) => removed || (becomes && oneLine(becomes.title) !== task.title),
  );
  const revised = { ...files, plan, progress: files.progress && withoutEntries(opened.progress, outdated) };
  requireAsMeant(planOf(revised), opened.plan, revision.changes);
  // The retitled tasks are listed again, with the status that they had.
  const kept = outdated.filter(({ task, removed }) => !removed && task.status !== "pending");
  return applyMarks(
    revised,
    kept.map(({ task: { key, status } }) => ({ key, status })),
  );
}

function withoutEntries({ source, root, entries, blockers }: Progress, outdated: Change[]): string {
  const editor = new ListEditor(source, root);
  for (const { task, removed } of outdated) {
    const blocker = blockers.get(task.key);
    if (removed && blocker) editor.remove(blocker.block);
    for (const entry of entries.get(task.key) ?? [])
      if (entry.block.kind !== "section") editor.remove(entry.block);
  }
  return editor.result();
}

function requireAsMeant(revised: Plan, original: Plan, changes: Change[]): void {
  if (errorsOf(revised).length > errorsOf(original).length) requireSound(revised);
  const added = changes.flatMap(({ before, after }) => [...before, ...after]);
  if (revised.tasks.length === changes.filter(({ removed }) => !removed).length + added.length) return;
  throw new UserError(
    `The change could not be written in the form that ${revised.name} has. Make it by hand, or write a new plan.`,
  );
}

/** What a draft does not mention stays as the plan has it. */
function withUnsaidKept(change: Change): Change {
  const { task, becomes } = change;
  if (!becomes) return change;
  const verification = becomes.verification ?? [...task.checks, ...task.manual];
  const description = becomes.description.startsWith(`${task.title}\n\n`)
    ? becomes.description.slice(task.title.length)
    : becomes.description;
  return {
    ...change,
    becomes: {
      ...becomes,
      description,
      verification,
      needs_approval: becomes.needs_approval ?? task.needsApproval,
      size: sizeIn(`${becomes.title}\n${description}`) ? undefined : (becomes.size ?? task.size),
    },
  };
}
