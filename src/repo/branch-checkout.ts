import { dirname, join, resolve } from "node:path";
import { textOf } from "../shell/files.ts";
import { namesIn } from "./disk.ts";
import { gitAnswer } from "./git.ts";
import { type Repo, repoAt } from "./repo.ts";
import { gitDirOf } from "./state-dir.ts";

/** The checkout that is on the branch or is rebasing it: this one, or another worktree. */
export async function checkoutOf(repo: Repo, branch: string): Promise<Repo | undefined> {
  if (await isOn(repo, branch)) return repo;
  for (const root of worktreeRoots(repo)) {
    const gitDir = await gitDirOf(root);
    const other = gitDir && (await repoAt(root, gitDir));
    if (other && other.commonDir === repo.commonDir && (await isOn(other, branch))) return other;
  }
  return undefined;
}

/** The plan is read often, so this reads git's files where it can, and spawns nothing. */
async function isOn(checkout: Repo, branch: string): Promise<boolean> {
  const ref = `refs/heads/${branch}`;
  for (const file of ["HEAD", "rebase-merge/head-name", "rebase-apply/head-name"]) {
    const named = textOf(join(checkout.gitDir, file))
      ?.trimEnd()
      .replace(/^ref: /, "");
    const isReftable = named === "refs/heads/.invalid";
    if ((isReftable ? await gitAnswer(checkout, ["symbolic-ref", "HEAD"]) : named) === ref) return true;
  }
  return false;
}

function worktreeRoots({ commonDir }: Repo): string[] {
  const roots = [dirname(commonDir)];
  for (const name of namesIn(join(commonDir, "worktrees"))) {
    const folder = join(commonDir, "worktrees", name);
    const dotGit = textOf(join(folder, "gitdir"));
    if (dotGit) roots.push(dirname(resolve(folder, dotGit.trimEnd())));
  }
  return roots;
}
