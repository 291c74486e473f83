import { type Change, diffOf } from "../../repo/change.ts";
import { handWork, looseEdits } from "../../repo/hand-work.ts";
import type { Workspace } from "../../repo/workspace.ts";
import { UserError } from "../../user-error.ts";
import { signatureOf } from "../gates/guards.ts";
import type { Loop } from "../loop.ts";
import type { Turn } from "../scheduler.ts";
import { conflictIn, fingerprintOf } from "./job.ts";
import type { Work } from "./shelf.ts";

/** The work that a turn starts from: its own from an earlier run, else that of the tasks that it carries. */
export async function workToResume(loop: Loop, turn: Turn, workspace: Workspace): Promise<Work> {
  const carries = turn.carried.map(({ key }) => key);
  const fingerprint = fingerprintOf([...turn.carried, turn.task]);
  const own = await loop.shelf.take(turn.task.key);
  const unjudged = { report: undefined, message: undefined, passedBy: [], approved: undefined, fingerprint };

  if (own && carries.every((key) => own.carries.includes(key))) {
    if (own.shownOn) await warnOfLooseEdits(loop, own.shownOn.branch);
    const byHand = own.shownOn && (await handWork(loop.repo, own.shownOn, loop.branch));
    if (byHand) {
      await workspace.checkout(byHand.base, byHand.head);
      const objection = await workspace.submoduleObjection(byHand.base);
      if (objection) throw new UserError(`On the branch ${byHand.branch}: ${objection}`);
      const report = { status: "done", summary: "Finished by hand." } as const;
      const shownOn = { branch: byHand.branch, head: byHand.head };
      return { ...own, ...unjudged, change: await workspace.snapshot(byHand.base), report, shownOn };
    }
    return own.fingerprint === fingerprint ? own : { ...own, ...unjudged };
  }

  const shelved = await Promise.all(carries.map(async (key) => ({ key, work: await loop.shelf.take(key) })));
  const contained = new Set([own, ...shelved.map(({ work }) => work)].flatMap((work) => work?.carries ?? []));
  const parts = [...shelved.map(({ key, work }) => (contained.has(key) ? undefined : work)), own].flatMap(
    (work) => work ?? [],
  );
  const { change, conflicts } = await combine(parts, await loop.tip(), workspace);
  const guidance = parts.flatMap((work) => work.guidance);
  return {
    ...unjudged,
    change,
    carries,
    inherited: own || parts.length === 0 ? undefined : signatureOf(await diffOf(loop.repo, change)),
    guidance,
    feedback: conflictIn(conflicts)?.feedback,
    pinned: own?.pinned,
  };
}

async function warnOfLooseEdits({ run, repo }: Loop, branch: string): Promise<void> {
  const edits = await looseEdits(repo, branch);
  if (!edits) return;
  const message = `A retry takes only commits, so it does not see your uncommitted edits in ${edits.worktree.root}.`;
  run.emit({ type: "run.notice", message });
}

async function combine(
  parts: readonly Work[],
  base: string,
  workspace: Workspace,
): Promise<{ change: Change; conflicts: string[] }> {
  let commit = base;
  const conflicts: string[] = [];
  for (const { change } of parts) {
    const stacked = await workspace.rebase(change, commit);
    commit = stacked.change.commit;
    conflicts.push(...stacked.conflicts);
  }
  if (commit === base) return { change: { base, commit }, conflicts };
  await workspace.checkout(base, commit);
  return { change: await workspace.snapshot(base), conflicts };
}
