import { createHash } from "node:crypto";
import { mkdir } from "node:fs/promises";
import type { Plan } from "../../plan/plan.ts";
import type { CheckRunner } from "../gates/check-runner.ts";
import type { Decisions } from "../run/decisions.ts";
import type { CheckResult } from "../run/events.ts";
import { installSteps } from "./installation.ts";
import { foldersUp, infer, type Place } from "./toolchains.ts";
import { nodeProject } from "./toolchains/node-project.ts";
import { textIn } from "./toolchains/place.ts";
import { pythonProject } from "./toolchains/python.ts";
import type { WorkspaceSite } from "./workspace-site.ts";

/** Beside what Node and Python projects declare, the files whose change means that Setup must run again. */
const LOCKFILES =
  "uv.lock poetry.lock Pipfile.lock setup.cfg Cargo.lock go.sum Gemfile.lock composer.lock".split(" ");

export function setupCommands(plan: Plan, place: Place): string[] {
  return plan.setup.length > 0 ? plan.setup : (infer(place)?.setup ?? []);
}

/** Brings a workspace to what a fresh clone would be after Setup, doing only what has not been done. */
export class Setup {
  readonly #runId: string;
  readonly #checkout: Place;
  readonly #runner: CheckRunner;
  readonly #decisions: Decisions;
  /** As they were at the start: a landing changes the checkout's manifests, but not its `node_modules`. */
  readonly #usersNodePackages: string;

  constructor(runId: string, checkout: Place, runner: CheckRunner, decisions: Decisions) {
    this.#runId = runId;
    this.#checkout = checkout;
    this.#runner = runner;
    this.#decisions = decisions;
    this.#usersNodePackages = nodePackagesOf(checkout);
  }

  /** Leaves HEAD at `base` and the files as in `work`. Gives the results of the commands that had to run. */
  async prepare(site: WorkspaceSite, plan: Plan, base: string, work = base): Promise<CheckResult[]> {
    const { workspace } = site;
    await workspace.checkout(base, work);
    await workspace.sweep();
    await mkdir(site.cwd, { recursive: true });
    const { copies } = this.#decisions.made;
    const stamp = digest([this.#runId, setupCommands(plan, site), copies, dependenciesOf(site)]);
    if (workspace.stamp === stamp) return [];

    await workspace.provide(copies);
    const results = await this.#install(site, plan);
    // What Setup wrote to files that are not ignored is no part of any task's change.
    if (results.length > 0) await workspace.checkout(base, work);
    if (results.every(({ ok }) => ok)) await workspace.seal(stamp);
    return results;
  }

  async #install(site: WorkspaceSite, plan: Plan): Promise<CheckResult[]> {
    const sameNodePackages = nodePackagesOf(site) === this.#usersNodePackages;
    const steps = installSteps({ site, checkout: this.#checkout, stated: plan.setup, sameNodePackages });
    const results: CheckResult[] = [];
    for (let step = await steps.next(); !step.done;) {
      const result = await this.#runner.run(step.value, site, { setup: true });
      results.push(result);
      if (!result.ok) break;
      step = await steps.next(result);
    }
    return results;
  }
}

function dependenciesOf(place: Place): unknown {
  const lockfiles = foldersUp(place).flatMap((folder) => LOCKFILES.map((name) => textIn(folder, name)));
  return [nodePackagesOf(place), pythonProject(place)?.needs, lockfiles];
}

function nodePackagesOf(place: Place): string {
  const project = nodeProject(place);
  if (!project) return "";
  const { top, members, lockfile } = project;
  const declared = [top, ...members].map(({ manifest }) =>
    ["name", "dependencies", "devDependencies", "optionalDependencies"].map((field) => manifest[field]),
  );
  return digest([declared, lockfile && textIn(top.folder, lockfile).replaceAll("\r", "")]);
}

export function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 20);
}
