import { join } from "node:path";
import * as z from "zod";
import { dependenciesOf, type NodeProject } from "./node-project.ts";
import { foldersUp, has, textIn } from "./project-folder.ts";

const npmLockSchema = z.object({
  packages: z.record(
    z.string(),
    z.object({ version: z.string().optional(), optional: z.boolean().optional() }),
  ),
});

/** Whether `node_modules` holds what the manifests and the lockfile ask for, as far as the tool's own record tells. */
export function isInstalled(project: NodeProject): boolean {
  const { top, members } = project;
  const resolves = (name: string, cwd: string): boolean =>
    foldersUp({ root: top.folder, cwd }).some((folder) => has(join(folder, "node_modules"), name));
  const isComplete = [top, ...members].every((each) =>
    dependenciesOf(each).every((name) => resolves(name, each.folder)),
  );
  return has(top.folder, "node_modules") && isComplete && followsLockfile(project);
}

function followsLockfile({ top: { folder }, tool, lockfile }: NodeProject): boolean {
  if (!lockfile) return true;
  const locked = textIn(folder, lockfile);
  const record = (name: string): string => textIn(join(folder, "node_modules"), name);
  if (tool === "npm") return npmVersions(locked) === npmVersions(record(".package-lock.json"));
  if (tool === "pnpm") return pnpmImporters(locked) === pnpmImporters(record(".pnpm/lock.yaml"));
  // Bun and later Yarns keep no record to compare, and install from their caches without a network.
  const installed = new Set(record(".yarn-integrity").split('"'));
  const urls = locked.match(/(?<=^ {2}resolved ")[^"]+/gm) ?? [];
  return has(folder, "node_modules/.yarn-integrity") && urls.every((url) => installed.has(url));
}

function npmVersions(lock: string): string {
  try {
    return Object.entries(npmLockSchema.parse(JSON.parse(lock)).packages)
      .filter(([path, { optional }]) => path.includes("node_modules/") && !optional)
      .map(([path, { version }]) => `${path} ${version}`)
      .sort()
      .join("\n");
  } catch {
    return lock;
  }
}

/** The part that says which version each of the project's packages gets. */
function pnpmImporters(lock: string): string | undefined {
  return lock.replaceAll("\r", "").split("\npackages:")[0];
}
