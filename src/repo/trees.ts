import { git, gitList, type GitSite } from "./git.ts";
import { nulSeparated } from "./path-lists.ts";
import type { Repo } from "./repo.ts";
import { withScratchFile } from "./state-dir.ts";

/** A line of a tree or of an index. */
export interface Entry {
  mode: string;
  id: string;
  path: string;
}

export const submoduleMode = "160000";

export function treeOf(site: GitSite, commit: string): Promise<string> {
  return git(site, ["rev-parse", `${commit}^{tree}`]);
}

export async function treeEntries(site: GitSite, commit: string, paths: readonly string[]): Promise<Entry[]> {
  if (paths.length === 0) return [];
  return parseEntries(await gitList(site, ["ls-tree", "-z", commit, "--", ...paths]));
}

export async function indexEntries(site: GitSite, paths: readonly string[]): Promise<Entry[]> {
  if (paths.length === 0) return [];
  return parseEntries(await gitList(site, ["ls-files", "-z", "--stage", "--", ...paths]));
}

/** Reads both `mode type id<TAB>path` and `mode id stage<TAB>path`. */
function parseEntries(lines: string[]): Entry[] {
  return lines.map((line) => {
    const [, mode = "", id = "", path = ""] = /^(\d+) (?:[a-z]+ )?(\w+)[^\t]*\t(.*)$/s.exec(line) ?? [];
    return { mode, id, path };
  });
}

/** Makes the index hold these entries, and nothing at the other `paths`. `like` is any object id. */
export async function setEntries(
  site: GitSite,
  { paths, entries, like }: { paths: readonly string[]; entries: readonly Entry[]; like: string },
): Promise<void> {
  if (paths.length === 0) return;
  const byPath = new Map(entries.map((entry) => [entry.path, entry]));
  const lines = paths.map((path) => {
    const entry = byPath.get(path);
    return `${entry?.mode ?? 0} ${entry?.id ?? "0".repeat(like.length)}\t${path}`;
  });
  await git(site, ["update-index", "-z", "--index-info"], { input: nulSeparated(lines) });
}

/** Runs `update-index` with these flags on any number of paths. */
export async function updateIndex(
  site: GitSite,
  flags: readonly string[],
  paths: readonly string[],
): Promise<void> {
  if (paths.length === 0) return;
  await git(site, ["update-index", ...flags, "-z", "--stdin"], { input: nulSeparated(paths) });
}

/** Runs `use` with a temporary index that holds the commit's tree, or else nothing. */
export function withIndexOf<T>(
  repo: Repo,
  commit: string | undefined,
  use: (site: GitSite) => Promise<T>,
): Promise<T> {
  return withScratchFile(repo, ".index", async (index) => {
    const site = { ...repo, index };
    if (commit) await git(site, ["read-tree", commit]);
    return use(site);
  });
}

/** Git refuses a message with a NUL in it, and ends every message with one newline. */
export function messageText(message: string): string {
  return `${message.replaceAll("\0", "").trimEnd()}\n`;
}
