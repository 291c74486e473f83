import { isClosed } from "../../loop/live-plan.ts";
import type { Plan } from "../../plan/plan.ts";
import { requireSound } from "../../plan/problems.ts";
import { exists } from "../../repo/disk.ts";
import { git } from "../../repo/git.ts";
import { currentBranch, headOf, isAncestor, type Repo, switchBranch } from "../../repo/repo.ts";
import { UserError } from "../../user-error.ts";
import { type PlanLocation, readPlan } from "../find-plans.ts";
import type { Remote } from "./remote.ts";
import type { Repository } from "./repository.ts";

const MAX_SLUG_CHARS = 60;

/** Where a run's work goes. */
export interface Destination {
  repo: Repo;
  remote: Remote;
  repository: Repository;
}

/** The branch that was named, else the current one unless it is the default, else one named after the plan. */
export async function chooseBranch(
  { repo, repository: { defaultBranch } }: Destination,
  location: PlanLocation,
  named: string | undefined,
): Promise<string> {
  if (named === defaultBranch) {
    throw new UserError(
      `${named} is the default branch, which --pr never pushes to. Name another, or leave --branch out.`,
    );
  }
  const branch = named ?? (await currentBranch(repo));
  if (branch !== undefined && branch !== defaultBranch) return branch;
  return branchFor(requireSound(readPlan(location)));
}

/** The same in every clone, which is how one finds another's work. */
export function branchFor({ title, name }: Pick<Plan, "title" | "name">): string {
  const slug = slugOf(title) || slugOf(name);
  // Blocked work is kept below ralph/blocked/, so no branch can have that very name.
  return `ralph/${slug === "blocked" ? "blocked-plan" : slug}`;
}

/** Switches to the branch, at the remote's commit if that is further on. */
export async function enterBranch(to: Destination, location: PlanLocation, branch: string): Promise<void> {
  const { repo, remote } = to;
  const [ours, theirs] = [await headOf(repo, branch), await remote.fetch(branch)];
  await requireUnmerged(to, location, branch, theirs);
  const isBehind = ours && theirs && !(await isAncestor(repo, theirs, ours));
  if (isBehind && !(await isAncestor(repo, ours, theirs))) throw new UserError(remote.divergence(branch));
  await remote.requireAccess(theirs ?? "HEAD", branch);

  if (theirs && !ours) await git(repo, ["branch", "--", branch, theirs]);
  await switchBranch(repo, branch);
  if (isBehind)
    await git(repo, ["merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", theirs]);
}

/** A merged branch holds an older plan, which would stand in for this one and pass for done. */
async function requireUnmerged(
  { remote, repository }: Destination,
  location: PlanLocation,
  branch: string,
  theirs: string | undefined,
): Promise<void> {
  const pulls = await repository.pullRequestsOf(branch);
  const merged = pulls.find(({ state, headRefOid }) => state === "MERGED" && headRefOid === theirs);
  if (!merged || !exists(location.path) || readPlan(location).tasks.every(isClosed)) return;
  throw new UserError(
    `${branch} has been merged in ${merged.url}, and ${location.name} has open tasks. Pull the merge, then delete that branch here and on ${remote.name}, or name another with --branch.`,
  );
}

/** Whether the commit has anything to propose. Where the default branch is unknown here, GitHub will say. */
export async function isAhead({ repo, remote, repository }: Destination, commit: string): Promise<boolean> {
  return !(await isAncestor(repo, commit, `refs/remotes/${remote.name}/${repository.defaultBranch}`));
}

function slugOf(text: string): string {
  const words =
    text
      .normalize()
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return Array.from(words.join("-")).slice(0, MAX_SLUG_CHARS).join("").replace(/-$/, "");
}
