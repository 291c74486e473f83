import { existsSync } from "node:fs";
import * as z from "zod";
import { type Folder, locate } from "./folder.ts";
import { readForEditing, saveText, withBomOf, withLineEndsOf } from "./text-file.ts";
import { defineTool, type ToolDefinition } from "./tool.ts";

export function writeFileTool(folder: Folder): ToolDefinition {
  return defineTool({
    name: "write_file",
    description: "Create or replace a file.",
    schema: z.object({ path: z.string(), content: z.string() }),
    subject: ({ path }) => path,
    async run({ path, content }) {
      const target = await locate(folder, path, "write");
      const before = existsSync(target) ? readForEditing(target) : "";
      await saveText(target, withBomOf(before, withLineEndsOf(before, content)));
      return "Written.";
    },
  });
}
