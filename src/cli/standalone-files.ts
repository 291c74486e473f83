// An executable carries the files of the npm package, and lays them out as npm would when code first asks
// where it is. Its build points `import.meta.url` and `__filename` at `unpacked`.
import { existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { getAsset, getRawAsset } from "node:sea";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { writeFileSync } from "atomically";
import { platform } from "../shell/platform.ts";
import { messageOf, UserError } from "../user-error.ts";

interface PackedFile {
  /** Below the package root. It also names the gzipped asset. */
  path: string;
  mode: number;
}

interface Contents {
  /** Changes with the content of any file. */
  id: string;
  own: PackedFile[];
  runtime: PackedFile[];
}

export const unpacked = {
  /** Agent files and the sandbox's files are found from here. */
  get url(): string {
    return pathToFileURL(bundleAmong("own")).href;
  },
  /** The Copilot SDK finds its runtime from here. */
  get filename(): string {
    return bundleAmong("runtime");
  },
};

/** Where the bundle would lie among these files, which are on disk when this returns. */
function bundleAmong(part: "own" | "runtime"): string {
  const contents = JSON.parse(getAsset("contents", "utf8")) as Contents;
  // The sandbox opens no cache that holds our folder, so a confined command cannot change what we run.
  const root = resolve(platform.cacheFolder(), "copilot-ralph", "standalone", contents.id);
  try {
    mkdirSync(root, { recursive: true, mode: 0o700 });
    for (const file of contents[part]) unpack(file, join(root, file.path));
  } catch (error) {
    throw new UserError(
      `Could not unpack into ${root}: ${messageOf(error)}\nMake sure that the folder can be written to, and has 250 MB free.`,
    );
  }
  return join(root, "dist", "node", "cli.js");
}

/** A file appears whole or not at all, so a start that is killed or overtaken by another does no harm. */
function unpack({ path, mode }: PackedFile, target: string): void {
  if (existsSync(target)) return;
  try {
    writeFileSync(target, gunzipSync(getRawAsset(path)), { mode });
  } catch (error) {
    // Windows does not replace a file that another start has unpacked and is running.
    if (!existsSync(target)) throw error;
  }
}
