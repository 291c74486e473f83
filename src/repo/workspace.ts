import { mkdir, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Reach, Shell } from "../shell/shell.ts";
import type { Change } from "./change.ts";
import {
  coveredBy,
  emptyFolder,
  exists,
  explainDiskError,
  lineageOf,
  makeWayFor,
  namesIn,
  remove,
  textOf,
} from "./disk.ts";
import { git, nulSeparated } from "./git.ts";
import { type Hooks, prepareHooks, runHooks } from "./hooks.ts";
import { IgnoredFiles } from "./ignored-files.ts";
import { pin } from "./kept-work.ts";
import type { PlanSource } from "./plan-source.ts";
import { Submodules } from "./submodules.ts";
import { changedPaths, indexEntries, messageText, treeEntries, withIndexOf } from "./trees.ts";
import { patternFor, UnlandableWork, WorkTree } from "./work-tree.ts";

/** What all the workspaces of a run have in common. */
export interface Surroundings {
  source: PlanSource;
  shell: Shell;
  hooks: Hooks;
  /** The `node_modules` folders that are part of the project, such as test fixtures. */
  trackedModules: string[];
}

export interface Committed {
  change: Change;
  message: string;
  /** Why this work cannot be committed, in the words of the hook that refused it. */
  rejection?: string;
}

const unfinished = "Unfinished work";

/** A working copy outside the checkout. Its folder holds the files, and beside them our records of it. */
export class Workspace {
  readonly root: string;
  readonly tempDir: string;
  readonly logDir: string;
  readonly reach: Reach;
  readonly #folder: string;
  readonly #around: Surroundings;
  readonly #tree: WorkTree;
  readonly #submodules: Submodules;
  readonly #ignored: IgnoredFiles;
  #pinned: string | undefined;

  constructor(folder: string, around: Surroundings) {
    const { repo } = around.source;
    // Some tools take a project's name from its folder.
    this.root = join(folder, "work", basename(repo.root) || "project");
    this.tempDir = join(folder, "tmp");
    this.logDir = join(folder, "logs");
    const readOnly = [join(this.root, ".git", "config"), join(this.root, ".git", "hooks")];
    this.reach = { writable: [this.root], readOnly, tempDir: this.tempDir };
    this.#folder = folder;
    this.#around = around;
    this.#tree = new WorkTree(repo, this.root, join(folder, "index"));
    this.#submodules = new Submodules(repo, this.#tree);
    this.#ignored = new IgnoredFiles(repo, this.root, folder);
  }

  /** The stamp of the last `seal`, for as long as what was sealed is intact. */
  get stamp(): string | undefined {
    return this.#ignored.stamp;
  }

  /** The ignored paths that were copied from the checkout. */
  get copied(): readonly string[] {
    return this.#ignored.copied;
  }

