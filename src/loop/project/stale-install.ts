import type { Plan } from "../../plan/plan.ts";
import { pathsAt } from "../../repo/contents.ts";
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
  const { run, checkout } = loop;
  const before = await declarationsAt(loop, await loop.tip());
  return async () => {
    const someLanded = [...run.state.tasks.values()].some(({ landed }) => landed);
    if (!someLanded || setupCommands(plan, checkout).length === 0) return undefined;
    const after = await declarationsAt(loop, await loop.tip());
    const manifests = [...after].filter(([path, now]) => now !== before.get(path)).map(([path]) => path);
    const tool = manifests.every((path) => path.endsWith("package.json")) && nodeProject(checkout)?.tool;
    return manifests.length > 0 ? { manifests, command: tool ? `${tool} install` : undefined } : undefined;
  };
}

/** It also serves a run that has been stopped. */
async function declarationsAt({ repo }: Loop, commit: string): Promise<Map<string, string>> {
  const paths = await pathsAt(repo.signal?.aborted ? { ...repo, signal: undefined } : repo, commit);
  return new Map(paths.filter(isManifest).map((path) => [path, declaredIn(repo.root, path)]));
}
