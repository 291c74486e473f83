import { lstatSync, readdirSync } from "node:fs";
import { setImmediate as breathe } from "node:timers/promises";

/** For each file, a text that changes whenever the file does. */
export type FileStamps = Map<string, string>;

const filesPerBreath = 2000;

/**
 * Stamps every file at or under these paths, apart from what `skips` names. Synchronous calls are several times
 * faster here than promises, so it makes them in short bursts.
 */
export async function stampFiles(
  root: string,
  paths: readonly string[],
  skips: (path: string) => boolean,
): Promise<FileStamps> {
  const stamps: FileStamps = new Map();
  const pending = [...paths];
  for (let count = 1, path = pending.pop(); path !== undefined; count++, path = pending.pop()) {
    if (count % filesPerBreath === 0) await breathe();
    if (skips(path)) continue;
    try {
      const stats = lstatSync(`${root}/${path}`);
      if (stats.isDirectory())
        for (const name of readdirSync(`${root}/${path}`)) pending.push(`${path}/${name}`);
      // pnpm and uv link one file into many projects, and each new link alters its ctime.
      else stamps.set(path, `${stats.size} ${stats.mode} ${stats.nlink > 1 ? stats.mtimeMs : stats.ctimeMs}`);
    } catch {
      stamps.set(path, "unreadable");
    }
  }
  return stamps;
}
