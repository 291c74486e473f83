import { basename, dirname, join } from "node:path";
import type { Change } from "./change.ts";
import { coveredBy, emptyFolder, makeWayFor, realFolder, remove } from "./disk.ts";
import { workspaceSite } from "./drivers.ts";
import { GitCutShort } from "./git-watch.ts";
import { git, gitList, type GitSite, tryGit } from "./git.ts";
import { excluding } from "./loose-files.ts";
import { mergeFully, mergeTrivially } from "./merge.ts";
import { copyIndex, gitTemplateOf, writeModelGit } from "./model-git.ts";
import { nulSeparated } from "./path-lists.ts";
import type { Repo } from "./repo.ts";
import { messageText, treeEntries, updateIndex, withIndexOf } from "./trees.ts";

/**
 * How the files differ from the index. A new folder is one path, ending in `/`. An empty one counts too: a check
 * could depend on it, and no commit would hold it.
 */
interface Edits {
  removed: string[];
  /** New files, and those that were written to, even with the same text. */
  written: string[];
}

/**
 * A folder of files that a model may have done anything to. Git handles it with the checkout's own git
 * directory and an index kept outside the folder, so the user's settings apply and the model's never do.
 */
export class WorkTree {
  readonly root: string;
  readonly site: GitSite & { index: string };
  readonly #repo: Repo;
  /** The commit whose tree the index holds, when that is known. */
  #indexed: string | undefined;
  #keptHead: string | undefined;
  /** Where the files may differ from what was last staged. A removal or a new folder may leave an empty folder. */
  #inDoubt: string[] = [];

  constructor(repo: Repo, root: string, index: string) {
    this.root = root;
    this.site = workspaceSite(repo, root, index);
    this.#repo = repo;
  }

