import { remove } from "./disk.ts";
import { workspaceSite } from "./drivers.ts";
import { gitList, type GitSite, tryGit } from "./git.ts";
import { ignoredLeaves } from "./loose-files.ts";
import { type Repo } from "./repo.ts";
import { indexEntries, updateIndex } from "./trees.ts";

const linkMode = "120000";

/**
 * Remembers a set of ignored files in a git index of their own. Git checks 30,000 of them several times
 * faster than Node can, and by content where their times have changed. It stores only links.
 */
export class SealedFiles {
  readonly #site: GitSite & { index: string };

  constructor(repo: Repo, root: string, index: string) {
    // LFS would keep a copy of each image in `node_modules`.
    const settings = ["filter.lfs.process=", "filter.lfs.clean=", "filter.lfs.required=false"];
    this.#site = { ...workspaceSite(repo, root, index), settings };
  }

  /** Files that are as they were last time are not read again. */
  async remember(files: string[]): Promise<void> {
    if (files.length === 0) return remove(this.#site.index);
    const wanted = new Set(files);
    const known = await gitList(this.#site, ["ls-files", "-z"]);
    await updateIndex(
      this.#site,
      ["--force-remove"],
      known.filter((path) => !wanted.has(path)),
    );
    await updateIndex(this.#site, ["--add", "--replace", "--info-only"], files);
    await this.#storeLinks();
  }

  /** Git compares a new link with its stored text, and takes it for altered if there is none. */
  async #storeLinks(): Promise<void> {
    const links = (await indexEntries(this.#site, ["."]))
      .filter(({ mode }) => mode === linkMode)
      .map(({ path }) => path);
    await updateIndex(this.#site, ["--force-remove"], links);
    await updateIndex(this.#site, ["--add"], links);
  }

  /** Remembered files that were changed or removed, and ignored paths that are new, at least `among` these. */
  async compare(
    spared: readonly string[],
    among: readonly string[],
  ): Promise<{ altered: string[]; added: string[] }> {
    const [{ stdout }, added] = await Promise.all([
      tryGit(this.#site, ["update-index", "--refresh"]),
      ignoredLeaves(this.#site, spared, among),
    ]);
    return { altered: stdout.toString().split(": needs update\n").slice(0, -1), added };
  }

  /** A damaged index is forgotten, and then every file counts as new. */
  async heal(): Promise<void> {
    if (!(await tryGit(this.#site, ["ls-files", "--unmerged"])).ok) await remove(this.#site.index);
  }
}
