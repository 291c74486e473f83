import type { Dirent, Stats } from "node:fs";
import { lstat, readdir } from "node:fs/promises";
import { join } from "node:path";

/** The files and links at or under these paths, in order, apart from what `skips` names or cannot be read. */
export async function filesUnder(
  root: string,
  paths: readonly string[],
  skips: (path: string) => boolean,
): Promise<string[]> {
  const files: string[] = [];
  const visit = async (path: string, kind: Dirent | Stats | undefined): Promise<void> => {
    if (!kind || skips(path)) return;
    if (kind.isFile() || kind.isSymbolicLink()) files.push(path);
    if (!kind.isDirectory()) return;
    const entries = await readdir(join(root, path), { withFileTypes: true }).catch(() => []);
    await Promise.all(entries.map((entry) => visit(`${path}/${entry.name}`, entry)));
  };
  await Promise.all(
    paths.map(async (path) => visit(path, await lstat(join(root, path)).catch(() => undefined))),
  );
  return files.sort();
}
