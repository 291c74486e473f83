import * as z from "zod";
import type { TerminalTool } from "./tool.ts";

export const reportSchema = z.object({
  status: z.enum(["done", "already_done", "needs_next", "blocked"]),
  summary: z.string(),
  notes: z.string().optional(),
  commit_subject: z.string().optional(),
});

/** The Executor's own account of an attempt. It is a claim, which the gates then test. */
export type Report = z.infer<typeof reportSchema>;

export const finishTask: TerminalTool<Report> = {
  name: "finish_task",
  description:
    "End your work. `notes`: only what later tasks must know. `commit_subject`: only if a hook asks.",
  schema: reportSchema,
};
