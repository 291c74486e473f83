import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Plan } from "../../plan/plan.ts";
import type { CheckRunner } from "../gates/check-runner.ts";
import type { Decisions } from "../run/decisions.ts";
import type { CheckResult } from "../run/events.ts";
import { parsePackage, textIfAny } from "./manifest.ts";
import { DEPENDENCY_FILES, foldersUp, infer, installsNodeModules, type Place } from "./toolchains.ts";
import type { WorkspaceSite } from "./workspace-site.ts";

export function setupCommands(plan: Plan, place: Place): string[] {
  return plan.setup.length > 0 ? plan.setup : (infer(place)?.setup ?? []);
}

/** Brings a workspace to what a fresh clone would be after Setup, doing only what has not been done. */
export class Setup {
  readonly #runId: string;
  readonly #checkout: Place;
  readonly #runner: CheckRunner;
  readonly #decisions: Decisions;

  constructor(runId: string, checkout: Place, runner: CheckRunner, decisions: Decisions) {
    this.#runId = runId;
    this.#checkout = checkout;
    this.#runner = runner;
    this.#decisions = decisions;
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
    const results: CheckResult[] = [];
    for (const command of this.#needed(plan, site)) {
      const result = await this.#runner.run(command, site, { setup: true });
      results.push(result);
      if (!result.ok) break;
    }
    // What Setup wrote to files that are not ignored is no part of any task's change.
    if (results.length > 0) await workspace.checkout(base, work);
    if (results.every(({ ok }) => ok)) await workspace.seal(stamp);
    return results;
  }

  /** The copy of the user's `node_modules` stands in for an inferred install of the same dependencies. */
  #needed(plan: Plan, site: WorkspaceSite): string[] {
    const copied = foldersUp(site).some((folder) => existsSync(join(folder, "node_modules")));
    const current =
      copied && plan.setup.length === 0 && dependenciesOf(site) === dependenciesOf(this.#checkout);
    return setupCommands(plan, site).filter((command) => !(current && installsNodeModules(command)));
  }
}

function dependenciesOf(place: Place): string {
  return digest(
    foldersUp(place).map((folder) => {
      const manifest = parsePackage(textIfAny(join(folder, "package.json")));
      const declared = [manifest?.dependencies, manifest?.devDependencies, manifest?.optionalDependencies];
      return [declared, manifest?.workspaces, DEPENDENCY_FILES.map((name) => textIfAny(join(folder, name)))];
    }),
  );
}

export function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 20);
}
