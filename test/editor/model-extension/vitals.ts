// What the benchmark reads from inside the extension host, which all extensions share.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

export interface Vitals {
  /** The longest time between two turns of the event loop since the last reading, by the clock. */
  longestBlockMs: number;
  /** The same by the thread's CPU time, which leaves out other load on the machine. */
  longestWorkMs: number;
  /** What is left after a collection. */
  heapBytes: number;
}

let longest = { longestBlockMs: 0, longestWorkMs: 0 };
let ticker: NodeJS.Timeout | undefined;

export function vitals(): Vitals {
  const seen = longest;
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  watchAnew();
  return { ...seen, heapBytes: process.memoryUsage().heapUsed };
}

function watchAnew() {
  clearInterval(ticker);
  longest = { longestBlockMs: 0, longestWorkMs: 0 };
  let last = clocks();
  ticker = setInterval(() => {
    const now = clocks();
    longest.longestBlockMs = Math.max(longest.longestBlockMs, now.wall - last.wall);
    longest.longestWorkMs = Math.max(longest.longestWorkMs, now.cpu - last.cpu);
    last = now;
  }, 2);
}

function clocks() {
  // VS Code's Node is newer than the one that our types describe.
  const { user, system } = (process as unknown as { threadCpuUsage(): NodeJS.CpuUsage }).threadCpuUsage();
  return { wall: performance.now(), cpu: (user + system) / 1000 };
}
