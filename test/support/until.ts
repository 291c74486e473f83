import { setTimeout as sleep } from "node:timers/promises";

/** Polls until the probe gives a truthy value, and returns it. */
export async function until<T>(what: string, probe: () => T | Promise<T>, timeoutMs = 30_000) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Gave up waiting until ${what}.`);
    await sleep(20);
  }
}
