import { TASK_TRAILER } from "../../loop/task/commit-message.ts";
import { parsePlan } from "../../plan/parse.ts";
import type { Plan, Task } from "../../plan/plan.ts";
import { type Change, diffOf, type FileChange } from "../../repo/change.ts";
import { fileAt } from "../../repo/contents.ts";
import { gitAnswer } from "../../repo/git.ts";
import { progressPathOf } from "../../repo/plan-store.ts";
import { currentBranch, findRepo, landedCommits, parentOf, type Repo } from "../../repo/repo.ts";
import { pathWithin } from "../../shell/paths.ts";
import type { PlanLocation } from "../find-plans.ts";

/** A task without an id is named by its position, which may have changed, so this many others are tried too. */
const MAX_GUESSES = 200;

export interface TaskCommit {
  change: Change;
  /** The keys of all the tasks in it. */
  keys: string[];
}

/** The newest commit of this task on the current branch. It needs no journal, so it works in any clone. */
export async function commitOf(
  repo: Repo,
  location: PlanLocation,
  plan: Plan,
  task: Task,
): Promise<TaskCommit | undefined> {
  const branch = await currentBranch(repo);
  const commits = branch ? await landedCommits(repo, branch, TASK_TRAILER) : [];
  const named = commits.filter(({ values }) => values.includes(task.id));
  const guesses = task.key === task.id ? [] : commits.slice(0, MAX_GUESSES);
  const path = pathWithin(repo.root, location.path);

  for (const { commit, values } of new Set([...named, ...guesses])) {
    // Plans reuse ids, so the plan as that commit has it tells whose commit it is.
    const text = path && (await fileAt(repo, commit, path));
    const then = text ? parsePlan(text, { name: plan.name }) : plan;
    const held = then.tasks.filter(({ id }) => values.includes(id));
    if (
      !held.some(({ key, title }) => key === task.key && (title === task.title || then.title === plan.title))
    )
      continue;
    if (!text && path && (await isTracked(repo, path))) continue;
    const base = await parentOf(repo, commit);
    return { change: { base, commit }, keys: held.map(({ key }) => key) };
  }
  return undefined;
}

/** The change that a done task landed, unless it was ticked by hand. */
export async function landedChange(
  cwd: string,
  location: PlanLocation,
  plan: Plan,
  task: Task,
): Promise<Change | undefined> {
  const repo = await findRepo(cwd);
  return repo && (await commitOf(repo, location, plan, task))?.change;
}

/** What a task changed, less its tick. Paths are from the repository's root. */
export async function changedFiles(
  cwd: string,
  { path }: PlanLocation,
  change: Change,
): Promise<FileChange[]> {
  const repo = await findRepo(cwd);
  if (!repo) return [];
  const planPaths = [path, progressPathOf(path)].map((file) => pathWithin(repo.root, file));
  return (await diffOf(repo, change)).filter((file) => !planPaths.includes(file.path));
}

/** What a commit says that it passed. */
export async function trailersOf(repo: Repo, commit: string): Promise<string[]> {
  const trailers = await gitAnswer(repo, [
    "show",
    "--no-patch",
    "--no-show-signature",
    "--format=%(trailers:only,unfold)",
    commit,
  ]);
  return (trailers ?? "").split("\n").filter((line) => /^Ralph-(Check|Reviewed-By): /.test(line));
}

async function isTracked(repo: Repo, path: string): Promise<boolean> {
  return (await gitAnswer(repo, ["cat-file", "-e", `HEAD:${path}`])) !== undefined;
}
