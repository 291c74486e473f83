import type { Folder } from "../../../src/agent/tools/folder.ts";
import type { ToolDefinition } from "../../../src/agent/tools/tool.ts";
import { readingTools, writingTools } from "../../../src/agent/tools/toolsets.ts";
import { type Files, folderWith } from "../../support/folders.ts";

export async function use(tool: ToolDefinition, args: unknown, maxChars = 50_000) {
  const result = await tool.prepare(args).run({ signal: new AbortController().signal, maxChars });
  if (typeof result === "string") return result;
  if (!result.ok) throw new Error(result.text);
  return result.text;
}

/** A new folder, and a way to call the file tools on it by name. */
export function workspaceWith(files: Files, more: (root: string) => Partial<Folder> = () => ({})) {
  const root = folderWith(files);
  const folder = { root, cwd: root, ...more(root) };
  const tools = [...readingTools(folder), ...writingTools(folder)];
  const call = (name: string, args: unknown = {}, maxChars?: number) =>
    use(tools.find((tool) => tool.name === name) as ToolDefinition, args, maxChars);
  return { root, call };
}
