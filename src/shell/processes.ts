import { platform } from "./platform.ts";

/** Names one process for good: a pid alone is given out again. */
export interface ProcessId {
  pid: number;
  started: string;
}

let ownStart: Promise<string | undefined> | undefined;

export async function thisProcess(): Promise<ProcessId> {
  ownStart ??= platform.startOf(process.pid);
  return { pid: process.pid, started: (await ownStart) ?? "" };
}

/** A process that has ended but that its parent has not yet collected counts as dead. */
export async function isAlive({ pid, started }: ProcessId): Promise<boolean> {
  if (pid === process.pid) return started === (await thisProcess()).started;
  return Number.isInteger(pid) && pid > 0 && (await platform.startOf(pid)) === started;
}
