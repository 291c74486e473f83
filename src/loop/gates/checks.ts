import QuickLRU from "quick-lru";
import { fenced } from "../../plan/markdown/pieces.ts";
import type { Plan, Task } from "../../plan/plan.ts";
import { type Change, diffOf, type FileChange } from "../../repo/change.ts";
import { codeId, fileAt } from "../../repo/contents.ts";
import { type Repo } from "../../repo/repo.ts";
import { isClosed } from "../live-plan.ts";
import type { Setup } from "../project/setup.ts";
import { infer } from "../project/toolchains.ts";
import type { WorkspaceSite } from "../project/workspace-site.ts";
import type { CheckResult } from "../run/events.ts";
import type { CheckRunner } from "./check-runner.ts";
import { type Objection, objection } from "./objection.ts";
import { putBack, rewrittenScripts } from "./old-form/old-form.ts";
import { type Rewritten } from "./old-form/rewritten.ts";
import type { Standing } from "./standing.ts";

const REMEMBERED_TREES = 32;

/** A change on its way through the gates, in the workspace that holds it. */
export interface Candidate {
  site: WorkspaceSite;
  plan: Plan;
  tasks: readonly Task[];
  /** The Verification commands of the tasks that have landed since this one began, or will land before it. */
  alongside: readonly string[];
  change: Change;
  diff: readonly FileChange[];
}

/** What the checks found on one tree. Whether that is good enough can change as other tasks land. */
export interface Findings {
  setup: CheckResult[];
  checks: CheckResult[];
  inferred: string[];
  /** Every command that the change was to be held to. */
  asked: readonly string[];
  /** What is wrong although every check passed. */
  fault?: Objection | undefined;
}

export class Checks {
  readonly standing: Standing;
  readonly #repo: Repo;
  readonly #planPaths: readonly string[];
  readonly #setup: Setup;
  readonly #runner: CheckRunner;
  /** By tree, then by command: no tree is checked twice. */
  readonly #known = new QuickLRU<string, Map<string, CheckResult>>({ maxSize: REMEMBERED_TREES });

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
    const inferred = infer(site)?.checks ?? [];
    this.standing.expect(inferred, plan);
    const project = this.standing.checks(plan, inferred);
    // A check on trial goes first, since its result decides whether the run goes on.
    const first = this.standing.onTrial.size > 0 ? project : [];
    const commands = [...new Set([...first, ...tasks.flatMap((task) => task.checks), ...project])];
    const alongside = candidate.alongside.filter((command) => !commands.includes(command));
    const findings: Findings = { setup, checks: [], inferred, asked: [...commands, ...alongside] };

