import { createHash } from "node:crypto";
import { readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ifPresent } from "../shell/files.ts";
import { checkoutOf } from "./branch-checkout.ts";
import type { Change } from "./change.ts";
import { explainDiskError, namesIn } from "./disk.ts";
import { git, gitAnswer } from "./git.ts";
import { headOf, type Repo } from "./repo.ts";
import { scratchDirOf, withScratchFile } from "./state-dir.ts";

export const ourRefs = "refs/ralph/";
export const blockedBranches = "ralph/blocked/";
const transactionSuffix = ".refs";

/** Keeps a commit from `git gc`, out of sight of the branch list. */
export async function pin(repo: Repo, name: string, commit: string): Promise<void> {
  await git(repo, ["update-ref", ourRefs + name, commit]);
}

export async function unpin(repo: Repo, name: string): Promise<void> {
  await updateRefs(repo, [`delete ${ourRefs}${name}`]);
}

/** Puts the work on a branch and names it. A branch that a person has taken up is passed over for the next. */
export async function keepBlockedWork(repo: Repo, taskId: string, { commit }: Change): Promise<string> {
  for (let number = 1; ; number++) {
    const branch = blockedBranch(taskId, number);
    const head = await headOf(repo, branch);
    if (head === commit) return branch;
    if (head && !(await isAsWeLeftIt(repo, branch, head))) continue;
    const move = `update refs/heads/${branch} ${commit} ${head ?? "0".repeat(commit.length)}`;
    await updateRefs(repo, [move, `update ${leftAt(branch)} ${commit}`]);
    return branch;
  }
}

export async function dropBlockedWork(repo: Repo, taskId: string): Promise<void> {
  for (let number = 1; ; number++) {
    const branch = blockedBranch(taskId, number);
    const head = await headOf(repo, branch);
    if (!head) return;
    if (await isAsWeLeftIt(repo, branch, head)) {
      await updateRefs(repo, [`delete refs/heads/${branch} ${head}`, `delete ${leftAt(branch)}`]);
    }
  }
}

/** Lets go of blocked work whose branch the user has deleted. */
export async function unpinDeletedBranches(repo: Repo): Promise<void> {
  const patterns = [leftAt(blockedBranches), `refs/heads/${blockedBranches}`];
  const refs = new Set((await git(repo, ["for-each-ref", "--format=%(refname)", ...patterns])).split("\n"));
  const orphans = [...refs].filter(
    (ref) => ref.startsWith(leftAt("")) && !refs.has(`refs/heads/${ref.slice(leftAt("").length)}`),
  );
  if (orphans.length > 0)
    await updateRefs(
      repo,
      orphans.map((ref) => `delete ${ref}`),
    );
}

export async function unpinAll(repo: Repo): Promise<void> {
  const commands = await git(repo, ["for-each-ref", "--format=delete %(refname)", ourRefs]);
  if (commands) await updateRefs(repo, [commands]);
}

/** The lock files that a kill in one of these functions may have left. */
export async function locksOnOurRefs(repo: Repo): Promise<string[]> {
  const wasDeleting = namesIn(scratchDirOf(repo)).some((name) => name.endsWith(transactionSuffix));
  const locks = wasDeleting ? ["packed-refs.lock", "packed-refs.new"] : [];
  for (const folder of [ourRefs, `refs/heads/${blockedBranches}`]) {
    const names = (await ifPresent(readdir(join(repo.commonDir, folder), { recursive: true }))) ?? [];
    locks.push(...names.filter((name) => name.endsWith(".lock")).map((name) => folder + name));
  }
  return locks.map((lock) => join(repo.commonDir, lock));
}

/** The ref that remembers where we left a branch. */
function leftAt(branch: string): string {
  return `${ourRefs}left/${branch}`;
}

async function isAsWeLeftIt(repo: Repo, branch: string, head: string): Promise<boolean> {
  const left = await gitAnswer(repo, ["rev-parse", "--quiet", "--verify", leftAt(branch)]);
  return left === head && !(await checkoutOf(repo, branch));
}

/** A deletion locks `packed-refs`, which is the user's too. So a file tells that it is we who are at it. */
async function updateRefs(repo: Repo, commands: string[]): Promise<void> {
  await withScratchFile(repo, transactionSuffix, async (file) => {
    await writeFile(file, "").catch(explainDiskError);
    await git(repo, ["update-ref", "--stdin"], { input: `${commands.join("\n")}\n` });
  });
}

/** An id that had to be altered gets a hash, so that two ids never share a branch. */
function blockedBranch(taskId: string, number: number): string {
  const words = taskId.slice(0, 60).match(/[\p{L}\p{N}_]+(?:[-.](?!lock)[\p{L}\p{N}_]+)*/gu) ?? [];
  const hash = createHash("sha256").update(taskId).digest("hex").slice(0, 6);
  const name = words[0] === taskId ? taskId : [...words, hash].join("-");
  return `${blockedBranches}${name}${number > 1 ? `+${number}` : ""}`;
}
