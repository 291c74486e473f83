import { deleteFileTool } from "./delete-file.ts";
import { editFileTool } from "./edit-file.ts";
import type { Folder } from "./folder.ts";
import { listFilesTool } from "./list-files.ts";
import { moveFileTool } from "./move-file.ts";
import { readFileTool } from "./read-file.ts";
import { searchTool } from "./search.ts";
import type { ToolDefinition } from "./tool.ts";
import { writeFileTool } from "./write-file.ts";

export function readingTools(folder: Folder): ToolDefinition[] {
  return [readFileTool, listFilesTool, searchTool].map((make) => make(folder));
}

export function writingTools(folder: Folder): ToolDefinition[] {
  return [writeFileTool, editFileTool, deleteFileTool, moveFileTool].map((make) => make(folder));
}
