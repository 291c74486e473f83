import { UserError } from "../user-error.ts";
import type { Plan, Problem } from "./plan.ts";

const MOST_LISTED = 20;

export function warning(line: number, message: string): Problem {
  return { severity: "warning", line, message };
}

export function describeProblem(name: string, problem: Problem): string {
  return `${name}:${problem.line}: ${problem.message}`;
}

export function errorsOf(plan: Plan): Problem[] {
  return plan.problems.filter(({ severity }) => severity === "error");
}

/** Gives the plan back if it can be run. Warnings pass. */
export function requireSound(plan: Plan): Plan {
  const errors = errorsOf(plan).map((problem) => describeProblem(plan.name, problem));
  if (errors.length === 0) return plan;
  const more = errors.length > MOST_LISTED ? [`…and ${errors.length - MOST_LISTED} more.`] : [];
  throw new UserError([...errors.slice(0, MOST_LISTED), ...more].join("\n"));
}
