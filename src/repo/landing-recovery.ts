import { lstat, readFile, readlink, rmdir } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { applyMarks } from "../plan/marks.ts";
import { ifPresent, textOf } from "../shell/files.ts";
import { platform } from "../shell/platform.ts";
import { checkoutOf } from "./branch-checkout.ts";
import { codePaths } from "./change.ts";
import { treeWith } from "./contents.ts";
import { exists, lineageOf, namesIn, remove, removeDrafts } from "./disk.ts";
import { git, tryGit } from "./git.ts";
import { locksOnOurRefs } from "./kept-work.ts";
import {
  dropIntent,
  hasSwitched,
  type Intent,
  landingFiles,
  readIntent,
  writeIntent,
} from "./landing-intent.ts";
import { nulSeparated } from "./path-lists.ts";
import { readPlanFiles, writePlanFiles } from "./plan-store.ts";
import { isAncestor, type Repo, tipOf } from "./repo.ts";
import { scratchDirOf } from "./state-dir.ts";
import { indexEntries, setEntries, treeEntries } from "./trees.ts";
import { uncommittedAmong } from "./user-work.ts";

/** A git that is alive lets go of a ref, or of an index that it only refreshes, well within this. */
const lockPatienceMs = 500;
/** A landing takes its locks within this time of writing its intent. */
const landingWindowMs = 60_000;
const pollMs = 20;
/** A write that a kill cuts short ends at a page boundary. */
const pageSize = 4096;

/** Finishes or undoes a landing that a kill cut short, and clears what it left. Call it under the lock. */
export async function recoverLanding(repo: Repo): Promise<void> {
  await clearLocks(await locksOnOurRefs(repo));
  await Promise.all([remove(scratchDirOf(repo)), removeDrafts(repo.stateDir)]);
  const intent = readIntent(repo);
  if (!intent) return;
  await mergeEnded(repo);
  await clearLocks(await locksOfLanding(repo, intent));
  // Written again, the intent dates the locks that are taken from here on.
  await writeIntent(repo, intent);
  if (await hasLanded(repo, intent)) await tickOnDisk(repo, intent);
  else await undoLanding(repo, intent);
  await dropIntent(repo);
}

export function hasLanded(repo: Repo, { commit, branch }: Intent): Promise<boolean> {
  return isAncestor(repo, commit, `refs/heads/${branch}`);
}

/** Takes back what a landing wrote to the user's index and files, and nothing that they wrote themselves. */
export async function undoLanding(repo: Repo, intent: Intent): Promise<void> {
  const { tip, commit, planPaths } = intent;
  const checkout = await checkoutOf(repo, intent.branch);
  if (!checkout || checkout.root !== intent.checkout?.root) return;
  const [now, indexed, ours] = await Promise.all([
    tipOf(repo, intent.branch),
    indexEntries(checkout, planPaths),
    treeEntries(repo, commit, planPaths),
  ]);
  if (!isDeepStrictEqual(indexed, ours)) return;
  if (now === tip) await undoMerge(checkout, intent);
  const entries = now === tip ? intent.staged : await treeEntries(repo, now, planPaths);
  await setEntries(checkout, { paths: planPaths, entries, like: commit });
}

/** It leaves the plan files staged until the end, so that a kill in here is mended the same way. */
async function undoMerge(checkout: Repo, { tip, commit, planPaths }: Intent): Promise<void> {
  const changed = await codePaths(checkout, { base: tip, commit }, planPaths);
  const before = await treeWith(checkout, tip, planPaths, await treeEntries(checkout, commit, planPaths));
  // This fails, changing nothing, only where the user has since staged their own version of a file.
  await tryGit(checkout, ["read-tree", "-m", "-i", commit, before]);
  const isChanged = new Set(changed);
  const tracked = [];
  // Backwards, a folder that took a file's place is emptied before that file is looked at.
  for (const path of (await uncommittedAmong(checkout, changed)).sort().reverse()) {
    if (!isChanged.has(path) || !(await isOurWriting(checkout, commit, path))) continue;
    if ((await indexEntries(checkout, [path])).some((entry) => entry.path === path)) tracked.push(path);
    else await removeWithEmptyFolders(checkout.root, path);
  }
  if (tracked.length === 0) return;
  await git(checkout, ["checkout-index", "--force", "--index", "-z", "--stdin"], {
    input: nulSeparated(tracked),
  });
}

/** Git deletes a file and then writes it anew, so ours is missing, whole or cut short. */
async function isOurWriting(checkout: Repo, commit: string, path: string): Promise<boolean> {
  const file = join(checkout.root, path);
  const stats = await ifPresent(lstat(file));
  if (!stats) return true;

  if (stats.isDirectory()) return namesIn(file).length === 0;
  const written = stats.isSymbolicLink() ? await readlink(file, "buffer") : await readFile(file);
  const { ok, stdout: whole } = await tryGit(checkout, ["cat-file", "--filters", `${commit}:${path}`]);
  return ok && written.equals(written.length % pageSize === 0 ? whole.subarray(0, written.length) : whole);
}

async function removeWithEmptyFolders(root: string, path: string): Promise<void> {
  await remove(join(root, path));
  for (const folder of lineageOf(path).reverse().slice(1))
    await rmdir(join(root, folder)).catch(() => undefined);
}

async function tickOnDisk(repo: Repo, intent: Intent): Promise<void> {
  const { plan, planPaths, marks } = intent;
  if (!plan || !exists(plan.path)) return;
  if (planPaths.length > 0 && (await hasSwitched(repo, intent))) return;
  await writePlanFiles(plan.path, applyMarks(readPlanFiles(plan.path, plan.name), marks));
}

/** The merge is detached, so it may outlive the run. An old pid may be another program's by now. */
async function mergeEnded(repo: Repo): Promise<void> {
  const { mergePid } = landingFiles(repo);
  const pid = Number(textOf(mergePid));
  const deadline = (await modifiedAt(mergePid)) + landingWindowMs;
  while (pid > 0 && Date.now() < deadline && (await platform.startOf(pid))) await sleep(pollMs);
}

/** A lock does not name its owner, so one is taken for ours by when it was made. */
async function locksOfLanding(repo: Repo, { branch, checkout }: Intent): Promise<string[]> {
  const began = await modifiedAt(landingFiles(repo).intent);
  const inCheckout = ["index", "HEAD", "ORIG_HEAD", "AUTO_MERGE"].flatMap((name) =>
    checkout ? [join(checkout.gitDir, name)] : [],
  );
  // `git commit --all` holds the index for as long as its editor is open.
  const lastCommitBegan = checkout ? await modifiedAt(join(checkout.gitDir, "COMMIT_EDITMSG")) : 0;
  const locks = [];
  for (const file of [...inCheckout, join(repo.commonDir, "refs/heads", branch)]) {
    const made = await modifiedAt(`${file}.lock`);
    if (made >= began && made < began + landingWindowMs && made > lastCommitBegan) locks.push(`${file}.lock`);
  }
  return locks;
}

/** Removes the locks that nobody lets go of. */
async function clearLocks(locks: string[]): Promise<void> {
  await Promise.all(
    locks.map(async (lock) => {
      const made = await modifiedAt(lock);
      if (made === 0) return;
      await sleep(Math.min(lockPatienceMs, Math.max(0, made + lockPatienceMs - Date.now())));
      if ((await modifiedAt(lock)) === made) await remove(lock);
    }),
  );
}

async function modifiedAt(path: string): Promise<number> {
  return (await ifPresent(lstat(path)))?.mtimeMs ?? 0;
}
