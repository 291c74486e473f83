import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Briefing } from "../../agent/assignment.ts";
import { isAmong, pathsAt } from "../../repo/contents.ts";
import { pathWithin } from "../../shell/paths.ts";
import type { Job } from "./job.ts";

/**
 * Checks the task's work out and begins Setup, which then runs while the model writes its first reply. Setup may
 * change the files for a while, so the first brief is written before it, and all else waits for its end.
 */
export async function prepare(
  job: Job,
  writeBrief: (room: number) => Promise<string>,
): Promise<Briefing & { setup: Promise<void> }> {
  const { loop, site, work } = job;
  const { base, commit } = work.change;
  const [tracked] = await Promise.all([pathsAt(loop.repo, commit), site.workspace.checkout(base, commit)]);
  job.takeHints();
  const written = namesUntrackedFile(job, tracked) ? [] : [await writeBrief(1)];
  const setup = setUp(job);
  setup.catch((error: unknown) => loop.run.fail(error));
  return {
    brief: (room) => written.pop() ?? setup.then(() => writeBrief(room)),
    beforeTools: () => setup,
    setup,
  };
}

async function setUp(job: Job): Promise<void> {
  const { loop, site, plan, work } = job;
  await loop.setup.afterCheckout(site, plan, work.change.base, work.change.commit);
  // From here on, whatever is done to the files is the task's work.
  await job.save({ workspace: site.root });
}

/** Setup may build or remove a file that no commit holds, as one that is here or in the user's checkout. */
function namesUntrackedFile({ loop, site, tasks }: Job, tracked: readonly string[]): boolean {
  return tasks
    .flatMap(({ files }) => files)
    .filter((file) => [site, loop.checkout].some(({ cwd }) => existsSync(resolve(cwd, file))))
    .flatMap((file) => pathWithin(site.root, resolve(site.cwd, file)) ?? [])
    .some((path) => !isAmong(path, tracked));
}
