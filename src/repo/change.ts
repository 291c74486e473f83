import { devNull } from "node:os";
import { join } from "node:path";
import { git, gitList } from "./git.ts";
import { remembering } from "./remembering.ts";
import type { Repo } from "./repo.ts";
import { scratchDirOf } from "./state-dir.ts";

/** One commit on `base`, in the checkout's object store. Its plan files are as in `base`. */
export interface Change {
  base: string;
  commit: string;
}

export interface FileChange {
  path: string;
  status: "added" | "modified" | "deleted" | "renamed";
  from?: string;
  binary: boolean;
  added: number;
  removed: number;
  patch: string;
}

const statuses: Record<string, FileChange["status"]> = { A: "added", D: "deleted", R: "renamed" };

export function diffOf(repo: Repo, { base, commit }: Change): Promise<readonly FileChange[]> {
  return diffBetween(repo, base, commit);
}

/** With both names of a renamed file. */
export function pathsIn(diff: readonly FileChange[]): string[] {
  return diff.flatMap(({ path, from }) => (from === undefined ? [path] : [from, path]));
}

const diffBetween = remembering(8, async (repo, base: string, commit: string) =>
  parseDiff(await plainDiff(repo, { base, commit })),
);

/** The paths that differ between the two commits, less the plan files. */
export async function codePaths(
  repo: Repo,
  { base, commit }: Change,
  planPaths: readonly string[],
): Promise<string[]> {
  const paths = await gitList(repo, [
    "diff-tree",
    "-r",
    "-z",
    "--name-only",
    "--ignore-submodules=none",
    base,
    commit,
  ]);
  return paths.filter((path) => !planPaths.includes(path));
}

/** With no work tree and no index, git finds no `.gitattributes` that could hide a file's text. */
function plainDiff(repo: Repo, { base, commit }: Change): Promise<string> {
  const settings = [
    `core.attributesFile=${devNull}`,
    "core.bigFileThreshold=64m",
    "diff.suppressBlankEmpty=false",
  ];
  const site = {
    root: repo.gitDir,
    gitDir: repo.gitDir,
    index: join(scratchDirOf(repo), "absent"),
    settings,
    signal: repo.signal,
  };
  const format = ["-r", "-z", "--raw", "--numstat", "--patch", "--find-renames", "-l1000", "--abbrev=7"];
  return git(site, ["diff-tree", ...format, "--ignore-submodules=none", base, commit]);
}

/** Git prints a raw record for each file, then a count for each, an empty field, and the patches. */
function parseDiff(output: string): FileChange[] {
  const end = output.indexOf("\0\0");
  if (end < 0) return [];
  const fields = output.slice(0, end).split("\0").reverse();
  const patches = `${output.slice(end + 2)}\n`.split(/(?<=\n)(?=diff --git )/).reverse();
  const next = (): string => fields.pop() ?? "";
  const records = [];
  while (fields.at(-1)?.startsWith(":")) {
    const letter = next().split(" ").at(-1)?.[0] ?? "";
    records.push({ letter, ...(letter === "R" && { from: next() }), path: next() });
  }
  return records.map(({ letter, ...paths }) => {
    const [added, removed] = next().split("\t");
    if (letter === "R") fields.splice(-2);
    // A file that became a link, or the reverse, is shown as a deletion and an addition.
    const patch = patches
      .splice(letter === "T" ? -2 : -1)
      .reverse()
      .join("");
    const counts = { added: Number(added) || 0, removed: Number(removed) || 0 };
    return { ...paths, status: statuses[letter] ?? "modified", binary: added === "-", ...counts, patch };
  });
}
