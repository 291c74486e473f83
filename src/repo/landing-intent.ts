import { join } from "node:path";
import * as z from "zod";
import { checkoutOf } from "./branch-checkout.ts";
import { readRecord, remove, writeRecord } from "./disk.ts";
import type { Repo } from "./repo.ts";

const intentSchema = z.object({
  branch: z.string(),
  /** The branch's tip, or the empty commit if it has none. */
  tip: z.string(),
  commit: z.string(),
  /** Where the branch is checked out, if anywhere. */
  checkout: z.object({ root: z.string(), gitDir: z.string() }).optional(),
  /** The plan files that commits hold, and what the user's index had for them. */
  planPaths: z.array(z.string()),
  staged: z.array(z.object({ mode: z.string(), id: z.string(), path: z.string() })),
  /** The plan to tick, if it is on disk. */
  plan: z.object({ path: z.string(), name: z.string() }).optional(),
  marks: z.array(
    z.object({
      key: z.string(),
      status: z.enum(["pending", "done", "blocked", "skipped"]),
      reason: z.string().optional(),
      note: z.string().optional(),
    }),
  ),
});

/** All that is needed to finish or undo a landing. It is on disk from before the first change to after the last. */
export type Intent = z.infer<typeof intentSchema>;

/** Whether the branch is no longer checked out where it was, or is now where it was not. */
export async function hasSwitched(
  repo: Repo,
  { branch, checkout }: Pick<Intent, "branch" | "checkout">,
): Promise<boolean> {
  return (await checkoutOf(repo, branch))?.root !== checkout?.root;
}

export function landingFiles({ stateDir }: Repo): { intent: string; mergePid: string; mergeLog: string } {
  const stem = join(stateDir, "landing");
  return { intent: `${stem}.json`, mergePid: `${stem}.pid`, mergeLog: `${stem}.log` };
}

export function readIntent(repo: Repo): Intent | undefined {
  return readRecord(landingFiles(repo).intent, intentSchema);
}

export function writeIntent(repo: Repo, intent: Intent): Promise<void> {
  return writeRecord(landingFiles(repo).intent, intent);
}

export async function dropIntent(repo: Repo): Promise<void> {
  await Promise.all(Object.values(landingFiles(repo)).map(remove));
}