  /**
   * Makes the files those of the commit. Ignored files stay, and so does what the `spared` patterns match.
   * The caller is about to overwrite the `overlaid` paths, so they alone are no reason to do anything.
   */
  async reset(commit: string, spared: readonly string[], overlaid: readonly string[] = []): Promise<void> {
    if (await this.#holds(commit, spared, overlaid)) return;
    this.#indexed = undefined;
    await this.#reset(commit, spared).catch(async (error: unknown) => {
      if (error instanceof GitCutShort) throw error;
      await Promise.all([emptyFolder(this.root), remove(this.site.index), remove(`${this.site.index}.lock`)]);
      await this.#reset(commit, spared);
    });
    this.#indexed = commit;
  }

  /** Whether the files were those of the commit, the `overlaid` paths aside, when they were last staged. */
  wasExactly(commit: string, overlaid: readonly string[]): boolean {
    return this.#indexed === commit && this.#inDoubt.every((path) => overlaid.includes(path));
  }

  async #holds(commit: string, spared: readonly string[], overlaid: readonly string[]): Promise<boolean> {
    if (this.#indexed !== commit) return false;
    const edits = await this.#edits(spared).catch(() => undefined);
    return (
      edits !== undefined && [...edits.removed, ...edits.written].every((path) => overlaid.includes(path))
    );
  }

  async #reset(commit: string, spared: readonly string[]): Promise<void> {
    await realFolder(dirname(this.root), basename(this.root));
    await git(this.site, ["read-tree", "--reset", "-u", commit]);
    await this.clean(spared);
  }

  /** Removes what is neither staged nor ignored. */
  async clean(spared: readonly string[]): Promise<void> {
    let removed;
    // What only a removed `.gitignore` covered is in plain sight afterwards.
    do removed = await git(this.site, ["clean", "-ffd", ...excluding(spared)]);
    while (removed.includes(".gitignore"));
  }

  /** Gives the folder a new `.git` at `head`, with `staged` in its index: that commit, or all that we last staged. */
  async renewGit(
    head: { commit: string; branch: string | undefined },
    staged: "head" | "all",
  ): Promise<void> {
    const gitDir = join(this.root, ".git");
    await writeModelGit(gitDir, await gitTemplateOf(this.#repo), head);
    copyIndex(staged === "all" ? this.site.index : await this.#indexAt(head.commit), join(gitDir, "index"));
  }

  /** A task is checked out on one base many times, so that base's index is kept. */
  async #indexAt(commit: string): Promise<string> {
    const kept = `${this.site.index}-head`;
    if (this.#keptHead === commit) return kept;
    this.#keptHead = undefined;
    if (this.#indexed === commit) copyIndex(this.site.index, kept);
    else await git(this.site, ["read-tree", "--reset", `--index-output=${kept}`, commit]);
    this.#keptHead = commit;
    return kept;
  }

  /** Makes a commit of the tree that was last staged or merged. It is on no branch, and is not signed. */
  async commit(tree: string, base: string, message: string): Promise<Change> {
    const args = ["commit-tree", "--no-gpg-sign", "-p", base, tree];
    this.#indexed = await git(this.#repo, args, { input: messageText(message) });
    return { base, commit: this.#indexed };
  }

  /** The paths whose content differs from the commit's. */
  async editsSince(commit: string, spared: readonly string[]): Promise<string[]> {
    await this.#index(commit);
    await tryGit(this.site, ["update-index", "-q", "--ignore-submodules", "--refresh"]);
    const { removed, written } = await this.#edits(spared);
    return [...(await this.#filesAmong(written, spared)), ...removed];
  }

  /** Stages the files as they are on top of `base`, apart from those `dropped`, and gives the tree. */
  async stage(base: string, spared: readonly string[], dropped: readonly string[]): Promise<string> {
    await this.#index(base);
    const { removed, written } = await this.#edits(spared);
    const files = await this.#filesAmong(written, spared);
    if (await this.#dissolveRepositories(files)) return this.stage(base, spared, dropped);
    const isDropped = coveredBy(dropped);
    const isKept = (path: string): boolean => !isDropped(path);
    this.#indexed = undefined;
    this.#inDoubt = [...removed, ...written.filter((path) => isDropped(path) || isFolder(path))];
    await updateIndex(this.site, ["--force-remove"], removed.filter(isKept));
    await updateIndex(this.site, ["--add", "--remove", "--replace"], files.filter(isKept));
    return this.#writeTree();
  }

  /** Makes the files those of `onto` with the change merged in. The tree holds any conflict markers. */
  async merge(
    change: Change,
    onto: string,
    spared: readonly string[],
    overlaid: readonly string[],
  ): Promise<{ tree: string; conflicts: string[] }> {
    const holdsChange = this.#indexed === change.commit;
    this.#indexed = undefined;
    if (holdsChange && (await mergeTrivially(this.site, change, onto, overlaid)))
      return { tree: await this.#writeTree(), conflicts: [] };
    await this.reset(onto, spared);
    this.#indexed = undefined;
    const conflicts = await mergeFully(this.site, change, onto);
    return {
      tree: await (conflicts.length > 0 ? this.stage(onto, spared, []) : this.#writeTree()),
      conflicts,
    };
  }

  /** Puts these files as they are in the commit, and removes those that it lacks. */
  async restore(paths: readonly string[], commit: string): Promise<void> {
    const input = nulSeparated((await treeEntries(this.site, commit, paths)).map((entry) => entry.path));
    for (const path of paths) await makeWayFor(this.root, path);
    await withIndexOf(this.#repo, commit, ({ index }) =>
      git({ ...this.site, index }, ["checkout-index", "--force", "-z", "--stdin"], { input }),
    );
  }

  /** The files that are neither staged nor ignored. */
  untracked(spared: readonly string[], flags: string[] = []): Promise<string[]> {
    return gitList(this.site, [
      "ls-files",
      "-z",
      "--others",
      "--exclude-standard",
      ...flags,
      ...excluding(spared),
    ]);
  }

  /** Makes the index hold the commit's tree, keeping what it knows of unchanged files. A damaged one is replaced. */
  async #index(commit: string): Promise<void> {
    if (this.#indexed === commit) return;
    const read = (): Promise<string> => git(this.site, ["read-tree", "--reset", commit]);
    await read().catch(() => remove(this.site.index).then(read));
    this.#indexed = commit;
  }

  /** `git add` and `git status` would run git inside a nested repository, under the model's settings. */
  async #edits(spared: readonly string[]): Promise<Edits> {
    const [fields, written] = await Promise.all([
      gitList(this.site, ["diff-files", "-z", "--name-status", "--ignore-submodules=all"]),
      this.untracked(spared, ["--directory"]),
    ]);
    const removed: string[] = [];
    for (const [at, path] of fields.entries()) {
      if (at % 2 === 1) (fields[at - 1] === "D" ? removed : written).push(path);
    }
    return { removed, written };
  }

  /** Opens the new folders among these paths. A nested repository stays one path, ending in `/`. */
  async #filesAmong(paths: readonly string[], spared: readonly string[]): Promise<string[]> {
    const files = paths.filter((path) => !isFolder(path));
    return files.length === paths.length
      ? files
      : [...new Set([...files, ...(await this.untracked(spared))])];
  }

  #writeTree(): Promise<string> {
    return git(this.site, ["write-tree", "--missing-ok"]);
  }

  /** Tools such as `cargo new` make a repository unasked. Without its `.git`, its files are ordinary work. */
  async #dissolveRepositories(paths: readonly string[]): Promise<boolean> {
    const nested = paths.filter(isFolder);
    await Promise.all(nested.map((path) => remove(join(this.root, path, ".git"))));
    return nested.length > 0;
  }
}

function isFolder(path: string): boolean {
  return path.endsWith("/");
}

/** Patterns for what is never part of a change, even in a project that has no `.gitignore` yet. */
export const alwaysIgnored = ["node_modules", ".venv", "__pycache__"];

/** A gitignore pattern that matches this path alone. */
export function patternFor(path: string): string {
  return `/${path.replace(/[\\*?[ ]/g, "\\$&")}`;
}
