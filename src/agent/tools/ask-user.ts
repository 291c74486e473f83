import * as z from "zod";
import type { ToolResult } from "../backend.ts";
import { defineTool, type ToolDefinition } from "./tool.ts";

export const ASK_USER = "ask_user";

export function askUserTool(
  ask: (question: string, suggestions: string[]) => Promise<string | ToolResult>,
): ToolDefinition {
  return defineTool({
    name: ASK_USER,
    description: "Ask what only the user can decide.",
    schema: z.object({ question: z.string(), suggestions: z.array(z.string()).optional() }),
    subject: ({ question }) => question,
    run: ({ question, suggestions = [] }) => ask(question, suggestions.slice(0, 5)),
  });
}
