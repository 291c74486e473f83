import { pause } from "../../shell/pause.ts";
import { secretIn } from "../gates/secrets.ts";
import { HEAD_START_MS } from "../project/spares.ts";
import type { Job } from "./job.ts";
import { summonFirst } from "./review.ts";
import type { Summoned } from "./reviewer.ts";

/**
 * Readies the gates while the Executor works, and gives the first Reviewer with its conversation open. None of it
 * costs a token. Whatever goes wrong here, its gate meets it again.
 */
export async function warmUpGates(job: Job, executing: Promise<unknown>): Promise<Summoned | undefined> {
  const ended = new AbortController();
  void Promise.allSettled([executing]).then(() => ended.abort());
  await pause(HEAD_START_MS, ended.signal);
  const isSetUp = job.work.workspace !== undefined;
  const [reviewer] = await Promise.allSettled([
    summonFirst(job),
    isSetUp && job.loop.commands.warmUp(job.site),
    secretIn("The first scan loads the scanner.", "warm-up.txt"),
  ]);
  return reviewer.status === "fulfilled" ? reviewer.value : undefined;
}
