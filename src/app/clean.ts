import { decisionsPath } from "../loop/run/decisions.ts";
import { pruneJournal, recordedRuns } from "../loop/run/journal.ts";
import { shelfFolder } from "../loop/task/shelf.ts";
import { exists, namesIn, remove } from "../repo/disk.ts";
import { git } from "../repo/git.ts";
import { blockedBranches, ourRefs } from "../repo/kept-work.ts";
import { recoverLanding } from "../repo/landing.ts";
import { acquireLock } from "../repo/lock.ts";
import { findRepo, type Repo } from "../repo/repo.ts";
import { removeWorkspaces } from "../repo/workspaces.ts";

export interface Cleaned {
  /** A phrase for each kind of thing that was there. */
  removed: string[];
  /** Branches with blocked work are the user's to delete. */
  keptBranches: string[];
}

/** Removes what Ralph keeps for a repository, and nothing else. Refused while a run is under way. */
export async function clean(cwd: string, face: string): Promise<Cleaned> {
  const repo = await findRepo(cwd);
  if (!repo) return { removed: [], keptBranches: [] };
  const { stateDir } = repo;
  const lock = await acquireLock(stateDir, { face, plan: "clean", runId: "clean" });
  try {
    // A landing that a kill cut short needs what is about to go.
    await recoverLanding(repo);
    const removed = await inventory(repo);
    await removeWorkspaces(repo);
    await pruneJournal(stateDir, 0);
    await Promise.all([remove(shelfFolder(stateDir)), remove(decisionsPath(stateDir))]);
    return { removed, keptBranches: await refsUnder(repo, `refs/heads/${blockedBranches}`) };
  } finally {
    await lock.release();
  }
}

async function inventory(repo: Repo): Promise<string[]> {
  const { stateDir } = repo;
  const counted = (what: string, { length }: unknown[]): string | false => length > 0 && `${what}: ${length}`;
  return [
    counted("Workspaces", await refsUnder(repo, `${ourRefs}workspaces/`)),
    counted(`Refs under ${ourRefs}`, await refsUnder(repo, ourRefs)),
    counted("Runs in the journal", await recordedRuns(stateDir)),
    counted("Pieces of unfinished work, and hints", namesIn(shelfFolder(stateDir))),
    exists(decisionsPath(stateDir)) && "Remembered answers and approvals",
  ].filter((phrase) => phrase !== false);
}

async function refsUnder(repo: Repo, prefix: string): Promise<string[]> {
  return (await git(repo, ["for-each-ref", "--format=%(refname:lstrip=2)", prefix]))
    .split("\n")
    .filter(Boolean);
}
