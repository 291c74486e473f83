import { git, gitAnswer, gitFailure, tryGit } from "./git.ts";
import { headOf, type Repo } from "./repo.ts";
import { type Entry, messageText, setEntries, treeEntries, withIndexOf } from "./trees.ts";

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

/** Makes the commit that the user would have made, signed if they sign. No branch moves. */
export async function buildCommit(
  repo: Repo,
  draft: Draft,
): Promise<{ commit: string; planEntries: Entry[] }> {
  const { parent, code, texts, message } = draft;
  const storing = storePlanFiles(repo, parent ?? code, texts);
  const [tree, planEntries, signs] = await Promise.all([
    withIndexOf(repo, code, async (site) => {
      await setEntries(site, { paths: texts.map(({ path }) => path), entries: await storing, like: code });
      return git(site, ["write-tree", "--missing-ok"]);
    }),
    storing,
    gitAnswer(repo, ["config", "--type=bool", "commit.gpgSign"]),
  ]);
  const args = ["commit-tree", ...(parent ? ["-p", parent] : []), ...(signs === "true" ? ["-S"] : []), tree];
  return { commit: await git(repo, args, { input: messageText(message) }), planEntries };
}

/** Moves a branch that is not checked out. Gives false if it is no longer at `parent`. */
export async function advanceBranch(
  repo: Repo,
  branch: string,
  { parent, commit }: { parent: string | undefined; commit: string },
): Promise<boolean> {
  const args = ["update-ref", "-m", "ralph", `refs/heads/${branch}`, commit, parent ?? ""];
  const { ok, stderr } = await tryGit(repo, args);
  if (!ok && (await headOf(repo, branch)) === parent) throw gitFailure(args, stderr);
  return ok;
}

async function storePlanFiles(repo: Repo, before: string, texts: PlanText[]): Promise<Entry[]> {
  const present = texts.filter(({ text }) => text !== undefined);
  const [old, ...stored] = await Promise.all([
    treeEntries(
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
