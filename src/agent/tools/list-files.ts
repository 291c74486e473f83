import * as z from "zod";
import { filesMatching } from "./find-files.ts";
import type { Folder } from "./folder.ts";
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
