import { checkoutOf } from "./branch-checkout.ts";
import { gitAnswer } from "./git.ts";
import { uncommittedPaths } from "./loose-files.ts";
import { headOf, type Repo, tipOf } from "./repo.ts";

export async function hasCommit(repo: Repo, commit: string): Promise<boolean> {
  return (await gitAnswer(repo, ["cat-file", "-e", `${commit}^{commit}`])) !== undefined;
}

/** If a person has moved a branch of blocked work: its newest commit, and where it leaves the run's branch. */
export async function handWork(
  repo: Repo,
  left: { branch: string; head: string },
  runBranch: string,
): Promise<{ branch: string; head: string; base: string } | undefined> {
  const head = await headOf(repo, left.branch);
  if (!head || head === left.head) return undefined;
  const base = await gitAnswer(repo, ["merge-base", head, await tipOf(repo, runBranch)]);
  return base ? { branch: left.branch, head, base } : undefined;
}

/** Edits in the branch's checkout that a retry would not see. */
export async function looseEdits(
  repo: Repo,
  branch: string,
): Promise<{ worktree: Repo; paths: string[] } | undefined> {
  const worktree = await checkoutOf(repo, branch);
  const paths = worktree ? await uncommittedPaths(worktree) : [];
  return worktree && paths.length > 0 ? { worktree, paths } : undefined;
}
