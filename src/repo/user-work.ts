import { coveredBy, lineageOf, withoutSlash } from "./disk.ts";
import { statusPaths } from "./loose-files.ts";
import { scopeFor } from "./path-lists.ts";
import { type Repo } from "./repo.ts";

/** The user's staged, unstaged, untracked and ignored files that writing these paths would touch. */
export async function uncommittedAmong(checkout: Repo, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const flags = ["--untracked-files=all", "--ignored=traditional", "--ignore-submodules=dirty"];
  const isWritten = coveredBy(paths);
  const folders = new Set(paths.flatMap(lineageOf));
  const uncommitted = await statusPaths(checkout, [...flags, ...scopeFor(paths)]);
  return uncommitted.filter((path) => isWritten(path) || folders.has(withoutSlash(path)));
}
