import { hash } from "node:crypto";
import { entriesAround, treeWith } from "./contents.ts";
import { git, gitAnswer, type GitResult, tryGit } from "./git.ts";
import { oncePerRun } from "./remembering.ts";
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
  /** A commit whose plan files are those of the parent. */
  planAsIn: string;
  texts: PlanText[];
  message: string;
}

/** Time for a person to type a passphrase or touch a key. */
const signingLimitMs = 5 * 60_000;

const signingOf = oncePerRun((repo) => gitAnswer(repo, ["config", "--type=bool", "commit.gpgSign"]));

/** Makes the commit that the user would have made, signed if they sign. No branch moves. */
export async function buildCommit(
  repo: Repo,
  draft: Draft,
): Promise<{ commit: string; planEntries: Entry[] }> {
  const { parent, code, planAsIn, texts, message } = draft;
  const [planEntries, signs] = await Promise.all([storePlanFiles(repo, planAsIn, texts), signingOf(repo)]);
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
  const present = texts.flatMap(({ path, text }) => (text === undefined ? [] : [{ path, text }]));
  const entries = await entriesAround(
    repo,
    before,
    present.map(({ path }) => path),
  );
  return Promise.all(
    present.map(async ({ path, text }) => {
      const old = entries.find((entry) => entry.path === path);
      const id = old && isBlobOf(text, old.id) ? old.id : await storeBlob(repo, path, text);
      return { path, id, mode: old?.mode === "100755" ? old.mode : "100644" };
    }),
  );
}

/** With the path, line endings and filters are treated as `git add` would treat them. */
function storeBlob(repo: Repo, path: string, text: string): Promise<string> {
  return git(repo, ["hash-object", "-w", "--stdin", `--path=${path}`], { input: text });
}

function isBlobOf(text: string, id: string): boolean {
  return id === hash(id.length === 40 ? "sha1" : "sha256", `blob ${Buffer.byteLength(text)}\0${text}`);
}
