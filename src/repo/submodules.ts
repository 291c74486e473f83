import { createHash } from "node:crypto";
import { dirname, join } from "node:path";
import { emptyFolder, exists, namesIn, realFolder } from "./disk.ts";
import { gitAnswer, gitList } from "./git.ts";
import { type Repo, repoAt } from "./repo.ts";
import { gitDirOf } from "./state-dir.ts";
import { submoduleMode, treeEntries } from "./trees.ts";
import { UnlandableWork, WorkTree } from "./work-tree.ts";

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
      await submodule.tree?.reset(submodule.commit, ["node_modules"]);
      await submodule.tree?.renewGit({ commit: submodule.commit, branch: undefined }, "head");
    }
  }

  /** A commit here can only point at a commit of theirs, so an edit inside one would be lost. */
  async refuseEdits(base: string): Promise<void> {
    for (const { path, commit, tree } of await this.#at(base)) {
      if (!(await exists(join(this.#parent.root, path)))) throw refusal(path, "was removed");
      const [first] = tree ? await editsIn(tree, commit) : [];
      if (first) throw refusal(path, `was changed (${path}/${first})`);
      const names = tree ? [] : await namesIn(join(this.#parent.root, path));
      if (names.length > 0 && !names.includes(".git"))
        throw refusal(path, `was changed (${path}/${names[0]})`);
    }
  }

  /** Ignored files inside them, from the workspace's root. */
  async ignored(): Promise<string[]> {
    const paths = [];
    for (const [path, tree] of this.#trees) {
      if (!(await exists(join(tree.root, ".git")))) continue;
      paths.push(...(await tree.ignored(["node_modules"])).map((inner) => `${path}/${inner}`));
    }
    return paths;
  }

  async #at(commit: string): Promise<Submodule[]> {
    const hasAny = (await exists(join(this.#parent.root, ".gitmodules"))) || this.#trees.size > 0;
    return hasAny ? this.#within(this.#repo, commit, "") : [];
  }

  async #within(repo: Repo, commit: string, prefix: string): Promise<Submodule[]> {
    const found: Submodule[] = [];
    for (const { mode, id, path: inner } of await treeEntries(
      repo,
      commit,
      await declaredPaths(repo, commit),
    )) {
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
    const tree = this.#trees.get(path) ?? new WorkTree(source, join(this.#parent.root, path), index);
    this.#trees.set(path, tree);
    return tree;
  }
}

async function declaredPaths(repo: Repo, commit: string): Promise<string[]> {
  const args = [
    "config",
    "-z",
    `--blob=${commit}:.gitmodules`,
    "--get-regexp",
    String.raw`^submodule\..*\.path$`,
  ];
  const settings = (await gitAnswer(repo, args))?.split("\0").slice(0, -1) ?? [];
  return settings.map((setting) => setting.slice(setting.indexOf("\n") + 1));
}

async function checkoutWith(root: string, commit: string): Promise<Repo | undefined> {
  const gitDir = await gitDirOf(root);
  const repo = gitDir === undefined ? undefined : await repoAt(root, gitDir);
  return repo && (await gitAnswer(repo, ["cat-file", "-t", commit])) ? repo : undefined;
}

/** A file that was only touched is no edit. */
async function editsIn(tree: WorkTree, commit: string): Promise<string[]> {
  if ((await tree.changedSince(commit, ["node_modules"])).length === 0) return [];
  await gitList(tree.site, ["update-index", "-q", "--ignore-submodules", "--refresh"]);
  return tree.changedSince(commit, ["node_modules"]);
}

function refusal(path: string, what: string): UnlandableWork {
  return new UnlandableWork(
    `The submodule ${path} ${what}, which a commit to this repository cannot hold. ` +
      "Undo that, and make the change in the submodule's own repository.",
  );
}
