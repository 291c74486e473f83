import { type Holder, lockHolder } from "../../repo/lock.ts";
import { findStateDir } from "../../repo/state-dir.ts";

/** The run that is at work in this repository, if one is. With `planPath`, only a run of that plan. */
export async function runUnderWay(
  cwd: string,
  planPath?: string,
): Promise<(Holder & { stateDir: string }) | undefined> {
  const stateDir = await findStateDir(cwd);
  const holder = stateDir && (await lockHolder(stateDir));
  return holder && holder.plan === (planPath ?? holder.plan) ? { ...holder, stateDir } : undefined;
}
