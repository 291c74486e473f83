// A checkout of blocked work, for a person. It is theirs: nothing here or in the engine changes or removes it unasked.
import { join, relative } from "node:path";
import { checkoutOf } from "../repo/branch-checkout.ts";
import { exists } from "../repo/disk.ts";
import { git } from "../repo/git.ts";
import { type Repo, requireReady } from "../repo/repo.ts";

/** Where the branch is checked out, else a free place beside the repository's own folder. */
export async function placeFor(repo: Repo, branch: string): Promise<string> {
  const known = await checkoutOf(repo, branch);
  if (known) return known.root;
  for (let number = 1; ; number++) {
    const name = branch.replaceAll("/", "-") + (number > 1 ? `-${number}` : "");
    const place = join(`${repo.root}.worktrees`, name);
    if (!exists(place)) return place;
  }
}

/** Checks the branch out at `place` unless it is there, and gives the folder in it that matches `cwd`. */
export async function checkOut(repo: Repo, branch: string, place: string, cwd: string): Promise<string> {
  // Git remembers a worktree whose folder was deleted, and makes it again only by force.
  if (!exists(place)) await git(repo, ["worktree", "add", "--quiet", "--force", place, branch]);
  const folder = join(place, relative(repo.root, cwd));
  return exists(folder) ? folder : place;
}

/** Hooks run later, on the task's one commit. */
export async function commitEdits(worktree: Repo, id: string): Promise<void> {
  await requireReady(worktree);
  await git(worktree, ["add", "--all"]);
  await git(worktree, ["commit", "--quiet", `--message=Work on ${id} by hand`]);
}
