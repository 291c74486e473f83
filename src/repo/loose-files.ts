// The files in a working folder that no commit holds, or that git is told to ignore.
import { basename, join } from "node:path";
import { isEnvFile } from "../shell/secrets.ts";
import { coveredBy, lineageOf, withoutSlash } from "./disk.ts";
import { gitList, type GitSite } from "./git.ts";
import { scopeFor } from "./path-lists.ts";
import type { Repo } from "./repo.ts";

/** Staged, unstaged and untracked paths. A folder that is all untracked is one path, ending in `/`. */
export function uncommittedPaths(repo: Repo): Promise<string[]> {
  return statusPaths(repo, ["--untracked-files=normal"]);
}

export async function statusPaths(repo: Repo, args: readonly string[]): Promise<string[]> {
  const entries = await gitList(repo, ["status", "--porcelain", "-z", "--no-renames", ...args]);
  return [...new Set(entries.map((entry) => entry.slice("XY ".length)))];
}

/** A folder that is all ignored is one path, ending in `/`. */
export async function ignoredPaths(repo: Repo): Promise<string[]> {
  const paths = await untrackedMatching(repo, ["--exclude-standard"]);
  const isListed = coveredBy(paths);
  return paths.filter((path) => !isListed(lineageOf(path).at(-2) ?? ""));
}

/**
 * By their full paths: an ignore rule has no say over a file that was added before it, or by force. A `.env` among
 * them was most likely committed by mistake, and is left out. Where git cannot tell, there are none.
 */
export async function ignoredYetTracked(site: GitSite): Promise<string[]> {
  const args = ["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"];
  const paths = await gitList(site, args).catch(() => []);
  return paths.filter((path) => !isEnvFile(basename(path))).map((path) => join(site.root, path));
}

/** Ignored paths and what `patterns` match, with no folder that holds another of them. */
export async function ignoredLeaves(
  site: GitSite,
  patterns: readonly string[],
  among: readonly string[] = [],
): Promise<string[]> {
  const paths = await untrackedMatching(site, [
    "--exclude-standard",
    ...excluding(patterns),
    ...scopeFor(among),
  ]);
  const holdsNext = (path: string, index: number): boolean =>
    path.endsWith("/") && (paths[index + 1]?.startsWith(path) ?? false);
  return paths.filter((path, index) => !holdsNext(path, index)).map(withoutSlash);
}

export function excluding(patterns: readonly string[]): string[] {
  return patterns.map((pattern) => `--exclude=${pattern}`);
}

/** Git lists a folder that holds only matches, and those matches too. */
export function untrackedMatching(site: GitSite, patterns: readonly string[]): Promise<string[]> {
  return gitList(site, ["ls-files", "-z", "--others", "--ignored", "--directory", ...patterns]);
}
