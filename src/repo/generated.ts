import { posix } from "node:path";
import type { FileChange } from "./change.ts";
import { lineageOf } from "./disk.ts";
import { git, gitList } from "./git.ts";
import { nulSeparated } from "./path-lists.ts";
import type { Repo } from "./repo.ts";
import { type Entry, setEntries, withIndexOf } from "./trees.ts";

const generatedName =
  /^(package-lock\.json|npm-shrinkwrap\.json|packages\.lock\.json|pnpm-lock\.yaml|bun\.lockb|go(\.work)?\.sum|Package\.resolved|gradle\.lockfile|(yarn|bun|deno|Cargo|poetry|uv|pdm|Pipfile|Gemfile|composer|Podfile|pubspec|mix|flake)\.lock|.+\.min\.(m?js|css)|.+\.(m?js|css)\.map)$/;

const minifiedLineLength = 1000;

/** The lockfiles and minified files among these changes to `base`, and those that it marks `linguist-generated`. */
export async function generatedAmong(
  repo: Repo,
  base: string,
  files: readonly FileChange[],
): Promise<FileChange[]> {
  if (files.length === 0) return [];
  const marked = await markedGenerated(repo, base, files);
  return files.filter((file) => marked.has(file.path) || looksGenerated(file));
}

/** Only what `base` marks counts, so that a change cannot excuse itself from review. */
async function markedGenerated(repo: Repo, base: string, files: readonly FileChange[]): Promise<Set<string>> {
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
async function attributeFiles(repo: Repo, commit: string, files: readonly FileChange[]): Promise<Entry[]> {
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

function looksGenerated({ path, status, added, patch }: FileChange): boolean {
  const isMinified =
    status === "added" && /\.([cm]?js|css)$/.test(path) && patch.length > added * minifiedLineLength;
  return generatedName.test(posix.basename(path)) || (added > 0 && isMinified);
}
