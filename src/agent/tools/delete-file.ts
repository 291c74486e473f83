import { rm } from "node:fs/promises";
import * as z from "zod";
import { type Folder, locateEntry } from "./folder.ts";
import { defineTool, type ToolDefinition } from "./tool.ts";

export function deleteFileTool(folder: Folder): ToolDefinition {
  return defineTool({
    name: "delete_file",
    description: "Delete a file.",
    schema: z.object({ path: z.string() }),
    subject: ({ path }) => path,
    async run({ path }) {
      await rm(await locateEntry(folder, path));
      return "Deleted.";
    },
  });
}