    // A check may rewrite files, so what the change did to each script is read before any of them runs.
    const rewritten = await Promise.all(commands.map((command) => this.#rewritten(command, candidate)));
    if (this.objectionTo(findings, candidate)) return findings;
    for await (const result of this.#results(commands, site, change.commit, known)) {
      findings.checks.push(result);
      if (this.objectionTo(findings, candidate)) return findings;
    }
    for (const [at, { command, ok }] of findings.checks.entries())
      if (ok) findings.fault ??= await this.#inOldForm(command, rewritten[at] ?? [], candidate);
    findings.fault ??= await this.#brokenAmong(alongside, candidate);
    return findings;
  }

  /** Whether checks have come since these findings: from an edit to the plan, or with a task that landed. */
  isStale({ asked }: Findings, { plan, alongside }: Pick<Candidate, "plan" | "alongside">): boolean {
    return [...this.standing.checks(plan), ...alongside].some((command) => !asked.includes(command));
  }

  objectionTo(
    { setup, checks, fault }: Findings,
    { plan, tasks }: Pick<Candidate, "plan" | "tasks">,
  ): Objection | undefined {
    // With no task left after this one, a new project's checks can wait no longer.
    const isLast = plan.tasks.every((task) => isClosed(task) || tasks.some(({ key }) => key === task.key));
    const mayFail = (command: string): boolean => {
      const excuse = this.standing.excuseFor(command);
      const isOwn = tasks.some((task) => task.checks.includes(command));
      return excuse === "allowed" || (excuse === "premature" && !isLast && !isOwn);
    };
    const red = [...setup, ...checks].find(({ command, ok }) => !ok && !mayFail(command));
    if (!red) return fault;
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
    if (commands.length === 0) return [];
    const known = await this.#resultsOn(commit);
    if (commands.some((command) => !known.has(command))) await this.#setup.prepare(site, plan, commit);
    const results: CheckResult[] = [];
    for await (const result of this.#results(commands, site, commit, known)) results.push(result);
    return results;
  }

  /** For when the conditions that checks run under have changed. */
  forget(): void {
    this.#known.clear();
  }

  /** A check may need what an earlier one builds, so known results stand in only when no later check must run. */
  async *#results(
    commands: readonly string[],
    site: WorkspaceSite,
    commit: string,
    known: Map<string, CheckResult>,
  ): AsyncIterable<CheckResult> {
    const lastToRun = commands.findLastIndex((command) => !known.has(command));
    for (const [at, command] of commands.entries()) {
      const remembered = at > lastToRun ? known.get(command) : undefined;
      if (!remembered && at > 0) await this.#undoEdits(site, commit);
      const expectedRed = this.standing.excuseFor(command) !== undefined;
      const result = remembered ?? (await this.#runner.run(command, site, { expectedRed }));
      // An enforced check that failed may have been unlucky, and is worth another run.
      if (result.ok || expectedRed) known.set(command, result);
      yield result;
    }
  }

  /** Each check judges the code that lands, and not what an earlier check, such as a formatter, made of it. */
  async #undoEdits({ workspace }: WorkspaceSite, commit: string): Promise<void> {
    const left = await workspace.leftovers(commit);
    const diff = left ? await diffOf(this.#repo, left) : [];
    if (diff.some(({ status }) => status !== "added")) await workspace.checkout(commit);
  }

  async #resultsOn(commit: string): Promise<Map<string, CheckResult>> {
    const tree = await codeId(this.#repo, commit, this.#planPaths);
    const known = this.#known.get(tree) ?? new Map<string, CheckResult>();
    this.#known.set(tree, known);
    return known;
  }

  /** Another task's Verification counts against a change only if it passes without it. */
  async #brokenAmong(
    commands: readonly string[],
    { site, plan, change }: Candidate,
  ): Promise<Objection | undefined> {
    const red = (await this.survey(commands, site, plan, change.commit)).filter(({ ok }) => !ok);
    const before = await this.survey(
      red.map(({ command }) => command),
      site,
      plan,
      change.base,
    );
    const broken = red.find((_, at) => before[at]?.ok);
    const summary = `The change breaks \`${broken?.command}\`, which verifies a task that landed meanwhile.`;
    return broken && objection("check", summary, fenced(broken.output));
  }

  /** The scripts that this check executes, and that the change rewrote without being asked to. */
  async #rewritten(command: string, { site, tasks, change, diff }: Candidate): Promise<Rewritten[]> {
    const before = (path: string): Promise<string | undefined> => fileAt(this.#repo, change.base, path);
    const scripts = await rewrittenScripts(command, { site, diff, before });
    return scripts.filter((script) => !tasks.some((task) => script.isNamedIn(task.description)));
  }

  async #inOldForm(
    command: string,
    scripts: readonly Rewritten[],
    { site, change }: Candidate,
  ): Promise<Objection | undefined> {
    if (scripts.length === 0) return undefined;
    await site.workspace.checkout(change.commit);
    await putBack(scripts, site, change.base);
    const { ok, output } = await this.#runner.run(command, site);
    if (ok) return undefined;
    const labels = scripts.map(({ label }) => label).join(" and ");
    const summary = `\`${command}\` passes only with a change to ${labels}, which the task does not ask for.`;
    const remedy = "Undo that, and make the code pass the check as it was:";
    return { ...objection("check", summary, remedy, fenced(output)), redCheck: command };
  }
}
