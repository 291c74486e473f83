import type { Plan } from "../../plan/plan.ts";
import type { CheckResult } from "../run/events.ts";

/**
 * Why a red command does not hold a change back. `allowed`: it was red before the run, and the user said to
 * go on. `premature`: the project or the script that it runs is still being written, and it must pass at the end.
 */
export type Excuse = "allowed" | "premature";

/** Which of the project's checks there are, and which of them may still fail. All others are enforced. */
export class Standing {
  /** Checks that were red before the run, and that the first task gets one attempt to mend. */
  readonly onTrial = new Map<string, CheckResult>();
  /** It had no manifest when the run began. */
  isNewProject = false;
  readonly #chosen: readonly string[];
  readonly #inferred = new Set<string>();
  readonly #excuses = new Map<string, Excuse>();
  readonly #greenStages = new Map<string, readonly string[]>();
  readonly #passed = new Set<string>();

  constructor(chosen: readonly string[]) {
    this.#chosen = chosen;
  }

  /** An inferred check stays once it is known, so that deleting its script does not escape it. */
  checks(plan: Plan, inferredNow: readonly string[] = []): string[] {
    const inferred = [...this.#inferred, ...inferredNow];
    const checks = [this.#chosen, plan.checks].find((stated) => stated.length > 0) ?? inferred;
    return [...new Set(checks.flatMap((check) => [...(this.#greenStages.get(check) ?? []), check]))];
  }

  /** Learns of the checks that landed code implies. */
  adopt(inferred: readonly string[]): void {
    for (const check of inferred) this.#inferred.add(check);
  }

  /** In a new project, a check that a change itself brings need not pass yet. */
  expect(inferredNow: readonly string[], plan: Plan): void {
    if (!this.isNewProject) return;
    const known = new Set(this.checks(plan));
    for (const check of this.checks(plan, inferredNow))
      if (!known.has(check) && !this.#passed.has(check)) this.excuse(check, "premature");
  }

  /** The stages of a red chain that pass on their own stay enforced. */
  excuse(command: string, excuse: Excuse, greenStages: readonly string[] = []): void {
    this.#excuses.set(command, excuse);
    this.#greenStages.set(command, greenStages);
  }

  excuseFor(command: string): Excuse | undefined {
    return this.#excuses.get(command);
  }

  get premature(): string[] {
    return [...this.#excuses.keys()].filter((command) => this.excuseFor(command) === "premature");
  }

  /** Takes the results of landed code: what has passed once is enforced from then on. */
  learn(results: readonly CheckResult[]): void {
    for (const { command } of results.filter(({ ok }) => ok)) {
      this.#passed.add(command);
      for (const record of [this.#excuses, this.#greenStages, this.onTrial]) record.delete(command);
    }
  }
}
