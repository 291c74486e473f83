import { mkdir } from "node:fs/promises";
import { join, posix } from "node:path";
import type { Plan } from "../../plan/plan.ts";
import { codeId, pathsAt } from "../../repo/contents.ts";
import type { PlanSource } from "../../repo/plan-source.ts";
import { pathWithin } from "../../shell/paths.ts";
import { digest } from "../digest.ts";
import type { CheckRunner } from "../gates/check-runner.ts";
import type { Decisions } from "../run/decisions.ts";
import type { CheckResult } from "../run/events.ts";
import { declaredIn, isLockfile, isManifest } from "./declarations.ts";
import { installSteps } from "./installation.ts";
import { infer, type ProjectFolder } from "./toolchains.ts";
import type { NodeProject } from "./toolchains/node-project.ts";
import { has } from "./toolchains/project-folder.ts";
import { pythonProject } from "./toolchains/python.ts";
import type { WorkspaceSite } from "./workspace-site.ts";

export interface SetupResult extends CheckResult {
  /** The manifests and lockfiles that it changed. That is a failure: checks would use what no commit holds. */
  rewrote?: string[];
}

/** By path, what each manifest and lockfile declares. */
type Declarations = Map<string, string>;

export function setupCommands(plan: Plan, place: ProjectFolder): string[] {
  return plan.setup.length > 0 ? plan.setup : (infer(place)?.setup ?? []);
}

/** Brings a workspace to what a fresh clone would be after Setup, doing only what has not been done. */
export class Setup {
  readonly #runId: string;
  readonly #source: PlanSource;
  readonly #checkout: ProjectFolder;
  readonly #runner: CheckRunner;
  readonly #decisions: Decisions;
  /** For each workspace that is set up, the commands whose results depend on the code. */
  readonly #builds = new Map<string, string[]>();
  readonly #commands = new Map<string, readonly string[]>();
  /** As they were when first read: a landing changes the checkout's manifests, but not its `node_modules`. */
  readonly #usersDeclarations: Declarations = new Map();
  /** The lockfiles that Setup rewrites on the code that the run began with, which is no task's doing. */
  #staleLockfiles: string[] | undefined;

  constructor(
    runId: string,
    source: PlanSource,
    checkout: ProjectFolder,
    runner: CheckRunner,
    decisions: Decisions,
  ) {
    this.#runId = runId;
    this.#source = source;
    this.#checkout = checkout;
    this.#runner = runner;
    this.#decisions = decisions;
  }

  /** The commands that the workspace was last prepared with. What a model has written since does not add to them. */
  commandsIn({ root }: ProjectFolder): readonly string[] {
    return this.#commands.get(root) ?? [];
  }

  /** Leaves HEAD at `base` and the files as in `work`. Gives the results of the commands that had to run. */
  async prepare(site: WorkspaceSite, plan: Plan, base: string, work = base): Promise<SetupResult[]> {
    await site.workspace.checkout(base, work);
    return this.afterCheckout(site, plan, base, work);
  }

