import { existsSync } from "node:fs";
import * as z from "zod";
import { type Folder, locate } from "./folder.ts";
import { replaceText } from "./replace-text.ts";
import { readForEditing, saveText } from "./text-file.ts";
import { defineTool, type ToolDefinition } from "./tool.ts";

export function editFileTool(folder: Folder): ToolDefinition {
  return defineTool({
    name: "edit_file",
    description: "Replace `old_text`, which must occur once unless `replace_all`.",
    schema: z.object({
      path: z.string(),
      old_text: z.string(),
      new_text: z.string(),
      replace_all: z.boolean().optional(),
    }),
    subject: ({ path }) => path,
    async run({ path, old_text: oldText, new_text: newText, replace_all: all = false }) {
      const target = await locate(folder, path, "write");
      if (!existsSync(target)) throw new Error(`${path} does not exist. Create it with write_file.`);
      const { edited, count } = replaceText(readForEditing(target), oldText, newText);
      if (count > 1 && !all)
        throw new Error(`old_text occurs ${count} times. Quote more, or set replace_all.`);
      await saveText(target, edited);
      return count === 1 ? "Edited." : `Edited in ${count} places.`;
    },
  });
}
