import { entriesAround, treeWith } from "./contents.ts";
import { git, gitAnswer, type GitResult, tryGit } from "./git.ts";
import type { Repo } from "./repo.ts";
import { type Entry, messageText } from "./trees.ts";

/** A plan file's text as it is on disk. With none, there is no such file. */
export interface PlanText {
  path: string;
  text: string | undefined;
}

interface Draft {
  /** None for a branch's first commit. */
  parent: string | undefined;
  /** The commit whose tree it takes, apart from the plan files. */
  code: string;
  texts: PlanText[];
  message: string;
}

/** Time for a person to type a passphrase or touch a key. */
const signingLimitMs = 5 * 60_000;

/** Makes the commit that the user would have made, signed if they sign. No branch moves. */
export async function buildCommit(
  repo: Repo,
  draft: Draft,
): Promise<{ commit: string; planEntries: Entry[] }> {
  const { parent, code, texts, message } = draft;
  const [planEntries, signs] = await Promise.all([
    storePlanFiles(repo, parent ?? code, texts),
    gitAnswer(repo, ["config", "--type=bool", "commit.gpgSign"]),
  ]);
  const tree = await treeWith(
    repo,
    code,
    texts.map(({ path }) => path),
    planEntries,
  );
  const args = ["commit-tree", ...(parent ? ["-p", parent] : []), ...(signs === "true" ? ["-S"] : []), tree];
  const commit = await git(repo, args, { input: messageText(message), limitMs: signingLimitMs });
  return { commit, planEntries };
}

/** Moves a branch that is not checked out. It fails if the branch is no longer at `parent`. */
export function advanceBranch(
  repo: Repo,
  branch: string,
  { parent, commit }: { parent: string | undefined; commit: string },
): Promise<GitResult> {
  return tryGit(repo, ["update-ref", "-m", "ralph", `refs/heads/${branch}`, commit, parent ?? ""]);
}

async function storePlanFiles(repo: Repo, before: string, texts: PlanText[]): Promise<Entry[]> {
  const present = texts.filter(({ text }) => text !== undefined);
  const [old, ...stored] = await Promise.all([
    entriesAround(
      repo,
      before,
      present.map(({ path }) => path),
    ),
    // With the path, line endings and filters are treated as `git add` would treat them.
    ...present.map(async ({ path, text }) => ({
      path,
      id: await git(repo, ["hash-object", "-w", "--stdin", `--path=${path}`], { input: text }),
    })),
  ]);
  const isExecutable = (path: string): boolean =>
    old.some((entry) => entry.path === path && entry.mode === "100755");
  return stored.map(({ path, id }) => ({ path, id, mode: isExecutable(path) ? "100755" : "100644" }));
}
