import { randomUUID } from "node:crypto";
import { mkdir, rename, rmdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { platform } from "../shell/platform.ts";
import { isAlive, thisProcess } from "../shell/processes.ts";
import { UserError } from "../user-error.ts";
import { explainDiskError, namesIn, readRecord, remove } from "./disk.ts";

export interface Holder {
  face: string;
  plan: string;
  runId: string;
}

export interface Lock {
  release(): Promise<void>;
}

const claimSchema = z.object({
  face: z.string(),
  plan: z.string(),
  runId: z.string(),
  pid: z.number(),
  started: z.string(),
});

const maxTries = 20;

/**
 * The lock is a folder with one claim in it, under a name that is never used again. A folder can be renamed
 * into place only where no claim is, and removing a dead claim by its name cannot remove a newer one.
 */
export async function acquireLock(stateDir: string, holder: Holder): Promise<Lock> {
  const lock = join(stateDir, "lock");
  const name = randomUUID();
  const draft = join(stateDir, `lock-${process.pid}-${name}`);
  try {
    await removeDeadDrafts(stateDir);
    await mkdir(draft, { recursive: true });
    await writeFile(join(draft, name), JSON.stringify({ ...holder, ...(await thisProcess()) }));
    await putInPlace(draft, lock);
  } catch (error) {
    await remove(draft);
    explainDiskError(error);
  }
  return { release: () => withdraw(lock, [name]) };
}

/** The run that holds the lock, if it is alive. */
export async function lockHolder(stateDir: string): Promise<(Holder & { pid: number }) | undefined> {
  const lock = join(stateDir, "lock");
  return liveHolder(lock, namesIn(lock));
}

async function removeDeadDrafts(stateDir: string): Promise<void> {
  for (const name of namesIn(stateDir)) {
    const pid = /^lock-(\d+)-/.exec(name)?.[1];
    if (pid && !(await platform.startOf(Number(pid)))) await remove(join(stateDir, name));
  }
}

async function putInPlace(draft: string, lock: string): Promise<void> {
  for (let tries = 1; ; tries++) {
    const claims = namesIn(lock);
    const first = await liveHolder(lock, claims);
    if (first) {
      throw new UserError(
        `A run of ${first.plan} is already under way in this repository (${first.face}, process ${first.pid}). ` +
          "Wait for it to end, or stop it first: copilot-ralph stop",
      );
    }
    await withdraw(lock, claims);
    try {
      return await rename(draft, lock);
    } catch (error) {
      if (tries === maxTries) throw error;
    }
  }
}

async function liveHolder(lock: string, claims: string[]): Promise<(Holder & { pid: number }) | undefined> {
  for (const name of claims) {
    const claim = readRecord(join(lock, name), claimSchema);
    if (claim && (await isAlive(claim))) {
      return { face: claim.face, plan: claim.plan, runId: claim.runId, pid: claim.pid };
    }
  }
  return undefined;
}

async function withdraw(lock: string, claims: string[]): Promise<void> {
  await Promise.all(claims.map((name) => remove(join(lock, name))));
  // This fails, as it should, when another run has just claimed the lock.
  await rmdir(lock).catch(() => undefined);
}
