import { existsSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import { dirname } from "node:path";
import * as z from "zod";
import { type Folder, locate, locateEntry } from "./folder.ts";
import { defineTool, type ToolDefinition } from "./tool.ts";

export function moveFileTool(folder: Folder): ToolDefinition {
  return defineTool({
    name: "move_file",
    description: "Move or rename a file.",
    schema: z.object({ from: z.string(), to: z.string() }),
    subject: ({ from, to }) => `${from} → ${to}`,
    async run({ from, to }) {
      const source = await locateEntry(folder, from);
      const target = await locate(folder, to, "write");
      if (existsSync(target)) throw new Error(`${to} exists. Delete it first if you mean to replace it.`);
      await mkdir(dirname(target), { recursive: true });
      await rename(source, target);
      return "Moved.";
    },
  });
}