  /** Takes up what an earlier run left, however that run ended. */
  async open(): Promise<void> {
    const locks = (await namesIn(this.#folder)).filter((name) => name.endsWith(".lock"));
    await Promise.all(locks.map((name) => remove(join(this.#folder, name))));
    if (!(await exists(this.root))) await remove(this.#folder);
    await mkdir(this.root, { recursive: true });
    await this.#ignored.load();
  }

  async clearScratch(): Promise<void> {
    await Promise.all([emptyFolder(this.tempDir), emptyFolder(this.logDir)]);
  }

  /** HEAD at `base`, with the files of `work` as uncommitted changes. Ignored files are left to `sweep`. */
  async checkout(base: string, work: string = base): Promise<void> {
    await remove(this.#baseFile);
    await Promise.all([this.#tree.reset(work, this.#spared), this.#pin(base)]);
    await Promise.all([this.#renewGit(base, "head"), this.#submodules.fill(work), this.#showPlan()]).catch(
      explainDiskError,
    );
    await writeFile(this.#baseFile, base);
  }

  /** The files as they are, less any edit to the plan files. No hook runs. */
  async snapshot(base: string): Promise<Change> {
    await this.#submodules.refuseEdits(base);
    return this.#changeOf(await this.#stage(base), base, unfinished);
  }

  /** The work on `base` that a killed run left here. A checkout that was cut short is not work. */
  async leftovers(base: string): Promise<Change | undefined> {
    if ((await textOf(this.#baseFile)) !== base) return undefined;
    const change = await this.#changeOf(await this.#stage(base), base, unfinished);
    return (await changedPaths(this.#tree.site, base, change.commit)).length > 0 ? change : undefined;
  }

  /** Like `snapshot`, but the user's commit hooks have their say on the files and the message. */
  async commit(base: string, message: string, signal?: AbortSignal): Promise<Committed> {
    let tree = await this.#stage(base);
    let outcome: Omit<Committed, "change"> = { message };
    try {
      await this.#submodules.refuseEdits(base);
    } catch (error) {
      if (!(error instanceof UnlandableWork)) throw error;
      return { change: await this.#changeOf(tree, base, message), message, rejection: error.message };
    }
    // Many hooks fail because they reformatted a file, and pass when run again.
    for (let round = 1; round <= 2; round++) {
      await this.#renewGit(base, "all");
      const command = await prepareHooks(this.#around.hooks, this.root);
      if (!command) break;
      outcome = await runHooks(this.#around.shell, this, { command, message, signal });
      const before = tree;
      tree = await this.#stage(base);
      if (outcome.rejection === undefined || tree === before || signal?.aborted) break;
    }
    return { ...outcome, change: await this.#changeOf(tree, base, outcome.message) };
  }

  /** Moves the change onto another commit and checks it out. Conflicted files hold both sides, in markers. */
  async rebase(change: Change, onto: string): Promise<{ change: Change; conflicts: string[] }> {
    await remove(this.#baseFile);
    await this.#tree.reset(onto, this.#spared);
    const { tree, conflicts } = await this.#tree.merge(change.base, change.commit, onto);
    const rebased = await this.#changeOf(tree, onto, unfinished);
    await this.checkout(onto, rebased.commit);
    return { change: rebased, conflicts };
  }

  /** Puts these files as they are in the commit `from`, and removes those that it lacks. */
  async restore(paths: readonly string[], from: string): Promise<void> {
    await remove(this.#baseFile);
    const { site } = this.#tree;
    const present = (await treeEntries(site, from, paths)).map((entry) => entry.path);
    for (const path of paths) await makeWayFor(this.root, path);
    await withIndexOf(this.#around.source.repo, from, ({ index }) =>
      git({ ...site, index }, ["checkout-index", "--force", "-z", "--stdin"], {
        input: nulSeparated(present),
      }),
    );
  }

  /** Copies in the checkout's `node_modules`, what `.worktreeinclude` names, and the ignored paths in `extra`. */
  async provide(extra: readonly string[]): Promise<void> {
    const isTaken = async (path: string): Promise<boolean> =>
      this.#around.source.paths.includes(path) || (await indexEntries(this.#tree.site, [path])).length > 0;
    await this.#ignored.provide(extra, isTaken).catch(explainDiskError);
  }

  /** Records the ignored files now present as what Setup left for this stamp. */
  async seal(stamp: string): Promise<void> {
    await this.#ignored.seal(stamp, await this.#ignoredPaths());
  }

  /** Removes ignored files that are neither sealed nor caches. What was sealed and then changed goes too, with `stamp`. */
  async sweep(): Promise<void> {
    await this.#ignored.sweep(await this.#ignoredPaths());
  }

  /** Names the base while the files are whole, and are work on it. */
  get #baseFile(): string {
    return join(this.#folder, "base");
  }

  /** Patterns for the files that count as ignored, whatever `.gitignore` says. */
  get #spared(): string[] {
    const { hooks, trackedModules } = this.#around;
    const hookFiles = hooks.copies.map(({ to }) => to).filter((path) => !path.startsWith(".git/"));
    const tracked = trackedModules.map((path) => `!${patternFor(path)}`);
    return ["node_modules", ...tracked, ...[...this.#ignored.private, ...hookFiles].map(patternFor)];
  }

  async #ignoredPaths(): Promise<string[]> {
    const planLineage = new Set(this.#around.source.paths.flatMap(lineageOf));
    const paths = [...(await this.#tree.ignored(this.#spared)), ...(await this.#submodules.ignored())];
    return withoutPlanFiles(this.root, paths, planLineage);
  }

  #stage(base: string): Promise<string> {
    return this.#tree.stage(base, this.#spared, coveredBy(this.#around.source.paths));
  }

  async #changeOf(tree: string, base: string, message: string): Promise<Change> {
    const args = ["commit-tree", "--no-gpg-sign", "-p", base, tree];
    return { base, commit: await git(this.#around.source.repo, args, { input: messageText(message) }) };
  }

  #renewGit(commit: string, staged: "head" | "all"): Promise<void> {
    return this.#tree.renewGit({ commit, branch: this.#around.source.branch }, staged);
  }

  /** The workspace borrows the checkout's objects, which a rebase and a `git gc` there could take away. */
  async #pin(base: string): Promise<void> {
    if (this.#pinned !== base)
      await pin(this.#around.source.repo, `workspaces/${basename(this.#folder)}`, base);
    this.#pinned = base;
  }

  async #showPlan(): Promise<void> {
    const { source } = this.#around;
    for (const { path, text } of source.textsOf(await source.read(), "all")) {
      const file = await makeWayFor(this.root, path);
      if (text !== undefined) await writeFile(file, text);
    }
  }
}

/** Opens up an ignored folder that holds a plan file, so that only the rest of it is listed. */
async function withoutPlanFiles(root: string, paths: string[], planLineage: Set<string>): Promise<string[]> {
  const lists = paths.map(async (path) => {
    if (!planLineage.has(path)) return [path];
    const inside = (await namesIn(join(root, path))).map((name) => `${path}/${name}`);
    return withoutPlanFiles(root, inside, planLineage);
  });
  return (await Promise.all(lists)).flat();
}
