import { hash } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import { filesIn } from "../../agent/tools/find-files.ts";

const MAX_HASHED_BYTES = 2 ** 21;

/** Tells which files in a folder have changed, with no help from git. Once a file has been touched, writing the same bytes again is no change. */
export class Changes {
  readonly #cwd: string;
  #seen = new Map<string, { stamp: string; content: string }>();
  #hasLooked = false;

  constructor(cwd: string) {
    this.#cwd = cwd;
  }

  /** The paths added, changed or removed since the last call. */
  async since(): Promise<string[]> {
    const before = this.#seen;
    const entries = await pLimit(64).map(
      await filesIn(this.#cwd),
      async (path) => [path, await this.#look(path)] as const,
    );
    this.#seen = new Map(entries);
    this.#hasLooked = true;
    const paths = new Set([...before.keys(), ...this.#seen.keys()]);
    return [...paths].filter((path) => before.get(path)?.content !== this.#seen.get(path)?.content);
  }

  /** Only files that have been touched are read, so a large project costs one walk. */
  async #look(path: string): Promise<{ stamp: string; content: string }> {
    const file = join(this.#cwd, path);
    const { size = 0, mtimeMs = 0 } = (await stat(file).catch(() => undefined)) ?? {};
    const stamp = `${size} ${mtimeMs}`;
    const known = this.#seen.get(path);
    if (known?.stamp === stamp) return known;
    if (!this.#hasLooked || size > MAX_HASHED_BYTES) return { stamp, content: stamp };
    return { stamp, content: hash("sha256", await readFile(file).catch(() => "")) };
  }
}