  /** The rest of `prepare`, for a workspace that nothing has used since that checkout. */
  async afterCheckout(site: WorkspaceSite, plan: Plan, base: string, work = base): Promise<SetupResult[]> {
    const { workspace } = site;
    await workspace.ignored.sweep();
    await mkdir(site.cwd, { recursive: true });
    const commands = setupCommands(plan, site);
    this.#commands.set(site.root, commands);
    const declared: Declarations =
      commands.length > 0 ? declarationsIn(site, await pathsAt(this.#source.repo, work)) : new Map();
    const { copies } = this.#decisions.made;
    const stamp = digest([this.#runId, commands, copies, [...declared], pythonProject(site)?.needs]);
    const builds = workspace.ignored.stamp === stamp ? this.#builds.get(site.root) : undefined;
    if (builds?.length === 0) return [];
    const code = await codeId(this.#source.repo, work, this.#source.paths);
    if (builds && workspace.ignored.builtFrom === code) return [];

    const rebuilt = builds && (await this.#rebuild(builds, site, declared));
    const results = rebuilt ?? (await this.#install(site, plan, declared));
    // What Setup wrote to files that are not ignored is no part of any task's change.
    if (results.length > 0) await workspace.checkout(base, work);
    if (results.every(({ ok }) => ok)) await workspace.ignored.seal(stamp, code);
    return results;
  }

  async #install(site: WorkspaceSite, plan: Plan, declared: Declarations): Promise<SetupResult[]> {
    const { workspace } = site;
    this.#builds.delete(site.root);
    await workspace.ignored.unbuild();
    await workspace.ignored.provide(this.#decisions.made.copies);
    const sameNodePackages = (project: NodeProject): boolean => this.#isAsInCheckout(project, site);
    const steps = installSteps({ site, checkout: this.#checkout, stated: plan.setup, sameNodePackages });
    const results: SetupResult[] = [];
    const builds: string[] = [];
    let built = 0;
    for (let step = await steps.next(); !step.done;) {
      const { command, rebuild } = step.value;
      const result = await this.#run(command, site, declared);
      results.push(result);
      if (!result.ok) break;
      const before = built;
      built = (await workspace.ignored.built()).length;
      builds.push(...(rebuild.length === 0 && built > before ? [command] : rebuild));
      step = await steps.next(result);
    }
    if (results.every(({ ok }) => ok)) this.#builds.set(site.root, builds);
    this.#staleLockfiles ??= changedAmong(declared, site).filter(isLockfile);
    return results;
  }

  /** Undefined if that took an installation away, as a script that cleans may, so that all must run again. */
  async #rebuild(
    builds: readonly string[],
    site: WorkspaceSite,
    declared: Declarations,
  ): Promise<SetupResult[] | undefined> {
    const installed = await site.workspace.ignored.unbuild();
    const results: SetupResult[] = [];
    for (const command of builds)
      if (results.every(({ ok }) => ok)) results.push(await this.#run(command, site, declared));
    return installed.every((path) => has(site.root, path)) ? results : undefined;
  }

  async #run(command: string, site: WorkspaceSite, declared: Declarations): Promise<SetupResult> {
    const result = await this.#runner.run(command, site, { setup: true });
    const wasStale = (path: string): boolean => this.#staleLockfiles?.includes(path) ?? isLockfile(path);
    const rewrote = changedAmong(declared, site).filter((path) => !wasStale(path));
    if (!result.ok || rewrote.length === 0) return result;
    const output = `It changed ${rewrote.join(", ")}, and what Setup changes does not land. Run it yourself, and keep that change.`;
    return { ...result, ok: false, output, rewrote };
  }

  #isAsInCheckout({ top, members, lockfile }: NodeProject, { root }: ProjectFolder): boolean {
    const manifests = [top, ...members].map(({ folder }) => join(folder, "package.json"));
    const files = lockfile ? [...manifests, join(top.folder, lockfile)] : manifests;
    const users = this.#usersDeclarations;
    const paths = files.map((file) => pathWithin(root, file) ?? "");
    for (const path of paths) if (!users.has(path)) users.set(path, declaredIn(this.#checkout.root, path));
    return paths.every((path) => users.get(path) === declaredIn(root, path));
  }
}

/** The project's own package.json counts even while there is none, since Setup might make it. */
function declarationsIn({ root, cwd }: ProjectFolder, tracked: readonly string[]): Declarations {
  const own = posix.join(pathWithin(root, cwd) ?? "", "package.json");
  const paths = [own, ...tracked.filter((path) => isManifest(path) || isLockfile(path))];
  return new Map(paths.map((path) => [path, declaredIn(root, path)]));
}

function changedAmong(declared: Declarations, { root }: ProjectFolder): string[] {
  return [...declared].flatMap(([path, before]) => (declaredIn(root, path) === before ? [] : [path]));
}
