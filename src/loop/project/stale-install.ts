import type { Plan } from "../../plan/plan.ts";
import { pathsAt } from "../../repo/contents.ts";
import type { Repo } from "../../repo/repo.ts";
import type { Loop } from "../loop.ts";
import type { Outcome } from "../run/outcome.ts";
import { declaredIn, isManifest } from "./declarations.ts";
import { setupCommands } from "./setup.ts";
import { nodeProject } from "./toolchains/node-project.ts";

/**
 * Tasks install in their workspaces, so a dependency that lands is missing from the user's checkout.
 * Call this before any task, and the function that it gives after the last.
 */
export async function watchManifests(
  loop: Loop,
  plan: Plan,
): Promise<() => Promise<Outcome["staleInstall"]>> {
  const { run, repo, checkout } = loop;
  const before = await declarationsAt(repo, await loop.tip());
  return async () => {
    const someLanded = [...run.state.tasks.values()].some(({ landed }) => landed);
    if (!someLanded || setupCommands(plan, checkout).length === 0) return undefined;
    // This also serves a run that has been stopped.
    const after = await declarationsAt({ ...repo, signal: undefined }, await loop.tip());
    const manifests = [...after].filter(([path, now]) => now !== before.get(path)).map(([path]) => path);
    const tool = manifests.every((path) => path.endsWith("package.json")) && nodeProject(checkout)?.tool;
    return manifests.length > 0 ? { manifests, command: tool ? `${tool} install` : undefined } : undefined;
  };
}

async function declarationsAt(repo: Repo, commit: string): Promise<Map<string, string>> {
  const paths = await pathsAt(repo, commit);
  return new Map(paths.filter(isManifest).map((path) => [path, declaredIn(repo.root, path)]));
}
