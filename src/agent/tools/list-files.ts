import { globby } from "globby";
import picomatch from "picomatch";
import * as z from "zod";
import type { Folder } from "./folder.ts";
import { linesWithin } from "./read-file.ts";
import { defineTool, type ToolDefinition } from "./tool.ts";

const MAX_PATHS = 300;

export function listFilesTool(folder: Folder): ToolDefinition {
  return defineTool({
    name: "list_files",
    description: "List the files that git does not ignore.",
    schema: z.object({ glob: z.string().optional() }),
    subject: ({ glob }) => glob ?? "",
    async run({ glob }, { maxChars }) {
      const paths = await filesIn(folder.cwd, glob);
      if (paths.length === 0) return "No file matches.";
      return linesWithin(outline(paths, MAX_PATHS), maxChars).join("\n");
    },
  });
}

/**
 * Sorted, relative paths. The glob only filters a walk that follows no link, so it cannot lead outside.
 * Git itself is not asked: there may be no repository, and a workspace's `.git` is the model's.
 */
export async function filesIn(cwd: string, glob = ""): Promise<string[]> {
  const paths = await globby("**", {
    cwd,
    dot: true,
    gitignore: true,
    followSymbolicLinks: false,
    suppressErrors: true,
    ignore: ["**/.git", "**/node_modules"],
  });
  const pattern = glob.replace(/^\.(\/|$)/, "").replace(/\/$/, "");
  if (!pattern) return paths.sort();
  const anywhere = pattern.includes("/") ? [] : [`**/${pattern}`];
  const matches = picomatch([pattern, `${pattern}/**`, ...anywhere], { dot: true });
  return paths.filter((path) => path === pattern || matches(path)).sort();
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
