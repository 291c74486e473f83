import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import which from "which";

/**
 * The full path of each program of this name on the PATH. Given a bare name, Windows and `which` would look in the
 * current folder first, and that may be a project. `pathExt` limits the kinds of file on Windows.
 */
export function* programsNamed(name: string, pathExt?: string): Generator<string, undefined> {
  const folders = (process.env.PATH ?? "").split(delimiter).map((folder) => folder.replaceAll(/^"|"$/g, ""));
  for (const folder of folders.filter(isAbsolute)) {
    const path = which.sync(join(folder, name), { nothrow: true, pathExt });
    if (path) yield path;
  }
}

/** Git is looked for dozens of times a task. */
const found = new Map<string, string | undefined>();

export function findProgram(name: string, pathExt?: string): string | undefined {
  const key = [name, pathExt, process.env.PATH].join("\0");
  const known = found.get(key);
  if (!known || !existsSync(known)) found.set(key, programsNamed(name, pathExt).next().value);
  return found.get(key);
}
