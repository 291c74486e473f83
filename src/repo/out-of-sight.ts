// Files that a command put where git ignores them, and that were meant for the commit. Paths given back are full ones.
import { join } from "node:path";
import { gitList, type GitSite } from "./git.ts";
import type { IgnoredFiles } from "./ignored-files.ts";
import { ignoredYetTracked } from "./loose-files.ts";
import { withModelIndex } from "./model-git.ts";
import type { Repo } from "./repo.ts";
import { setEntries, withIndexOf } from "./trees.ts";
import type { WorkTree } from "./work-tree.ts";

interface Files {
  tree: WorkTree;
  ignored: IgnoredFiles;
  /** Patterns for what counts as ignored, whatever `.gitignore` says. */
  spared: readonly string[];
}

/** The new files that were added to the workspace's own index all the same, as by `git add --force`. */
export async function forcedIn({ site }: WorkTree): Promise<string[]> {
  const theirs = withModelIndex(site);
  const staged = theirs ? await ignoredYetTracked(theirs) : [];
  const tracked = new Set(staged.length > 0 ? await ignoredYetTracked(site) : []);
  return staged.filter((file) => !tracked.has(file));
}

/** The files that seem to have been moved there since `start` was checked out. A build's copy of a deleted file does too. */
export async function movedAway(
  repo: Repo,
  start: string,
  { tree, ignored, spared }: Files,
): Promise<string[]> {
  const isAnyGone = (await gitList(tree.site, ["ls-files", "-z", "--deleted"])).length > 0;
  const strays = new Set(isAnyGone ? await ignored.strays() : []);
  if (strays.size === 0) return [];
  // New files in plain sight compete, so that a rename there is not put down to a worse match in a build folder.
  const moved = await renamesAmong(repo, tree.site, start, [...(await tree.untracked(spared)), ...strays]);
  return moved.filter((path) => strays.has(path)).map((path) => join(tree.root, path));
}

/** Those of these new files that git takes for one that the commit has and the folder has lost, perhaps edited. */
function renamesAmong(
  repo: Repo,
  folder: GitSite,
  commit: string,
  paths: readonly string[],
): Promise<string[]> {
  return withIndexOf(repo, commit, async ({ index }) => {
    const site = { ...folder, index };
    // An entry that matches nothing makes git read the file, and nothing is stored.
    const entries = paths.map((path) => ({ mode: "100644", id: commit, path }));
    await setEntries(site, { paths, entries, like: commit });
    const renames = ["--find-renames", "--no-rename-empty", "--diff-filter=R", "--ignore-submodules=all"];
    return gitList(site, ["diff-index", "-z", "--name-only", ...renames, commit]);
  });
}
