import { writeFileSync } from "node:fs";
import { open, readFile } from "node:fs/promises";
import { applyMarks } from "../plan/marks.ts";
import type { Mark } from "../plan/plan.ts";
import { pathWithin } from "../shell/paths.ts";
import { advanceBranch, buildCommit } from "./branch-commit.ts";
import { type Change, diffOf, pathsIn } from "./change.ts";
import { codeId } from "./contents.ts";
import { explainDiskError } from "./disk.ts";
import { BusyLock, gitFailure, type GitResult, tryGit, whileLocked } from "./git.ts";
import { dropIntent, hasSwitched, type Intent, landingFiles, writeIntent } from "./landing-intent.ts";
import { hasLanded, undoLanding } from "./landing-recovery.ts";
import type { PlanSource } from "./plan-source.ts";
import { emptyCommit, headOf, operationUnderWay, type Repo, tipOf } from "./repo.ts";
import { type Entry, indexEntries, setEntries } from "./trees.ts";
import { uncommittedAmong } from "./user-work.ts";

export { recoverLanding } from "./landing-recovery.ts";

export interface Landing {
  /** The commit that the code was checked on top of. */
  onto: string;
  commit: string;
  message: string;
  marks: Mark[];
}

export type LandingResult =
  | { kind: "landed"; commit: string }
  | { kind: "moved" }
  | { kind: "in-the-way"; paths: string[] };

/** Adds one commit to the run's branch, with exactly this code and with the plan files ticked. */
export async function land(source: PlanSource, landing: Landing): Promise<LandingResult> {
  try {
    for (;;) {
      const result = await source.inTurn((checkout) => tryLanding(source, landing, checkout));
      if (result) return result;
    }
  } catch (error) {
    return error instanceof BusyLock ? waitFor(source.repo, error.path) : explainDiskError(error);
  }
}

/** Gives nothing if the user committed or switched branch meanwhile, so that all must be looked at again. */
async function tryLanding(
  source: PlanSource,
  { onto, commit: code, message, marks }: Landing,
  checkout: Repo | undefined,
): Promise<LandingResult | undefined> {
  const { repo, branch } = source;
  const operation = checkout && operationUnderWay(checkout);
  if (operation) return waitFor(repo, operation.path);

  const parent = await headOf(repo, branch);
  const tip = parent ?? (await emptyCommit(repo));
  if (!(await haveSameCode(source, tip, onto))) return { kind: "moved" };

  const files = applyMarks(await source.readIn(checkout), marks);
  const texts = source.textsOf(files, "committed");
  const planPaths = texts.map(({ path }) => path);
  // The code's own folders have been listed already, and it has the plan files of `onto`.
  const planAsIn = tip === onto ? code : tip;
  const [{ commit, planEntries }, inTheWay, staged] = await Promise.all([
    buildCommit(repo, { parent, code, planAsIn, texts, message }),
    checkout ? editsInTheWay(repo, checkout, { base: onto, commit: code }) : [],
    checkout ? indexEntries(checkout, planPaths) : [],
  ]);
  if (inTheWay.length > 0) return { kind: "in-the-way", paths: inTheWay };
  if (await hasSwitched(repo, { branch, checkout })) return undefined;

  const path = source.pathOnDisk(checkout);
  const plan = path === undefined ? undefined : { path, name: source.name };
  const intent = { branch, tip, commit, checkout, planPaths, staged, plan, marks };
  await writeIntent(repo, intent);
  const { ok, stderr } = checkout
    ? await fastForward(checkout, intent, planEntries)
    : await advanceBranch(repo, branch, { parent, commit });
  const isCertain = ok && !(await hasSwitched(repo, intent));
  if (!isCertain && !(await hasLanded(repo, intent))) return backOut(repo, intent, stderr);
  source.landed(files);
  await source.markOnDisk(checkout, marks);
  await dropIntent(repo);
  return { kind: "landed", commit };
}

/** The user's git is in the middle of something, and this file of its own shows that. */
function waitFor(repo: Repo, path: string): LandingResult {
  return { kind: "in-the-way", paths: [pathWithin(repo.root, path) ?? path] };
}

export async function haveSameCode(
  { repo, paths }: PlanSource,
  one: string,
  other: string,
): Promise<boolean> {
  if (one === other) return true;
  const [first, second] = await Promise.all([codeId(repo, one, paths), codeId(repo, other, paths)]);
  return first === second;
}

async function editsInTheWay(repo: Repo, checkout: Repo, change: Change): Promise<string[]> {
  return uncommittedAmong(checkout, pathsIn(await diffOf(repo, change)));
}

/** With the new plan files staged, git leaves those on disk alone, and has no quarrel with their edits. */
async function fastForward(
  checkout: Repo,
  { branch, commit, planPaths }: Intent,
  entries: Entry[],
): Promise<GitResult> {
  await setEntries(checkout, { paths: planPaths, entries, like: commit });
  const { mergePid, mergeLog } = landingFiles(checkout);
  const flags = ["--ff-only", "--quiet", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures"];
  // Options such as --squash are the user's for their own merges. `-c` could not name a branch with `=` in it.
  const env = { GIT_REFLOG_ACTION: "ralph", RALPH_NOTHING: "" };
  const args = [`--config-env=branch.${branch}.mergeOptions=RALPH_NOTHING`, "merge", ...flags, commit];
  // Killed halfway, a merge leaves half-written files. Detached, it finishes even if we do not.
  return whileLocked(async () => {
    const log = await open(mergeLog, "w").catch(explainDiskError);
    const detached = { errorsTo: log.fd, onSpawn: (pid: number) => writeFileSync(mergePid, String(pid)) };
    const result = await tryGit(checkout, args, { env, detached }).finally(() => log.close());
    return result.ok ? result : { ...result, stderr: await readFile(mergeLog, "utf8") };
  });
}

async function backOut(repo: Repo, intent: Intent, stderr: string): Promise<LandingResult | undefined> {
  await undoLanding(repo, intent);
  await dropIntent(repo);
  const paths = stderr.match(/(?<=^\t).+|(?<=(?:file|Entry|Updating) ').+(?=' (?:would|not uptodate))/gm);
  if (paths) return { kind: "in-the-way", paths };
  if ((await hasSwitched(repo, intent)) || (await tipOf(repo, intent.branch)) !== intent.tip)
    return undefined;
  throw gitFailure([intent.checkout ? "merge" : "update-ref"], stderr);
}
