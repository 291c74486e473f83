import { platform, probe, UNKNOWN_START } from "./platform.ts";

/** Names one process for good: a pid alone is given out again. */
export interface ProcessId {
  pid: number;
  started: string;
}

/** A lock is looked at many times a second. */
const verdicts = new Map<string, { alive: boolean; until: number }>();
let ownStart: Promise<string | undefined> | undefined;

export async function thisProcess(): Promise<ProcessId> {
  ownStart ??= platform.startOf(process.pid);
  return { pid: process.pid, started: (await ownStart) ?? "" };
}

/** A process that has ended but that its parent has not yet collected counts as dead. */
export async function isAlive({ pid, started }: ProcessId): Promise<boolean> {
  if (pid === process.pid) return started === (await thisProcess()).started;
  if (!Number.isInteger(pid) || pid <= 0 || probe(pid) === "ended") return false;
  const key = `${pid} ${started}`;
  const known = verdicts.get(key);
  if (known && performance.now() < known.until) return known.alive;

  const found = await platform.startOf(pid);
  const alive = found !== undefined && (found === started || [found, started].includes(UNKNOWN_START));
  verdicts.set(key, { alive, until: performance.now() + platform.trustStartMs });
  return alive;
}
