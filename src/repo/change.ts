import { devNull } from "node:os";
import { join, posix } from "node:path";
import { lineageOf } from "./disk.ts";
import { git, gitList } from "./git.ts";
import { nulSeparated } from "./path-lists.ts";
import { remembering } from "./remembering.ts";
import type { Repo } from "./repo.ts";
import { scratchDirOf } from "./state-dir.ts";
import { type Entry, setEntries, withIndexOf } from "./trees.ts";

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
  /** A lockfile, a minified file, or one that the project marks `linguist-generated`. */
  generated: boolean;
  added: number;
  removed: number;
  patch: string;
}

const statuses: Record<string, FileChange["status"]> = { A: "added", D: "deleted", R: "renamed" };

const generatedName =
  /^(package-lock\.json|npm-shrinkwrap\.json|packages\.lock\.json|pnpm-lock\.yaml|bun\.lockb|go(\.work)?\.sum|Package\.resolved|gradle\.lockfile|(yarn|bun|deno|Cargo|poetry|uv|pdm|Pipfile|Gemfile|composer|Podfile|pubspec|mix|flake)\.lock|.+\.min\.(m?js|css)|.+\.(m?js|css)\.map)$/;

const minifiedLineLength = 1000;

export function diffOf(repo: Repo, { base, commit }: Change): Promise<readonly FileChange[]> {
  return diffBetween(repo, base, commit);
}

/** With both names of a renamed file. */
export function pathsIn(diff: readonly FileChange[]): string[] {
  return diff.flatMap(({ path, from }) => (from === undefined ? [path] : [from, path]));
}

const diffBetween = remembering(8, async (repo, base: string, commit: string) => {
  const files = parseDiff(await plainDiff(repo, { base, commit }));
  const marked = await markedGenerated(repo, base, files);
  return files.map((file) => ({ ...file, generated: marked.has(file.path) || looksGenerated(file) }));
});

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
function parseDiff(output: string): Omit<FileChange, "generated">[] {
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

/** Only what `base` marks counts, so that a change cannot excuse itself from review. */
async function markedGenerated(repo: Repo, base: string, files: { path: string }[]): Promise<Set<string>> {
  const entries = await attributeFiles(repo, base, files);
  if (entries.length === 0) return new Set();
  const fields = await withIndexOf(repo, undefined, async (site) => {
    await setEntries(site, { paths: entries.map(({ path }) => path), entries, like: base });
    const input = nulSeparated(files.map(({ path }) => path));
    return gitList(site, ["check-attr", "--cached", "-z", "--stdin", "linguist-generated"], { input });
  });
  const isSet = (index: number): boolean => ["set", "true"].includes(fields[index * 3 + 2] ?? "");
  return new Set(files.filter((_, index) => isSet(index)).map((file) => file.path));
}

/** The commit's `.gitattributes` files that bear on these files. */
async function attributeFiles(repo: Repo, commit: string, files: { path: string }[]): Promise<Entry[]> {
  const folders = new Set([".", ...files.flatMap(({ path }) => lineageOf(path).slice(0, -1))]);
  const paths = [...folders]
    .map((folder) => posix.join(folder, ".gitattributes"))
    .filter((path) => !path.includes("\n"));
  const input = paths.map((path) => `${commit}:${path}\n`).join("");
  const answers = (
    await git(repo, ["cat-file", "--batch-check=%(objecttype) %(objectname)"], { input })
  ).split("\n");
  return paths.flatMap((path, at) => {
    const id = /^blob (\w+)$/.exec(answers[at] ?? "")?.[1];
    return id ? [{ mode: "100644", id, path }] : [];
  });
}

function looksGenerated({ path, status, added, patch }: Omit<FileChange, "generated">): boolean {
  const isMinified =
    status === "added" && /\.([cm]?js|css)$/.test(path) && patch.length > added * minifiedLineLength;
  return generatedName.test(posix.basename(path)) || (added > 0 && isMinified);
}
