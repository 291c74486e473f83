import type { Problem } from "./plan.ts";

export const LIMITS = { characters: 4_000_000, lines: 100_000, tasks: 5_000, nesting: 20 };

/** Thrown while reading and turned into an error `Problem` before it leaves this folder. */
export class Unreadable extends Error {
  readonly problem: Problem;

  constructor(line: number, message: string) {
    super(message);
    this.problem = { severity: "error", line, message };
  }
}

export function requireWithin(limit: keyof typeof LIMITS, amount: number, file: string, line = 1): void {
  if (amount <= LIMITS[limit]) return;
  const unit = limit === "nesting" ? "levels of nesting" : limit;
  const remedy = limit === "nesting" ? "Flatten it" : "Split it, or remove what is finished";
  const most = LIMITS[limit].toLocaleString("en");
  throw new Unreadable(line, `${file} has more than ${most} ${unit}. ${remedy}.`);
}
