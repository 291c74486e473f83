import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import picomatch from "picomatch";
import { type Folder, locate, spelled } from "./folder.ts";
import { filesIn } from "./walk.ts";

/** What projects commit so that an ignored folder exists. */
const KEEPS_FOLDER = /^\.(gitignore|gitkeep|keep)$/;

/** The project's files below the working folder, by their paths from it. */
export async function projectFiles({ cwd, ignoredYetTracked }: Folder): Promise<string[]> {
  return filesIn(cwd, { tracked: await ignoredYetTracked?.() });
}

/**
 * The files that a path or a glob stands for. A glob with no slash matches at any depth. A file or a folder that
 * is named outright counts even when git ignores it, so that a log or a dependency can be searched.
 */
export async function filesMatching(folder: Folder, glob = ""): Promise<string[]> {
  const { base, pattern } = partsOf(folder, glob);
  const start = await locate(folder, base, "read");
  const prefix = spelled(folder, start);
  if (!statSync(start).isDirectory()) return [prefix];
  const tracked = new Set(await folder.ignoredYetTracked?.());
  let paths = await filesIn(start, { tracked });
  const isIgnoredFolder = paths.every((path) => tracked.has(join(start, path)) || KEEPS_FOLDER.test(path));
  if (prefix && isIgnoredFolder) paths = await filesIn(start, { gitignore: false });
  const matches = pattern ? picomatch([pattern, `${pattern}/**`], { dot: true }) : () => true;
  return paths.filter((path) => matches(path)).map((path) => (prefix ? `${prefix}/${path}` : path));
}

/** Where the walk starts, and what filters it. A path such as `app/[id]` only looks like a glob. */
function partsOf({ cwd }: Folder, glob: string): { base: string; pattern: string } {
  if (existsSync(resolve(cwd, glob))) return { base: glob, pattern: "" };
  if (!glob.includes("/")) return { base: "", pattern: `**/${glob}` };
  const { base, glob: pattern } = picomatch.scan(glob.replace(/\/$/, ""));
  return { base, pattern };
}
