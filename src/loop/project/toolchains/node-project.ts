import { dirname, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { parse } from "yaml";
import * as z from "zod";
import { type Package, parsePackage } from "../manifest.ts";
import { foldersUp, has, type ProjectFolder, textIn } from "./project-folder.ts";

export const NODE_LOCKFILES = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
  "npm-shrinkwrap.json": "npm",
};

export interface NodePackage {
  folder: string;
  manifest: Package;
}

/** A package, with the monorepo that it is installed with. A package that stands alone is its own top. */
export interface NodeProject {
  own: NodePackage;
  top: NodePackage;
  /** The packages that the top names as its workspaces. */
  members: NodePackage[];
  tool: string;
  lockfile: string | undefined;
}

const patterns = z.array(z.string());
const workspacesSchema = z
  .union([patterns, z.object({ packages: patterns }).transform(({ packages }) => packages)])
  .catch([]);

export function nodeProject(where: ProjectFolder): NodeProject | undefined {
  if (!has(where.cwd, "package.json")) return undefined;
  const own = packageIn(where.cwd);
  const { top, members } = foldersUp(where)
    .map(packageIn)
    .map((each) => ({ top: each, members: membersOf(each) }))
    .find((each) => each.members.some(({ folder }) => [folder, each.top.folder].includes(where.cwd))) ?? {
    top: own,
    members: [],
  };
  const named = /^(npm|pnpm|yarn|bun)@/.exec(top.manifest.packageManager)?.[1];
  const [lockfile, locker] =
    Object.entries(NODE_LOCKFILES).find(
      ([file, tool]) => has(top.folder, file) && tool === (named ?? tool),
    ) ?? [];
  const tool = named ?? locker ?? (has(top.folder, "pnpm-workspace.yaml") ? "pnpm" : "npm");
  return { own, top, members, tool, lockfile };
}

/** The names of the packages that must be installed for this one. */
export function dependenciesOf({ manifest }: NodePackage): string[] {
  return Object.keys({ ...manifest.dependencies, ...manifest.devDependencies });
}

function packageIn(folder: string): NodePackage {
  return {
    folder,
    manifest: parsePackage(textIn(folder, "package.json")) ?? { scripts: {}, packageManager: "" },
  };
}

function membersOf({ folder, manifest }: NodePackage): NodePackage[] {
  const folders = workspacesSchema.parse(pnpmWorkspace(folder) ?? manifest.workspaces);
  if (folders.length === 0) return [];
  const manifests = folders.map((pattern) => `${pattern.replace(/\/$/, "")}/package.json`);
  return globSync(manifests, { cwd: folder, ignore: ["**/node_modules/**"], followSymbolicLinks: false })
    .sort()
    .map((path) => resolve(folder, dirname(path)))
    .filter((member) => member !== folder)
    .map(packageIn);
}

function pnpmWorkspace(folder: string): unknown {
  try {
    return parse(textIn(folder, "pnpm-workspace.yaml"));
  } catch {
    // pnpm will say what is wrong with it.
    return undefined;
  }
}
