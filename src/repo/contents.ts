// What a commit holds. Each task asks often, so commits are named by id, and answers are kept.
import { createHash } from "node:crypto";
import { lineageOf } from "./disk.ts";
import { git, gitList, tryGit } from "./git.ts";
import { nulSeparated } from "./path-lists.ts";
import { remembering } from "./remembering.ts";
import type { Repo } from "./repo.ts";
import { type Entry, submoduleMode, treeEntries } from "./trees.ts";

const folderMode = "040000";
const objectTypes: Record<string, string> = { [folderMode]: "tree", [submoduleMode]: "commit" };

export const pathsAt = remembering(4, (repo, commit: string): Promise<readonly string[]> =>
  gitList(repo, ["ls-tree", "-r", "-z", "--name-only", commit]),
);

/** Whether it is one of these files, or a folder above one. */
export function isAmong(path: string, files: readonly string[]): boolean {
  return files.some((file) => file === path || file.startsWith(`${path}/`));
}

/** The entries directly in a folder. The top one is `.`. */
const folderAt = remembering(32, (repo, commit: string, folder: string) =>
  treeEntries(repo, commit, [`${folder}/`]),
);

export async function fileAt(repo: Repo, commit: string, path: string): Promise<string | undefined> {
  const { ok, stdout } = await tryGit(repo, ["cat-file", "blob", `${commit}:${path}`]);
  return ok ? stdout.toString() : undefined;
}

/** The entries in each folder on the way to these paths, less those folders themselves. */
export async function entriesAround(repo: Repo, commit: string, paths: readonly string[]): Promise<Entry[]> {
  const folders = [...new Set([".", ...paths.flatMap((path) => lineageOf(path).slice(0, -1))])];
  const entries = await Promise.all(folders.map((folder) => folderAt(repo, commit, folder)));
  return entries.flat().filter(({ path, mode }) => mode !== folderMode || !folders.includes(path));
}

/** Equal for two commits exactly when their trees are equal apart from the plan files. */
export async function codeId(repo: Repo, commit: string, planPaths: readonly string[]): Promise<string> {
  const code = (await entriesAround(repo, commit, planPaths)).filter(({ path }) => !planPaths.includes(path));
  return createHash("sha256").update(JSON.stringify(code)).digest("hex");
}

/** The commit's tree with these entries in it, and nothing at the other `paths`. Only their folders are written. */
export async function treeWith(
  repo: Repo,
  commit: string,
  paths: readonly string[],
  entries: readonly Entry[],
): Promise<string> {
  const written = entries.map(({ path }) => path);
  const isReplaced = (path: string): boolean => paths.includes(path) || isAmong(path, written);
  const kept = (await entriesAround(repo, commit, paths)).filter(({ path }) => !isReplaced(path));
  return writeTree(repo, [...kept, ...entries]);
}

async function writeTree(repo: Repo, entries: readonly Entry[]): Promise<string> {
  const lines = entries
    .filter(({ path }) => !path.includes("/"))
    .map(({ mode, id, path }) => `${mode} ${objectTypes[mode] ?? "blob"} ${id}\t${path}`);
  for (const folder of new Set(entries.flatMap(({ path }) => /^[^/]+(?=\/)/.exec(path) ?? []))) {
    const inner = entries
      .filter(({ path }) => path.startsWith(`${folder}/`))
      .map((entry) => ({ ...entry, path: entry.path.slice(folder.length + 1) }));
    lines.push(`${folderMode} tree ${await writeTree(repo, inner)}\t${folder}`);
  }
  return git(repo, ["mktree", "-z", "--missing"], { input: nulSeparated(lines) });
}
