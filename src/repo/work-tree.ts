import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { UserError } from "../user-error.ts";
import { emptyFolder, remove, textOf, withoutSlash } from "./disk.ts";
import { git, gitFailure, gitList, nulSeparated, type Site, tryGit } from "./git.ts";
import { copyIndex, type GitTemplate, gitTemplateOf, writeModelGit } from "./model-git.ts";
import { type Repo, untrackedMatching } from "./repo.ts";

/** Work that no commit of this repository can hold. */
export class UnlandableWork extends UserError {}

/**
 * A folder of files that a model may have done anything to. Git handles it with the checkout's own git
 * directory and an index kept outside the folder, so the user's settings apply and the model's never do.
 */
export class WorkTree {
  readonly root: string;
  readonly site: Site & { index: string };
  readonly #repo: Repo;
  #template: GitTemplate | undefined;
  /** The commit whose tree the index holds, when that is known. */
  #indexed: string | undefined;

  constructor(repo: Repo, root: string, index: string) {
    this.root = root;
    this.site = { root, gitDir: repo.gitDir, index };
    this.#repo = repo;
  }

  /** Makes the files those of the commit. Ignored files stay, and so does what the `spared` patterns match. */
  async reset(commit: string, spared: readonly string[]): Promise<void> {
    this.#indexed = undefined;
    await this.#reset(commit, spared).catch(async () => {
      await Promise.all([emptyFolder(this.root), remove(this.site.index), remove(`${this.site.index}.lock`)]);
      await this.#reset(commit, spared);
    });
    this.#indexed = commit;
  }

  async #reset(commit: string, spared: readonly string[]): Promise<void> {
    await mkdir(this.root, { recursive: true });
    await git(this.site, ["read-tree", "--reset", "-u", commit]);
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
    this.#template ??= await gitTemplateOf(this.#repo);
    await writeModelGit(gitDir, this.#template, head);
    if (staged === "all" || this.#indexed === head.commit) await copyIndex(this.site.index, gitDir);
    else
      await git(this.site, ["read-tree", "--reset", `--index-output=${join(gitDir, "index")}`, head.commit]);
  }

  /** The paths that differ from the commit. A nested repository is one path, ending in `/`. */
  async changedSince(commit: string, spared: readonly string[]): Promise<string[]> {
    if (this.#indexed !== commit) await git(this.site, ["read-tree", "--reset", commit]);
    this.#indexed = commit;
    return this.#unstaged(spared);
  }

  /** Stages the files as they are on top of `base`, apart from those `dropped`, and gives the tree. */
  async stage(base: string, spared: readonly string[], dropped: (path: string) => boolean): Promise<string> {
    let paths = await this.changedSince(base, spared);
    while (await this.#dissolveRepositories(paths)) paths = await this.#unstaged(spared);
    return this.#add(paths.filter((path) => !dropped(path)));
  }

  /** Merges the change from `base` to `commit` into the files, which must be those of `onto`. */
  async merge(base: string, commit: string, onto: string): Promise<{ tree: string; conflicts: string[] }> {
    this.#indexed = undefined;
    const args = ["-c", "merge.directoryRenames=false", "merge-recursive", base, "--", onto, commit];
    const env = { [`GITHEAD_${onto}`]: "landed", [`GITHEAD_${commit}`]: "this-task" };
    const { ok, exitCode, stderr } = await tryGit(this.site, args, { env });
    if (!ok && exitCode !== 1) throw gitFailure(args, stderr);
    const unmerged = ok ? [] : await gitList(this.site, ["ls-files", "-z", "--unmerged"]);
    const conflicts = [...new Set(unmerged.map((line) => line.slice(line.indexOf("\t") + 1)))];
    return {
      tree: await this.#add(
        conflicts.length > 0
          ? [...conflicts, ...(await this.#untracked(["node_modules"]))].filter(
              (path) => conflicts.includes(path) || /~(landed|this-task)$/.test(path),
            )
          : [],
      ),
      conflicts,
    };
  }

  /** Ignored files and folders, and what `spared` matches, with no folder that holds another of them. */
  async ignored(spared: readonly string[]): Promise<string[]> {
    const paths = await untrackedMatching(this.site, ["--exclude-standard", ...excluding(spared)]);
    const holdsNext = (path: string, index: number): boolean =>
      path.endsWith("/") && (paths[index + 1]?.startsWith(path) ?? false);
    return paths.filter((path, index) => !holdsNext(path, index)).map(withoutSlash);
  }

  /** `git add` and `git status` would run git inside a nested repository, under the model's settings. */
  async #unstaged(spared: readonly string[]): Promise<string[]> {
    const lists = await Promise.all([
      gitList(this.site, ["diff-files", "-z", "--name-only", "--ignore-submodules=all"]),
      this.#untracked(spared),
    ]);
    return lists.flat();
  }

  #untracked(spared: readonly string[]): Promise<string[]> {
    return gitList(this.site, ["ls-files", "-z", "--others", "--exclude-standard", ...excluding(spared)]);
  }

  async #add(paths: readonly string[]): Promise<string> {
    if (paths.length > 0) {
      this.#indexed = undefined;
      const input = nulSeparated(paths);
      await git(this.site, ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], { input });
    }
    return git(this.site, ["write-tree", "--missing-ok"]);
  }

  /** Tools such as `cargo new` make a repository unasked. Without its `.git`, its files are ordinary work. */
  async #dissolveRepositories(paths: readonly string[]): Promise<boolean> {
    const nested = paths.filter((path) => path.endsWith("/")).map(withoutSlash);
    for (const path of nested) {
      const modules = (await textOf(join(this.root, ".gitmodules"))) ?? "";
      if (modules.split("\n").some((line) => line.trim() === `path = ${path}`)) {
        throw new UnlandableWork(
          `${path} is a new submodule, which a task cannot add. Add it by hand first.`,
        );
      }
      await remove(join(this.root, path, ".git"));
    }
    return nested.length > 0;
  }
}

/** A gitignore pattern that matches this path alone. */
export function patternFor(path: string): string {
  return `/${path.replace(/[\\*?[ ]/g, "\\$&")}`;
}

function excluding(patterns: readonly string[]): string[] {
  return patterns.map((pattern) => `--exclude=${pattern}`);
}
