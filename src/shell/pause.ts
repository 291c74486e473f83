import { setTimeout as sleep } from "node:timers/promises";

/** Node fires a longer timer at once. */
export const longestTimerMs = 2 ** 31 - 1;

/** Ends early, without an error, when the signal fires. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await sleep(Math.min(ms, longestTimerMs), undefined, { signal }).catch(() => {});
}
