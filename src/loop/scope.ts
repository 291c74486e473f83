import * as l10n from "@vscode/l10n";
import { dependentsOf, findTask, upTo } from "../plan/graph.ts";
import type { Plan, Task } from "../plan/plan.ts";
import { quote } from "../shell/quote.ts";
import { UserError } from "../user-error.ts";
import { digest } from "./digest.ts";
import { isClosed } from "./live-plan.ts";
import type { Settings } from "./run/settings.ts";

export function requireTask(plan: Plan, id: string): Task {
  const task = findTask(plan, id);
  if (task) return task;
  const ids = plan.tasks.map((each) => each.id);
  if (ids.length === 0) throw new UserError(`${plan.name} has no task at all.`);
  throw new UserError(
    `${plan.name} has no task ${id}. Its tasks are ${ids.slice(0, 20).join(", ")}${ids.length > 20 ? ", …" : "."}`,
  );
}

/** The keys of the tasks that `--task` and `--until` ask for. Undefined for the whole plan, as it changes. */
export function wantedKeys(
  plan: Plan,
  { task: ids, until }: Pick<Settings, "task" | "until">,
): Set<string> | undefined {
  if (ids.length === 0 && until === undefined) return undefined;
  const named = ids.map((id) => requireTask(plan, id));
  const earlier =
    until === undefined ? [] : plan.tasks.slice(0, plan.tasks.indexOf(requireTask(plan, until)) + 1);
  const wanted = new Set([...named, ...earlier].map(({ key }) => key));
  for (const { key } of earlier.filter(({ dependsOn }) => dependsOn.length > 0)) {
    for (const needed of upTo(plan.tasks, key)) wanted.add(needed.key);
  }
  for (const task of named.filter((each) => !isClosed(each))) {
    const open = task.dependsOn
      .map((id) => requireTask(plan, id))
      .find((each) => !isClosed(each) && !wanted.has(each.key));
    if (open)
      throw new UserError(
        l10n.t(
          "{0} depends on {1}, which is not done. Run that first, or use --until {2}.",
          task.id,
          open.id,
          quote(task.id),
        ),
      );
  }
  return wanted;
}

/** Refuses options that name the wrong tasks, before there is a run to put on record. */
export function requireScope(plan: Plan, settings: Pick<Settings, "task" | "until" | "approve">): void {
  wantedKeys(plan, settings);
  for (const id of settings.approve) requireTask(plan, id);
}

/** Names a person's approval of this task, as it now reads. */
export function approvalOf(plan: Plan, task: Task): string {
  return digest([plan.name, task.key, task.text]);
}

/** Finished tasks that a person must approve before the ones that wait for them start. */
export function awaitingApproval(plan: Plan, approved: readonly string[]): Task[] {
  return plan.tasks.filter((task) => {
    if (!task.needsApproval || task.status !== "done" || approved.includes(approvalOf(plan, task)))
      return false;
    const dependents = dependentsOf(plan.tasks, task.key);
    return dependents.some((each) => !isClosed(each)) && !dependents.some(({ status }) => status === "done");
  });
}
