import { writeFileSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { textOf } from "../shell/files.ts";
import type { Reach, Shell } from "../shell/shell.ts";
import { type Change, codePaths } from "./change.ts";
import {
  emptyFolder,
  exists,
  explainDiskError,
  makeWayFor,
  namesIn,
  pathsAround,
  remove,
  removeDrafts,
  targetOfDraft,
} from "./disk.ts";
import { hasHooks, hookFilesOf, type Hooks, litterAmong, prepareHooks, runHooks } from "./hooks.ts";
import { IgnoredFiles } from "./ignored-files.ts";
import { pin } from "./kept-work.ts";
import { ignoredLeaves, ignoredYetTracked } from "./loose-files.ts";
import { forcedIn, movedAway } from "./out-of-sight.ts";
import type { PlanSource } from "./plan-source.ts";
import { Submodules } from "./submodules.ts";
import { indexEntries, treeOf } from "./trees.ts";
import { alwaysIgnored, patternFor, WorkTree } from "./work-tree.ts";

/** What all the workspaces of a run have in common. */
export interface Shared {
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
  /** The hooks made all of the change: before they ran, the files were those of the base. */
  isByHooks?: true;
}

const unfinished = "Unfinished work";

/** A working copy outside the checkout. Its folder holds the files, and beside them our records of it. */
export class Workspace {
  readonly root: string;
  readonly tempDir: string;
  readonly logDir: string;
  readonly reach: Reach;
  readonly ignored: IgnoredFiles;
  readonly #folder: string;
  readonly #shared: Shared;
  readonly #tree: WorkTree;
  readonly #submodules: Submodules;
  #pinned: string | undefined;
  /** The files were scanned for a commit, and since then nothing has had the use of them. */
  #isJustScanned = false;

  constructor(folder: string, shared: Shared) {
    const { repo } = shared.source;
    // Some tools take a project's name from its folder.
    this.root = join(folder, "work", basename(repo.root) || "project");
    this.tempDir = join(folder, "tmp");
    this.logDir = join(folder, "logs");
    const readOnly = [join(this.root, ".git", "config"), join(this.root, ".git", "hooks")];
    this.reach = { writable: [this.root], readOnly, tempDir: this.tempDir };
    this.#folder = folder;
    this.#shared = shared;
    this.#tree = new WorkTree(repo, this.root, join(folder, "index"));
    this.#submodules = new Submodules(repo, this.#tree);
    this.ignored = new IgnoredFiles(repo, folder, {
      root: this.root,
      spared: () => this.#spared,
      list: (among) => this.#ignoredPaths(among),
      isTaken: async (path) =>
        shared.source.paths.includes(path) || (await indexEntries(this.#tree.site, [path])).length > 0,
    });
  }

  /** Takes up what an earlier run left, however that run ended. */
  async open(): Promise<void> {
    const locks = namesIn(this.#folder).filter((name) => name.endsWith(".lock"));
    await Promise.all(locks.map((name) => remove(join(this.#folder, name))));
    await removeDrafts(this.#folder);
    if (!exists(this.root)) await remove(this.#folder);
    await mkdir(this.root, { recursive: true });
    await this.ignored.load();
  }

  async clearScratch(): Promise<void> {
    await Promise.all([emptyFolder(this.tempDir), emptyFolder(this.logDir)]);
  }

  /**
   * HEAD at `base`, with the files of `work` as uncommitted changes. Ignored files are left to `ignored.sweep`.
   * After a `commit` or a `rebase`, this must come before any command or tool has the files.
   */
  async checkout(base: string, work: string = base): Promise<void> {
    const { paths } = this.#shared.source;
    const isReady = this.#takeScan(work);
    await remove(this.#baseFile);
    const files = async (): Promise<void> => {
      if (!isReady) await this.#tree.reset(work, this.#spared, paths);
      await Promise.all([this.#renewGit(base, "head"), this.#submodules.fill(work), this.#showPlan()]);
    };
    await Promise.all([files().catch(explainDiskError), this.#pin(base)]);
    writeFileSync(this.#baseFile, base);
  }

  /** The files as they are, less any edit to the plan files or inside a submodule. No hook runs. */
  async snapshot(base: string): Promise<Change> {
    return this.#tree.commit(await this.#stage(base), base, unfinished);
  }

  ignoredYetTracked(): Promise<string[]> {
    return ignoredYetTracked(this.#tree.site);
  }

  /** The files that commands have put where git ignores them since `start` was checked out, and that may be meant to land. */
  async outOfSight(start: string): Promise<{ forced: string[]; moved: string[] }> {
    const files = { tree: this.#tree, ignored: this.ignored, spared: this.#spared };
    const [forced, moved] = await Promise.all([
      forcedIn(this.#tree),
      movedAway(this.#shared.source.repo, start, files),
    ]);
    return { forced, moved };
  }

  /** What was done to a submodule, which no commit on `base` can hold. */
  submoduleObjection(base: string): Promise<string | undefined> {
    return this.#submodules.objection(base);
  }

  /** The work on `base` that a killed run left here. A checkout or a write that was cut short is not work. */
  async leftovers(base: string, drafts: string[] = []): Promise<Change | undefined> {
    if (textOf(this.#baseFile) !== base) return undefined;
    const change = await this.#tree.commit(await this.#stage(base, drafts), base, unfinished);
    const paths = await codePaths(this.#shared.source.repo, change, []);
    if (paths.some(targetOfDraft)) return this.leftovers(base, paths.filter(targetOfDraft));
    return paths.length > 0 ? change : undefined;
  }

  /** Like `snapshot`, but the user's commit hooks have their say on the files and the message. */
  async commit(base: string, message: string, signal?: AbortSignal): Promise<Committed> {
    const [rejection, staged, isHooked] = await Promise.all([
      this.#submodules.objection(base),
      this.#stage(base),
      hasHooks(this.#shared.hooks, this.root),
    ]);
    const { tree, ...outcome } =
      rejection || !isHooked
        ? { tree: staged, message, ...(rejection && { rejection }) }
        : await this.#underHooks(base, staged, message, signal);
    const change = await this.#tree.commit(tree, base, outcome.message);
    this.#isJustScanned = true;
    const isByHooks = tree !== staged && staged === (await treeOf(this.#shared.source.repo, base));
    return { ...outcome, change, ...(isByHooks && { isByHooks }) };
  }

  /** Moves the change onto another commit. Conflicted files hold both sides, in markers. */
  async rebase(change: Change, onto: string): Promise<{ change: Change; conflicts: string[] }> {
    const wasExact = this.#takeScan(change.commit);
    await remove(this.#baseFile);
    const { tree, conflicts } = await this.#tree.merge(change, onto, this.#spared, this.#shared.source.paths);
    const staysExact = wasExact && conflicts.length === 0;
    const [rebased] = await Promise.all([
      this.#tree.commit(tree, onto, unfinished),
      // Git wrote all that differs, but the new commit may no longer ignore a file that is lying here.
      staysExact && this.#tree.clean(this.#spared),
    ]);
    this.#isJustScanned = staysExact;
    return { change: rebased, conflicts };
  }

  /** Puts these files as they are in the commit `from`, and removes those that it lacks. */
  async restore(paths: readonly string[], from: string): Promise<void> {
    await remove(this.#baseFile);
    await this.#tree.restore(paths, from);
  }

  async #underHooks(
    base: string,
    staged: string,
    message: string,
    signal: AbortSignal | undefined,
    mayRetry = true,
  ): Promise<Omit<Committed, "change"> & { tree: string }> {
    await this.#renewGit(base, "all");
    const command = await prepareHooks(this.#shared.hooks, this.root);
    if (!command) return { tree: staged, message };
    const outcome = await runHooks(this.#shared.shell, this, { command, message, signal });
    const litter = await litterAmong(this.#tree.site, await this.#tree.untracked(this.#spared));
    const tree = await this.#stage(base, litter);
    // Many hooks fail because they reformatted a file, and pass when run again.
    const isMended = outcome.rejection !== undefined && tree !== staged && !signal?.aborted;
    return isMended && mayRetry ? this.#underHooks(base, tree, message, signal, false) : { ...outcome, tree };
  }

  /** Whether the files are known to be the commit's. That is not known again until the next scan. */
  #takeScan(commit: string): boolean {
    const isExact = this.#isJustScanned && this.#tree.wasExactly(commit, this.#shared.source.paths);
    this.#isJustScanned = false;
    return isExact;
  }

  /** Names the base while the files are whole, and are work on it. */
  get #baseFile(): string {
    return join(this.#folder, "base");
  }

  /** Patterns for the files that count as ignored, whatever `.gitignore` says. */
  get #spared(): string[] {
    const { hooks, trackedModules } = this.#shared;
    const tracked = trackedModules.map((path) => `!${patternFor(path)}`);
    return [
      ...alwaysIgnored,
      ...tracked,
      ...[...this.ignored.private, ...hookFilesOf(hooks)].map(patternFor),
    ];
  }

  /** The plan and the hooks are ours to keep in place, so they are neither sealed nor swept. */
  async #ignoredPaths(among: readonly string[] = []): Promise<string[]> {
    const { source, hooks } = this.#shared;
    const lists = await Promise.all([
      ignoredLeaves(this.#tree.site, this.#spared, among),
      this.#submodules.ignored(),
    ]);
    return pathsAround(this.root, lists.flat(), [...source.paths, ...hookFilesOf(hooks)]);
  }

  #stage(base: string, litter: readonly string[] = []): Promise<string> {
    this.#isJustScanned = false;
    return this.#tree.stage(base, this.#spared, [...this.#shared.source.paths, ...litter]);
  }

  #renewGit(commit: string, staged: "head" | "all"): Promise<void> {
    return this.#tree.renewGit({ commit, branch: this.#shared.source.branch }, staged);
  }

  /** The workspace borrows the checkout's objects, which a rebase and a `git gc` there could take away. */
  async #pin(base: string): Promise<void> {
    if (this.#pinned === base) return;
    await pin(this.#shared.source.repo, `workspaces/${basename(this.#folder)}`, base);
    this.#pinned = base;
  }

  async #showPlan(): Promise<void> {
    const { source } = this.#shared;
    for (const { path, text } of source.textsOf(source.latest, "all")) {
      const file = await makeWayFor(this.root, path);
      if (text !== undefined) writeFileSync(file, text);
    }
  }
}
