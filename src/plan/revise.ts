import { isDeepStrictEqual } from "node:util";
import { UserError } from "../user-error.ts";
import type { Draft, DraftTask } from "./draft.ts";
import { canonical } from "./ids.ts";
import { editJson } from "./json-edit.ts";
import { editMarkdown } from "./markdown/edit.ts";
import { oneLine } from "./markdown/inline.ts";
import { tidy } from "./markdown/write.ts";
import { applyMarks } from "./marks.ts";
import { type OpenPlan, openPlan, planOf } from "./parse.ts";
import type { PlanFiles, Task } from "./plan.ts";
import { errorsOf, requireSound } from "./problems.ts";
import type { Change, Revision } from "./revision.ts";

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

function rewritten(files: PlanFiles, opened: OpenPlan, revision: Revision): PlanFiles {
  const { source, reading, progress, plan } = opened;
  const changes = revision.changes.map(withUnsaidKept);
  const text =
    "root" in reading
      ? editJson(source, reading, { ...revision, changes })
      : editMarkdown(source, reading, { ...revision, changes });
  // The lines of removed and retitled tasks go. `applyMarks` then lists whatever is missing.
  const outdated = changes.filter(
    ({ task, removed, becomes }) => removed || (becomes && oneLine(becomes.title) !== task.title),
  );
  const lines = outdated.flatMap(({ task, removed }) => [
    ...(progress.entries.get(task.key) ?? [])
      .map(({ block }) => block)
      .filter(({ kind }) => kind !== "section"),
    ...(removed ? [progress.blockers.get(task.key)?.block ?? []].flat() : []),
  ]);
  const record = progress.source.edited(
    lines.map(({ start, end }) => progress.source.replace(start, end, "")),
  );
  const revised = {
    ...files,
    plan: text,
    progress: files.progress && record.replaceAll(/(?<=^#.*\r?\n\r?\n)\r?\n/gm, ""),
  };
  const result = planOf(revised);
  if (errorsOf(result).length > errorsOf(plan).length) requireSound(result);
  const expected = changes.reduce(
    (sum, { before, after, removed }) => sum + before.length + after.length + (removed ? 0 : 1),
    0,
  );
  if (result.tasks.length !== expected) {
    throw new UserError(
      `The change could not be written in the form that ${files.name} has. Make it by hand, or write a new plan.`,
    );
  }
  const kept = outdated.filter(({ task, removed }) => !removed && task.status !== "pending");
  return applyMarks(
    revised,
    kept.map(({ task: { key, status } }) => ({ key, status })),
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
    },
  };
}
