import * as z from "zod";
import { type Folder, locate } from "./folder.ts";
import { linesWithin, readForShowing } from "./text-file.ts";
import { defineTool, type ToolDefinition } from "./tool.ts";

const MAX_LINES = 2000;

export function readFileTool(folder: Folder): ToolDefinition {
  return defineTool({
    name: "read_file",
    description: "Read a file, or `limit` lines from line `offset`.",
    schema: z.object({ path: z.string(), offset: z.number().optional(), limit: z.number().optional() }),
    subject: ({ path }) => path,
    async run({ path, offset = 1, limit = MAX_LINES }, { maxChars }) {
      const text = readForShowing(await locate(folder, path, "read"));
      if (text === undefined) throw new Error(`${path} is not a text file.`);
      if (text === "") return "[The file is empty.]";
      const lines = text.replace(/\n$/, "").split("\n");
      const start = Math.max(Math.floor(offset), 1) - 1;
      if (start >= lines.length) throw new Error(`${path} has only ${lines.length} lines.`);

      const asked = lines.slice(start, start + Math.min(Math.max(limit, 1), MAX_LINES));
      const shown = linesWithin(asked, maxChars);
      const end = start + shown.length;
      if (end < lines.length)
        shown.push(`[Lines ${start + 1}-${end} of ${lines.length}. Next offset: ${end + 1}.]`);
      return shown.join("\n");
    },
  });
}
