// Two ways to put a change on top of another commit, in a workspace's files and its index.
import type { Change } from "./change.ts";
import { makeWayFor } from "./disk.ts";
import { gitFailure, gitList, type GitSite, tryGit } from "./git.ts";

/**
 * From the files of the change, by writing only what `onto` brings. Git declines if a file was changed on both sides,
 * or removed on either, as in a rename. The `overlaid` files are removed, since git would not write over them.
 */
export async function mergeTrivially(
  site: GitSite,
  { base, commit }: Change,
  onto: string,
  overlaid: readonly string[],
): Promise<boolean> {
  for (const path of overlaid) await makeWayFor(site.root, path);
  return (await tryGit(site, ["read-tree", "-m", "-u", "--trivial", base, commit, onto])).ok;
}

/** From the files of `onto`. Gives those that are left with conflicts. */
export async function mergeFully(site: GitSite, { base, commit }: Change, onto: string): Promise<string[]> {
  const args = ["merge-recursive", base, "--", onto, commit];
  const env = { [`GITHEAD_${onto}`]: "landed", [`GITHEAD_${commit}`]: "this-task" };
  const { ok, stderr } = await tryGit({ ...site, settings: ["merge.directoryRenames=false"] }, args, { env });
  if (ok) return [];
  const unmerged = await gitList(site, ["ls-files", "-z", "--unmerged"]);
  if (unmerged.length === 0) throw gitFailure(args, stderr);
  return [...new Set(unmerged.map((line) => line.slice(line.indexOf("\t") + 1)))];
}
