import { hash } from "node:crypto";
import { type Stats, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { projectFiles } from "../../agent/tools/find-files.ts";
import type { Folder } from "../../agent/tools/folder.ts";

const MAX_HASHED_BYTES = 2 ** 21;
/** Files are looked at several times faster without `await`, and this many do not hold up an editor. */
const FILES_A_TURN = 500;

/** Tells which files in a folder have changed, with or without git. Once a file has been touched, writing the same bytes again is no change. */
export class Changes {
  readonly #folder: Folder;
  #seen = new Map<string, { stamp: string; content: string }>();
  #hasLooked = false;

  constructor(folder: Folder) {
    this.#folder = folder;
  }

  /** The paths added, changed or removed since the last call. */
  async since(): Promise<string[]> {
    const before = this.#seen;
    const now: typeof before = new Map();
    for (const path of await projectFiles(this.#folder)) {
      now.set(path, await this.#look(path));
      if (now.size % FILES_A_TURN === 0) await nextTurn();
    }
    this.#seen = now;
    this.#hasLooked = true;
    const paths = new Set([...before.keys(), ...this.#seen.keys()]);
    return [...paths].filter((path) => before.get(path)?.content !== this.#seen.get(path)?.content);
  }

  /** Only files that have been touched are read, so a large project costs one walk. */
  async #look(path: string): Promise<{ stamp: string; content: string }> {
    const file = join(this.#folder.cwd, path);
    const { size = 0, mtimeMs = 0 } = statOf(file) ?? {};
    const stamp = `${size} ${mtimeMs}`;
    const known = this.#seen.get(path);
    if (known?.stamp === stamp) return known;
    if (!this.#hasLooked || size > MAX_HASHED_BYTES) return { stamp, content: stamp };
    return { stamp, content: hash("sha256", await readFile(file).catch(() => "")) };
  }
}

function statOf(file: string): Stats | undefined {
  try {
    return statSync(file);
  } catch {
    return undefined;
  }
}
