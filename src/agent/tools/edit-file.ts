import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import * as z from "zod";
import { type Folder, locate } from "./folder.ts";
import { readForEditing, withLineEndsOf } from "./text-file.ts";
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
      const text = await readForEditing(target);
      const { pattern, replacement, count } = match(text, oldText, newText);
      if (count > 1 && !all)
        throw new Error(`old_text occurs ${count} times. Quote more, or set replace_all.`);
      const edited = text.replace(pattern, (old) =>
        withLineEndsOf(old.includes("\n") ? old : text, replacement),
      );
      await writeFile(target, edited);
      return count === 1 ? "Edited." : `Edited in ${count} places.`;
    },
  });
}

/** Finds the old text as given, else with any white space. The file itself is never normalised. */
function match(
  text: string,
  oldText: string,
  newText: string,
): { pattern: RegExp; replacement: string; count: number } {
  if (oldText.trim() === "") throw new Error("old_text is empty. Quote the text to replace.");
  const readings = [
    { source: oldText.split(/\r?\n/).map(literal).join("\\r?\\n"), replacement: newText },
    { source: oldText.trim().split(/\s+/).map(literal).join("\\s+"), replacement: newText.trim() },
  ];
  for (const { source, replacement } of readings) {
    const pattern = new RegExp(source, "g");
    const count = text.match(pattern)?.length;
    if (count) return { pattern, replacement, count };
  }
  throw new Error("old_text is not in the file. Read the file, and quote it as it is now.");
}

function literal(text: string): string {
  return text.replaceAll(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
