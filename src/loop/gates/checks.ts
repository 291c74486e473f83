import type { Plan, Task } from "../../plan/plan.ts";
import { type Change, codeId, type FileChange } from "../../repo/change.ts";
import { fileAt, type Repo } from "../../repo/repo.ts";
import { fenced } from "../project/instructions.ts";
import type { Setup } from "../project/setup.ts";
import { infer } from "../project/toolchains.ts";
import type { WorkspaceSite } from "../project/workspace-site.ts";
import type { CheckResult } from "../run/events.ts";
import type { CheckRunner } from "./check-runner.ts";
import { type Objection, objection } from "./objection.ts";
import { putBack, rewrittenScripts } from "./old-form.ts";
import type { Standing } from "./standing.ts";

const REMEMBERED_TREES = 32;

/** A change on its way through the gates, in the workspace that holds it. */
export interface Candidate {
  site: WorkspaceSite;
  plan: Plan;
  tasks: readonly Task[];
  change: Change;
  diff: readonly FileChange[];
}

/** What the checks found on one tree. Whether that is good enough can change as other tasks land. */
export interface Findings {
  setup: CheckResult[];
  checks: CheckResult[];
  inferred: string[];
  weakened?: Objection | undefined;
}

export class Checks {
  readonly standing: Standing;
  readonly #repo: Repo;
  readonly #planPaths: readonly string[];
  readonly #setup: Setup;
  readonly #runner: CheckRunner;
  /** By tree, then by command: no tree is checked twice. */
  readonly #known = new Map<string, Map<string, CheckResult>>();

  constructor(parts: {
    repo: Repo;
    planPaths: readonly string[];
    setup: Setup;
    runner: CheckRunner;
    standing: Standing;
  }) {
    this.#repo = parts.repo;
    this.#planPaths = parts.planPaths;
    this.#setup = parts.setup;
    this.#runner = parts.runner;
    this.standing = parts.standing;
  }

  /** Runs the tasks' own checks, then the project's, up to the first that holds the change back. */
  async examine(candidate: Candidate): Promise<Findings> {
    const { site, plan, tasks, change } = candidate;
    const [setup, known] = await Promise.all([
      this.#setup.prepare(site, plan, change.commit),
      this.#resultsOn(change.commit),
    ]);
    const findings: Findings = { setup, checks: [], inferred: infer(site)?.checks ?? [] };
    this.standing.expect(findings.inferred, plan);
    const own = tasks.flatMap((task) => task.checks);
    const commands = new Set([
      ...this.standing.onTrial.keys(),
      ...own,
      ...this.standing.checks(plan, findings.inferred),
    ]);

    // A check may rewrite files, so what the change did to each script is read before any of them runs.
    const rewrites = await Promise.all([...commands].map((command) => this.#rewrites(command, candidate)));
    for (const command of commands) {
      if (this.objectionTo(findings, tasks)) return findings;
      findings.checks.push(await this.#result(command, site, known));
    }
    if (this.objectionTo(findings, tasks)) return findings;
    for (const oldFormOf of rewrites) findings.weakened ??= await oldFormOf?.();
    return findings;
  }

  objectionTo({ setup, checks, weakened }: Findings, tasks: readonly Task[]): Objection | undefined {
    const isOwn = (command: string): boolean => tasks.some((task) => task.checks.includes(command));
    const red = [...setup, ...checks].find(
      ({ command, ok }) => !ok && (isOwn(command) || !this.standing.excuseFor(command)),
    );
    if (!red) return weakened;
    const summary = `${setup.includes(red) ? "Setup" : "The check"} \`${red.command}\` failed.`;
    return { ...objection("check", summary, fenced(red.output)), redCheck: red.command };
  }

  /** Runs these commands on a commit of the branch, all of them. The workspace is prepared only if one must run. */
  async survey(
    commands: readonly string[],
    site: WorkspaceSite,
    plan: Plan,
    commit: string,
  ): Promise<CheckResult[]> {
    const known = await this.#resultsOn(commit);
    if (commands.some((command) => !known.has(command))) await this.#setup.prepare(site, plan, commit);
    const results: CheckResult[] = [];
    for (const command of commands) results.push(await this.#result(command, site, known));
    return results;
  }

  /** For when the conditions that checks run under have changed. */
  forget(): void {
    this.#known.clear();
  }

  async #result(command: string, site: WorkspaceSite, known: Map<string, CheckResult>): Promise<CheckResult> {
    const expectedRed = this.standing.excuseFor(command) !== undefined;
    const result = known.get(command) ?? (await this.#runner.run(command, site, { expectedRed }));
    // An enforced check that failed may have been unlucky, and is worth another run.
    if (result.ok || expectedRed) known.set(command, result);
    return result;
  }

  async #resultsOn(commit: string): Promise<Map<string, CheckResult>> {
    const tree = await codeId(this.#repo, commit, this.#planPaths);
    const known = this.#known.get(tree) ?? new Map<string, CheckResult>();
    this.#known.set(tree, known);
    for (const old of [...this.#known.keys()].slice(0, -REMEMBERED_TREES)) this.#known.delete(old);
    return known;
  }

  /** If the change rewrote scripts that this check executes: a test of the check with those as they were. */
  async #rewrites(
    command: string,
    candidate: Candidate,
  ): Promise<(() => Promise<Objection | undefined>) | undefined> {
    const { site, plan, tasks, change, diff } = candidate;
    if (this.standing.excuseFor(command) === "premature") return undefined;
    const before = (path: string): Promise<string | undefined> => fileAt(this.#repo, change.base, path);
    const scripts = (await rewrittenScripts(command, { site, diff, before })).filter(
      (script) => !tasks.some((task) => script.isNamedIn(task.description)),
    );
    if (scripts.length === 0) return undefined;
    return async () => {
      await this.#setup.prepare(site, plan, change.commit);
      await putBack(scripts, site, change.base);
      const { ok, output } = await this.#runner.run(command, site);
      if (ok) return undefined;
      const labels = scripts.map(({ label }) => label).join(" and ");
      const remedy = "The task does not ask for that. Undo it, and make the code pass the check as it was:";
      return objection("check", `\`${command}\` fails unless ${labels} is changed.`, remedy, fenced(output));
    };
  }
}
