import { gitFailure, tryGit } from "../../repo/git.ts";
import { findRepo, type Repo } from "../../repo/repo.ts";
import { submoduleMode, treeEntries } from "../../repo/trees.ts";

/**
 * Files as a commit has them, by path from the repository's root. A submodule reads as the commit that it points
 * to. It takes three gits however many files there are, but the paths must fit on a command line.
 */
export async function textsAt(
  cwd: string,
  commit: string,
  paths: readonly string[],
): Promise<Map<string, string>> {
  const repo = await findRepo(cwd);
  if (!repo) return new Map();
  const entries = await treeEntries(repo, commit, paths);
  const files = entries.filter(({ mode }) => mode !== submoduleMode).map(({ id }) => id);
  const blobs = await blobsOf(repo, files);
  return new Map(entries.map(({ path, id }) => [path, blobs.get(id) ?? id]));
}

/** Git prints `<id> blob <bytes>`, the bytes and a newline for each, or else `<id> missing`. */
async function blobsOf(repo: Repo, ids: readonly string[]): Promise<Map<string, string>> {
  const args = ["cat-file", "--batch"];
  const { ok, stdout, stderr } = await tryGit(repo, args, { input: ids.map((id) => `${id}\n`).join("") });
  if (!ok) throw gitFailure(args, stderr);
  const blobs = new Map<string, string>();
  for (let at = 0; at < stdout.length;) {
    const start = stdout.indexOf("\n", at) + 1;
    const [id = "", , bytes] = stdout.toString("utf8", at, start).split(" ");
    if (bytes === undefined) throw gitFailure(args, `The object ${id} is missing.`);
    const end = start + Number(bytes);
    blobs.set(id, stdout.toString("utf8", start, end));
    at = end + 1;
  }
  return blobs;
}
