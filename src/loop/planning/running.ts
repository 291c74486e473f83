import { lockHolder } from "../../repo/lock.ts";
import { findStateDir } from "../../repo/state-dir.ts";

/** The run that is at work on the plan at this path, if one is. */
export async function runOfPlan(
  cwd: string,
  path: string,
): Promise<{ stateDir: string; runId: string } | undefined> {
  const stateDir = await findStateDir(cwd);
  if (!stateDir) return undefined;
  const holder = await lockHolder(stateDir);
  return holder?.plan === path ? { stateDir, runId: holder.runId } : undefined;
}
