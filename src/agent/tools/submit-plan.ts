import * as z from "zod";
import { SIZES } from "../../plan/size.ts";
import type { TerminalTool } from "./tool.ts";

const list = z.array(z.string());

const schema = z.object({
  title: z.string(),
  overview: z.string(),
  setup: list.optional(),
  checks: list.optional(),
  tasks: z.array(
    z.object({
      id: z.string(),
      title: z.string(),
      description: z.string(),
      criteria: list,
      verification: list.optional(),
      depends_on: list.optional(),
      // Another word for it is not worth a second submission.
      size: z.enum(SIZES).optional().catch(undefined),
      needs_approval: z.boolean().optional(),
    }),
  ),
  remove: list.optional(),
});

export type Submission = z.infer<typeof schema>;

export function submitPlan(
  faults: (submission: Submission) => string[] | Promise<string[]>,
): TerminalTool<Submission> {
  return {
    name: "submit_plan",
    description:
      "Submit the plan. `setup`, `checks` and `verification` are shell commands. `remove`: ids to drop, when revising.",
    schema,
    faults,
  };
}
