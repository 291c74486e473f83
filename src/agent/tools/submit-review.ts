import * as z from "zod";
import type { TerminalTool } from "./tool.ts";

const schema = z.object({
  verdict: z.enum(["pass", "fail"]),
  criteria: z.array(z.object({ met: z.boolean(), evidence: z.string() })),
  feedback: z.string().optional(),
});

export type Verdict = z.infer<typeof schema>;

/** Accepts a pass only with evidence for each of this many criteria. */
export function submitReview(criteria: number): TerminalTool<Verdict> {
  return {
    name: "submit_review",
    description: "Give your verdict. `feedback`: what to change, on a fail.",
    schema,
    faults(verdict) {
      if (!passes(verdict)) return [];
      if (verdict.criteria.length !== criteria)
        return [`Give ${criteria} criteria entries, in the task's order.`];
      return verdict.criteria.flatMap(({ evidence }, at) =>
        evidence.trim() ? [] : [`Criterion ${at + 1} has no evidence.`],
      );
    },
  };
}

export function passes({ verdict, criteria }: Verdict): boolean {
  return verdict === "pass" && criteria.every(({ met }) => met);
}
