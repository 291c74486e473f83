import { open, readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { namesIn } from "../../repo/disk.ts";
import { git, gitAnswer, tryGit } from "../../repo/git.ts";
import type { Repo } from "../../repo/repo.ts";
import { platform } from "../../shell/platform.ts";
import { UserError } from "../../user-error.ts";

const TIMEOUT_MS = 15 * 60_000;
const ACCESS_REMEDY =
  "Check the network, and that git needs no password typed: run `gh auth setup-git`, or `ssh-add` for a key.";

/** The git remote that a run's branch goes to. Use it only under the repository's lock, one call at a time. */
export class Remote {
  readonly name: string;
  /** Where pushes go, as the user wrote it. */
  readonly url: string;
  readonly #repo: Repo;
  readonly #signal: AbortSignal;

  /** The user's `remote.pushDefault`, else `origin`, else the only one. */
  static async find(repo: Repo, signal: AbortSignal): Promise<Remote> {
    const setting = (key: string): Promise<string | undefined> => gitAnswer(repo, ["config", "--get", key]);
    const names = (await git(repo, ["remote"])).split("\n").filter(Boolean);
    const name = (await setting("remote.pushDefault")) ?? (names.length === 1 ? names.join() : "origin");
    const url = (await setting(`remote.${name}.pushurl`)) ?? (await setting(`remote.${name}.url`));
    if (url) return new Remote(repo, name, url, signal);
    throw new UserError(
      `There is no remote named ${name} to push to. Add it with \`git remote add ${name} <url>\`, or choose another with \`git config remote.pushDefault <name>\`.`,
    );
  }

  private constructor(repo: Repo, name: string, url: string, signal: AbortSignal) {
    this.#repo = repo;
    this.name = name;
    this.url = url;
    this.#signal = signal;
  }

  /** The newest commit of the remote's branch, if it has one by that name. */
  async fetch(branch: string): Promise<string | undefined> {
    const ref = `refs/heads/${branch}`;
    if ((await gitAnswer(this.#repo, ["check-ref-format", ref])) === undefined) return undefined;
    const copy = `refs/remotes/${this.name}/${branch}`;
    const only = ["--quiet", "--no-tags", "--no-recurse-submodules"];
    const failure = await this.#exchange(["fetch", ...only, "--", this.name, `+${ref}:${copy}`]);
    if (failure === undefined) return git(this.#repo, ["rev-parse", "--verify", copy]);
    if (failure.includes("couldn't find remote ref")) return undefined;
    throw new UserError(`${this.name} cannot be fetched from. ${ACCESS_REMEDY}\n\n${failure}`);
  }

  /** Sends nothing. */
  async requireAccess(commit: string, branch: string): Promise<void> {
    const failure = await this.#exchange(this.#pushOf(commit, branch, "--dry-run"));
    if (failure !== undefined)
      throw new UserError(`${this.name} does not take your pushes. ${ACCESS_REMEDY}\n\n${failure}`);
  }

  /** Moves the remote's branch forward to the commit. Nothing else is pushed, and no hook runs. */
  async push(commit: string, branch: string): Promise<void> {
    // It is a hook that would otherwise send these.
    const lfs = (await this.#hasLfsObjects())
      ? await this.#exchange(["lfs", "push", this.name, commit])
      : undefined;
    const failure = lfs ?? (await this.#exchange(this.#pushOf(commit, branch)));
    if (failure === undefined) return;
    const remedy = /\((fetch first|non-fast-forward)\)/.test(failure)
      ? this.divergence(branch)
      : "Mend what git reports, and start again with --pr.";
    throw new UserError(
      `${branch} could not be pushed. Its commits are safe in this clone. ${remedy}\n\n${failure}`,
    );
  }

  divergence(branch: string): string {
    return `${branch} has other commits on ${this.name} than here. On that branch, run \`git pull --rebase ${this.name} ${branch}\`, and start again with --pr.`;
  }

  #pushOf(commit: string, branch: string, ...flags: string[]): string[] {
    const only = ["--quiet", "--no-follow-tags", "--recurse-submodules=check"];
    return ["push", ...only, ...flags, "--", this.name, `${commit}:refs/heads/${branch}`];
  }

  async #hasLfsObjects(): Promise<boolean> {
    const storage = await gitAnswer(this.#repo, ["config", "--get", "lfs.storage"]);
    return namesIn(resolve(this.#repo.commonDir, storage ?? "lfs", "objects")).length > 0;
  }

  /** Gives what git said if it failed. Detached, it can ask the terminal nothing, and can be ended with its ssh. */
  async #exchange(args: readonly string[]): Promise<string | undefined> {
    this.#signal.throwIfAborted();
    const logPath = join(this.#repo.stateDir, "remote.log");
    const log = await open(logPath, "w", 0o600);
    let pid: number | undefined;
    const end = (): void => {
      if (pid !== undefined) platform.terminate(pid);
    };
    const timer = setTimeout(end, TIMEOUT_MS);
    const onSpawn = (spawned: number): void => {
      pid = spawned;
      if (this.#signal.aborted) end();
    };
    this.#signal.addEventListener("abort", end);
    try {
      const { ok } = await tryGit(this.#repo, args, { detached: { errorsTo: log.fd, onSpawn } });
      this.#signal.throwIfAborted();
      return ok
        ? undefined
        : (await readFile(logPath, "utf8")).trim() || "The remote did not answer in time.";
    } finally {
      clearTimeout(timer);
      this.#signal.removeEventListener("abort", end);
      await log.close();
    }
  }
}
