import { createHash } from "node:crypto";
import { mkdir, realpath } from "node:fs/promises";
import { join, resolve } from "node:path";
import * as z from "zod";
import { pathWithin } from "../shell/paths.ts";
import { platform } from "../shell/platform.ts";
import type { Shell } from "../shell/shell.ts";
import { UserError } from "../user-error.ts";
import type { Change } from "./change.ts";
import { exists, explainDiskError, namesIn, readRecord, remove, writeRecord } from "./disk.ts";
import { gitList } from "./git.ts";
import { hooksOf } from "./hooks.ts";
import { unpinAll, unpinDeletedBranches } from "./kept-work.ts";
import type { PlanSource } from "./plan-source.ts";
import type { Repo } from "./repo.ts";
import { type Shared, Workspace } from "./workspace.ts";

const poolSchema = z.object({ gitDir: z.string(), usedAt: z.number() });
const maxIdleMs = 30 * 24 * 60 * 60_000;

/** The workspaces of one checkout. They outlive the run, so that the next one finds its caches warm. */
export class Workspaces {
  readonly #folder: string;
  readonly #shared: Shared;
  readonly #free: Workspace[] = [];
  #count = 0;

  static async open(source: PlanSource, shell: Shell): Promise<Workspaces> {
    const { repo } = source;
    const [folder, hooks, trackedModules] = await Promise.all([
      openPool(repo),
      hooksOf(repo),
      trackedModulesOf(repo),
      unpinDeletedBranches(repo),
    ]);
    await dropAbandonedPools();
    return new Workspaces(folder, { source, shell, hooks, trackedModules });
  }

  private constructor(folder: string, shared: Shared) {
    this.#folder = folder;
    this.#shared = shared;
  }

  async acquire(): Promise<Workspace> {
    const reused = this.#free.pop();
    const workspace = reused ?? this.#numbered(String(++this.#count));
    if (!reused) await workspace.open().catch(explainDiskError);
    await workspace.clearScratch().catch(explainDiskError);
    return workspace;
  }

  release(workspace: Workspace): void {
    if (!this.#free.includes(workspace)) this.#free.push(workspace);
  }

  /** The work on `base` that a killed run left in the workspace at `root`. Call it before any `acquire`. */
  async salvage(root: string, base: string): Promise<Change | undefined> {
    const number = pathWithin(this.#folder, root)?.split("/")[0];
    const workspace = number ? this.#numbered(number) : undefined;
    if (workspace?.root !== root) return undefined;
    await workspace.open();
    return workspace.leftovers(base);
  }

  #numbered(number: string): Workspace {
    return new Workspace(join(this.#folder, number), this.#shared);
  }
}

/** Removes this checkout's workspaces and our pins. Branches with blocked work stay. */
export async function removeWorkspaces(repo: Repo): Promise<void> {
  await Promise.all([remove(poolOf(repo)), unpinAll(repo)]);
  await dropAbandonedPools();
}

function poolsFolder(): string {
  return resolve(platform.cacheFolder(), "copilot-ralph");
}

function poolOf(repo: Repo): string {
  return join(poolsFolder(), createHash("sha256").update(repo.root).digest("hex").slice(0, 12));
}

async function openPool(repo: Repo): Promise<string> {
  if (pathWithin(repo.root, poolsFolder()) !== undefined) {
    throw new UserError(
      `Workspaces must lie outside the repository, but ${poolsFolder()} is inside ${repo.root}. ` +
        "Give the project a repository of its own, or set XDG_CACHE_HOME to a folder outside it.",
    );
  }
  // Copies of `.env` files are kept in it.
  await mkdir(poolOf(repo), { recursive: true, mode: 0o700 }).catch(explainDiskError);
  await writeRecord(join(poolOf(repo), "pool.json"), { gitDir: repo.gitDir, usedAt: Date.now() });
  return realpath(poolOf(repo));
}

async function dropAbandonedPools(): Promise<void> {
  for (const name of namesIn(poolsFolder())) {
    const folder = join(poolsFolder(), name);
    const pool = readRecord(join(folder, "pool.json"), poolSchema);
    if (pool && (Date.now() - pool.usedAt > maxIdleMs || !exists(pool.gitDir))) await remove(folder);
  }
}

async function trackedModulesOf(repo: Repo): Promise<string[]> {
  const args = ["ls-files", "-z", "--", ":(glob)**/node_modules/**"];
  const paths = await gitList(repo, args, { env: { GIT_LITERAL_PATHSPECS: "0" } });
  return [
    ...new Set(paths.map((path) => path.replace(/(?<=(?:^|\/)node_modules)\/(?!.*\bnode_modules\/).*/s, ""))),
  ];
}
