import { createHash } from "node:crypto";
import { dirname, join } from "node:path";
import { emptyFolder, exists, isPlainFile, namesIn, realFolder } from "./disk.ts";
import { gitAnswer } from "./git.ts";
import { ignoredLeaves } from "./loose-files.ts";
import { type Repo, repoAt } from "./repo.ts";
import { gitDirOf } from "./state-dir.ts";
import { submoduleMode, treeEntries } from "./trees.ts";
import { alwaysIgnored, WorkTree } from "./work-tree.ts";

interface Submodule {
  /** From the workspace's root. */
  path: string;
  commit: string;
  /** None where the user's checkout does not have that commit of it. Its folder is then empty. */
  tree: WorkTree | undefined;
}

/** The submodules of a workspace, at any depth. They are filled from the checkout's, with no network. */
export class Submodules {
  readonly #repo: Repo;
  readonly #parent: WorkTree;
  readonly #trees = new Map<string, WorkTree>();

  constructor(repo: Repo, parent: WorkTree) {
    this.#repo = repo;
    this.#parent = parent;
  }

  async fill(commit: string): Promise<void> {
    for (const submodule of await this.#at(commit)) {
      const folder = await realFolder(this.#parent.root, submodule.path);
      if (!submodule.tree) await emptyFolder(folder);
      await submodule.tree?.reset(submodule.commit, alwaysIgnored);
      await submodule.tree?.renewGit({ commit: submodule.commit, branch: undefined }, "head");
    }
  }

  /** Why the files cannot be committed, if that is so: a commit can only point at a submodule's commit. */
  async objection(base: string): Promise<string | undefined> {
    const edit = (await this.#addition(base)) ?? (await this.#edit(base));
    return edit && `${edit}, and a task cannot commit that. Undo it. Submodules must be changed by hand.`;
  }

  /** Ignored files inside them, from the workspace's root. */
  async ignored(): Promise<string[]> {
    const paths = [];
    for (const [path, tree] of this.#trees) {
      if (!exists(join(tree.root, ".git"))) continue;
      paths.push(...(await ignoredLeaves(tree.site, alwaysIgnored)).map((inner) => `${path}/${inner}`));
    }
    return paths;
  }

  async #addition(base: string): Promise<string | undefined> {
    const file = join(this.#parent.root, ".gitmodules");
    if (!isPlainFile(file)) return undefined;
    const [now, before] = await Promise.all([
      declaredPaths(this.#repo, `--file=${file}`),
      declaredPaths(this.#repo, `--blob=${base}:.gitmodules`),
    ]);
    const added = now.find((path) => !before.includes(path));
    return added && `The submodule ${added} was added`;
  }

  async #edit(base: string): Promise<string | undefined> {
    for (const { path, commit, tree } of await this.#at(base)) {
      const folder = join(this.#parent.root, path);
      if (!exists(folder)) return `The submodule ${path} was removed`;
      const names = tree ? await tree.editsSince(commit, alwaysIgnored) : namesIn(folder);
      // A submodule that the checkout lacks may have been fetched here.
      if (names.length > 0 && !names.includes(".git"))
        return `${path}/${names[0]} was changed inside a submodule`;
    }
    return undefined;
  }

  async #at(commit: string): Promise<Submodule[]> {
    const hasAny = exists(join(this.#parent.root, ".gitmodules")) || this.#trees.size > 0;
    return hasAny ? this.#within(this.#repo, commit, "") : [];
  }

  async #within(repo: Repo, commit: string, prefix: string): Promise<Submodule[]> {
    const found: Submodule[] = [];
    const declared = await declaredPaths(repo, `--blob=${commit}:.gitmodules`);
    for (const { mode, id, path: inner } of await treeEntries(repo, commit, declared)) {
      if (mode !== submoduleMode) continue;
      const path = prefix + inner;
      const source = await checkoutWith(join(this.#repo.root, path), id);
      found.push({ path, commit: id, tree: source && this.#treeFor(source, path) });
      if (source) found.push(...(await this.#within(source, id, `${path}/`)));
    }
    return found;
  }

  #treeFor(source: Repo, path: string): WorkTree {
    const name = `index-${createHash("sha256").update(path).digest("hex").slice(0, 12)}`;
    const index = join(dirname(this.#parent.site.index), name);
    const tree =
      this.#trees.get(path) ??
      new WorkTree({ ...source, signal: this.#repo.signal }, join(this.#parent.root, path), index);
    this.#trees.set(path, tree);
    return tree;
  }
}

async function declaredPaths(repo: Repo, source: string): Promise<string[]> {
  const args = ["config", "-z", source, "--get-regexp", String.raw`^submodule\..*\.path$`];
  const settings = (await gitAnswer(repo, args))?.split("\0").slice(0, -1) ?? [];
  return settings.map((setting) => setting.slice(setting.indexOf("\n") + 1));
}

async function checkoutWith(root: string, commit: string): Promise<Repo | undefined> {
  const gitDir = await gitDirOf(root);
  const repo = gitDir === undefined ? undefined : await repoAt(root, gitDir);
  return repo && (await gitAnswer(repo, ["cat-file", "-t", commit])) ? repo : undefined;
}
