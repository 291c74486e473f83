import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { join } from "node:path";
import * as l10n from "@vscode/l10n";
import { textIfAny } from "../shell/files.ts";
import { UserError } from "../user-error.ts";
import { git, gitAnswer, gitFailure, gitList, tryGit } from "./git.ts";
import { commonDirOf, stateDirIn } from "./state-dir.ts";

/** One checkout of a repository. All paths are real paths. */
export interface Repo {
  root: string;
  gitDir: string;
  /** What linked worktrees share: objects, refs and config. */
  commonDir: string;
  stateDir: string;
  /** A run's stop, which ends a git that hangs. */
  signal?: AbortSignal | undefined;
}

/** What git leaves in its directory while it waits for the user, and the command that left it. */
const operations = {
  "rebase-merge": "rebase",
  "rebase-apply/applying": "am",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
};

export async function findRepo(cwd: string): Promise<Repo | undefined> {
  const args = ["rev-parse", "--show-toplevel", "--absolute-git-dir"];
  const { ok, stdout, stderr } = await tryGit({ root: cwd }, args);
  if (!ok && /not a git repository|must be run in a work tree|cannot change to/.test(stderr))
    return undefined;
  const [root, gitDir] = stdout.toString().split("\n");
  if (!ok || !root || !gitDir) throw gitFailure(args, stderr);
  return repoAt(await realpath(root), await realpath(gitDir));
}

export async function repoAt(root: string, gitDir: string): Promise<Repo> {
  const commonDir = await commonDirOf(gitDir);
  return { root, gitDir, commonDir, stateDir: stateDirIn(commonDir) };
}

export async function initRepo(cwd: string): Promise<Repo> {
  await git({ root: cwd }, ["init", "--quiet"]);
  const root = await realpath(cwd);
  return repoAt(root, join(root, ".git"));
}

export async function currentBranch(repo: Repo): Promise<string | undefined> {
  return (await gitAnswer(repo, ["symbolic-ref", "--quiet", "HEAD"]))?.replace(/^refs\/heads\//, "");
}

export function operationUnderWay(repo: Repo): { command: string; path: string } | undefined {
  for (const [name, command] of Object.entries(operations)) {
    const path = join(repo.gitDir, name);
    if (existsSync(path)) return { command, path };
  }
  return undefined;
}

/** The branch that a run would land on. Throws if commits cannot be made there now. */
export async function requireReady(repo: Repo): Promise<string> {
  const operation = operationUnderWay(repo);
  const [branch, ...identities] = await Promise.all([
    currentBranch(repo),
    gitAnswer(repo, ["var", "GIT_AUTHOR_IDENT"]),
    gitAnswer(repo, ["var", "GIT_COMMITTER_IDENT"]),
  ]);
  if (operation) {
    const { command } = operation;
    throw new UserError(
      l10n.t(
        "A git {0} is under way. Finish it with `git {0} --continue`, or give it up with `git {0} --abort`.",
        command,
      ),
    );
  }
  if (branch === undefined) {
    throw new UserError(
      l10n.t("HEAD is detached, so tasks have no branch to land on. Make one: `git switch -c <name>`."),
    );
  }
  if (identities.includes(undefined)) {
    throw new UserError(
      l10n.t(
        'Git does not know who you are, so it cannot commit. Run `git config --global user.name "Your Name"` and `git config --global user.email you@example.com`.',
      ),
    );
  }
  return branch;
}

export async function switchBranch(repo: Repo, name: string): Promise<void> {
  if ((await gitAnswer(repo, ["check-ref-format", "--branch", name])) !== name) {
    throw new UserError(
      `${JSON.stringify(name)} cannot name a branch. Choose a name such as feature/health.`,
    );
  }
  if ((await currentBranch(repo)) === name) return;
  const create = (await headOf(repo, name)) ? ["--no-overwrite-ignore"] : ["--create"];
  await git(repo, ["switch", "--quiet", ...create, name]);
}

/** The branch's newest commit, if it has one. Each task asks often, so a loose ref is read without a spawn. */
export async function headOf(repo: Repo, branch: string): Promise<string | undefined> {
  const ref = `refs/heads/${branch}`;
  const loose = textIfAny(join(repo.commonDir, ref));
  return (
    loose?.match(/^[\da-f]{40,64}(?=\n$)/)?.[0] ?? gitAnswer(repo, ["rev-parse", "--quiet", "--verify", ref])
  );
}

/** What workspaces start from: the branch's newest commit, or an empty one while it has none. */
export async function tipOf(repo: Repo, branch: string): Promise<string> {
  return (await headOf(repo, branch)) ?? emptyCommit(repo);
}

/** What a commit was made on: its first parent, or the empty commit if it has none. */
export async function parentOf(repo: Repo, commit: string): Promise<string> {
  return (await gitAnswer(repo, ["rev-parse", "--verify", "--quiet", `${commit}^`])) ?? emptyCommit(repo);
}

export async function isAncestor(repo: Repo, older: string, newer: string): Promise<boolean> {
  return (await gitAnswer(repo, ["merge-base", "--is-ancestor", older, newer])) !== undefined;
}

/** Always the same commit, and never part of a branch that a run lands on. */
export async function emptyCommit(repo: Repo): Promise<string> {
  const tree = await git(repo, ["mktree"], { input: "" });
  const who = "Ralph <ralph@localhost> 946684800 +0000";
  const input = `tree ${tree}\nauthor ${who}\ncommitter ${who}\n\nEmpty project\n`;
  return git(repo, ["hash-object", "-w", "-t", "commit", "--stdin"], { input });
}

/** The branch's commits that have this trailer, newest first. */
export async function landedCommits(
  repo: Repo,
  branch: string,
  trailer: string,
): Promise<{ commit: string; values: string[] }[]> {
  const head = await headOf(repo, branch);
  if (!head) return [];
  const format = `--format=%H%n%(trailers:key=${trailer},valueonly,unfold)`;
  const filter = ["--fixed-strings", `--grep=${trailer}:`];
  const records = await gitList(repo, ["log", "-z", "--no-show-signature", format, ...filter, head, "--"]);
  return records.flatMap((record) => {
    const [commit, ...values] = record.split("\n").filter(Boolean);
    return commit && values.length > 0 ? [{ commit, values }] : [];
  });
}
