import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { globby } from "globby";
import picomatch from "picomatch";
import * as z from "zod";
import { type Folder, locate, spelled } from "./folder.ts";
import { linesWithin } from "./text-file.ts";
import { defineTool, type ToolDefinition } from "./tool.ts";

const MAX_PATHS = 300;

export function listFilesTool(folder: Folder): ToolDefinition {
  return defineTool({
    name: "list_files",
    description: "List the files that git does not ignore.",
    schema: z.object({ glob: z.string().optional() }),
    subject: ({ glob }) => glob ?? "",
    async run({ glob }, { maxChars }) {
      const lines = outline(await filesMatching(folder, glob), MAX_PATHS);
      const shown = linesWithin(lines, maxChars);
      if (shown.length < lines.length) shown.push("[There are more. Narrow the glob.]");
      return shown.join("\n") || "No file matches.";
    },
  });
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
  let paths = await filesIn(start);
  if (paths.length === 0 && prefix) paths = await filesIn(start, { gitignore: false });
  const matches = pattern ? picomatch([pattern, `${pattern}/**`], { dot: true }) : () => true;
  return paths.filter((path) => matches(path)).map((path) => (prefix ? `${prefix}/${path}` : path));
}

/**
 * Sorted, relative paths, from a walk that follows no link.
 * Git itself is not asked: there may be no repository, and a workspace's `.git` is the model's.
 */
export async function filesIn(cwd: string, { gitignore = true } = {}): Promise<string[]> {
  const paths = await globby("**", {
    cwd,
    dot: true,
    gitignore,
    followSymbolicLinks: false,
    suppressErrors: true,
    ignore: ["**/.git", "**/node_modules"],
  });
  return paths.sort();
}

/** Where the walk starts, and what filters it. A path such as `app/[id]` only looks like a glob. */
function partsOf({ cwd }: Folder, glob: string): { base: string; pattern: string } {
  if (existsSync(resolve(cwd, glob))) return { base: glob, pattern: "" };
  if (!glob.includes("/")) return { base: "", pattern: `**/${glob}` };
  const { base, glob: pattern } = picomatch.scan(glob.replace(/\/$/, ""));
  return { base, pattern };
}

/** At most `maxLines` lines: the paths themselves, with the deepest folders folded into counts as needed. */
export function outline(paths: readonly string[], maxLines: number): string[] {
  if (paths.length <= maxLines) return [...paths];
  let lines = foldedAt(paths, 1);
  for (let depth = 2; ; depth++) {
    const deeper = foldedAt(paths, depth);
    if (deeper.length > maxLines && lines.length > 1) break;
    lines = deeper;
  }
  const rest = lines.length - maxLines;
  return rest > 0 ? [...lines.slice(0, maxLines), `[${rest} more. Narrow the glob.]`] : lines;
}

function foldedAt(paths: readonly string[], depth: number): string[] {
  const counts = new Map<string, number>();
  for (const path of paths) {
    const parts = path.split("/");
    const line = parts.length > depth ? `${parts.slice(0, depth).join("/")}/` : path;
    counts.set(line, (counts.get(line) ?? 0) + 1);
  }
  return [...counts].map(([line, count]) => (line.endsWith("/") ? `${line} (${count} files)` : line));
}
