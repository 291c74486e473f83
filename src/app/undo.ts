import { randomUUID } from "node:crypto";
import { requireTask } from "../loop/scope.ts";
import { TASK_TRAILER } from "../loop/task/commit-message.ts";
import { Shelf } from "../loop/task/shelf.ts";
import { dependentsOf } from "../plan/graph.ts";
import type { Task } from "../plan/plan.ts";
import { requireSound } from "../plan/problems.ts";
import { type Change, diffOf, pathsIn } from "../repo/change.ts";
import { land, recoverLanding } from "../repo/landing.ts";
import { acquireLock } from "../repo/lock.ts";
import { PlanSource } from "../repo/plan-source.ts";
import { findRepo, type Repo, requireReady, tipOf } from "../repo/repo.ts";
import type { Workspace } from "../repo/workspace.ts";
import { Workspaces } from "../repo/workspaces.ts";
import { plainShell } from "../shell/bash.ts";
import { pathWithin } from "../shell/paths.ts";
import { UserError } from "../user-error.ts";
import { type PlanLocation, readPlan } from "./find-plans.ts";
import { commitOf } from "./history/commits.ts";

/** What undoing a task comes to. */
export interface Undoing {
  /** The task, and any that share its commit. */
  tasks: Task[];
  /** Done tasks that wait for those. They stay done. */
  dependents: Task[];
  change: Change;
}

export async function previewUndo(cwd: string, location: PlanLocation, id: string): Promise<Undoing> {
  const plan = requireSound(readPlan(location));
  const task = requireTask(plan, id);
  if (task.status !== "done")
    throw new UserError(`Task ${task.id} is ${task.status}, so there is nothing to undo.`);
  const landed = await commitOf(await requireRepo(cwd), location, plan, task);
  if (!landed) {
    throw new UserError(
      `No commit on this branch has the trailer ${TASK_TRAILER}: ${task.id}. To reopen the task, remove its tick.`,
    );
  }
  const tasks = plan.tasks.filter((each) => landed.keys.includes(each.key));
  const waiting = new Set(tasks.flatMap(({ key }) => dependentsOf(plan.tasks, key)));
  const dependents = plan.tasks.filter(
    (each) => waiting.has(each) && each.status === "done" && !tasks.includes(each),
  );
  return { tasks, dependents, change: landed.change };
}

/** Reverts a task's commit with a new one, which also reopens it. If it cannot, nothing changes. */
export async function undoTask(
  cwd: string,
  location: PlanLocation,
  id: string,
  face: string,
  unsavedFiles: readonly string[] = [],
): Promise<Undoing & { commit: string }> {
  const repo = await requireRepo(cwd);
  const lock = await acquireLock(repo.stateDir, { face, plan: location.path, runId: `undo-${randomUUID()}` });
  try {
    await recoverLanding(repo);
    const source = await PlanSource.open(repo, await requireReady(repo), location.path, location.name);
    const undoing = await previewUndo(cwd, location, id);
    const workspaces = await Workspaces.open(source, plainShell);
    await new Shelf(repo, []).salvage(workspaces);
    return { ...undoing, commit: await revert(source, await workspaces.acquire(), undoing, unsavedFiles) };
  } finally {
    await lock.release();
  }
}

async function revert(
  source: PlanSource,
  workspace: Workspace,
  { tasks, change }: Undoing,
  unsavedFiles: readonly string[],
): Promise<string> {
  const ids = tasks.map((task) => task.id);
  const refuse = (why: string): UserError =>
    new UserError(`${ids.join(", ")} was not undone, and nothing has changed. ${why}`);
  await workspace.checkout(change.commit, change.base);
  const inverse = await workspace.snapshot(change.commit);
  for (;;) {
    const onto = await tipOf(source.repo, source.branch);
    const { change: reverted, conflicts } = await workspace.rebase(inverse, onto);
    if (conflicts.length > 0) {
      throw refuse(
        `Later commits changed the same lines of ${conflicts.join(", ")}. Undo those first, or revert it by hand.`,
      );
    }
    const touched = new Set(pathsIn(await diffOf(source.repo, reverted)));
    const unsaved = unsavedFiles
      .flatMap((file) => pathWithin(source.repo.root, file) ?? [])
      .filter((path) => touched.has(path));
    if (unsaved.length > 0)
      throw refuse(
        `You have unsaved edits in ${unsaved.join(", ")}. Revert them, or save and commit them first.`,
      );
    const trailers = ids.map((each) => `Ralph-Undo: ${each}`).join("\n");
    const message = `revert: undo ${ids.join(", ")}\n\nThis reverts commit ${change.commit}.\n\n${trailers}`;
    const marks = tasks.map(({ key }) => ({ key, status: "pending" as const }));
    const landing = await land(source, { onto, commit: reverted.commit, message, marks });
    if (landing.kind === "landed") return landing.commit;
    if (landing.kind === "in-the-way")
      throw refuse(
        `It would overwrite your own work in ${landing.paths.join(", ")}. Commit or stash that first.`,
      );
  }
}

async function requireRepo(cwd: string): Promise<Repo> {
  const repo = await findRepo(cwd);
  if (!repo) throw new UserError(`${cwd} is not in a git repository, so no task has a commit to undo.`);
  return repo;
}
