import * as z from "zod";
import { excerpt } from "../../shell/excerpt.ts";
import type { ToolResult } from "../backend.ts";
import { defineTool, type ToolDefinition } from "./tool.ts";

const DEFAULT_SECONDS = 300;
const MAX_SECONDS = 3600;

/** Runs a command if it is allowed, and words the result for a model. */
export type RunCommand = (command: string, timeoutMs: number, signal: AbortSignal) => Promise<ToolResult>;

export function runCommandTool(runCommand: RunCommand): ToolDefinition {
  return defineTool({
    name: "run_command",
    description: "Run bash in the workspace, with no input. Background processes end with it.",
    schema: z.object({ command: z.string(), timeout_seconds: z.number().optional() }),
    subject: ({ command }) => command,
    async run({ command, timeout_seconds: seconds }, { signal, maxChars }) {
      const timeoutMs = Math.min(seconds && seconds > 0 ? seconds : DEFAULT_SECONDS, MAX_SECONDS) * 1000;
      const { ok, text } = await runCommand(command, timeoutMs, signal);
      return { ok, text: excerpt(text, maxChars) };
    },
  });
}
