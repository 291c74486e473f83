// What the benchmark reads from inside the extension host, which all extensions share.
import { getHeapCodeStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

export interface Vitals {
  /** The longest time between two turns of the event loop since the last reading, by the clock. */
  longestBlockMs: number;
  /** The same by the thread's CPU time, which leaves out other load on the machine. */
  longestWorkMs: number;
  /** The most memory that the process has had resident since the last reading. */
  peakBytes: number;
  /** What is left after a collection. */
  heapBytes: number;
  /** The part of that which is bytecode and machine code, and so grows until the JIT has warmed up. */
  codeBytes: number;
}

let worst = { longestBlockMs: 0, longestWorkMs: 0, peakBytes: 0 };
let ticker: NodeJS.Timeout | undefined;

export function vitals(): Vitals {
  const seen = worst;
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  const heapBytes = process.memoryUsage().heapUsed;
  const code = getHeapCodeStatistics();
  watchAnew();
  return { ...seen, heapBytes, codeBytes: code.code_and_metadata_size + code.bytecode_and_metadata_size };
}

function watchAnew() {
  clearInterval(ticker);
  worst = { longestBlockMs: 0, longestWorkMs: 0, peakBytes: 0 };
  let last = clocks();
  ticker = setInterval(() => {
    const now = clocks();
    worst.longestBlockMs = Math.max(worst.longestBlockMs, now.wall - last.wall);
    worst.longestWorkMs = Math.max(worst.longestWorkMs, now.cpu - last.cpu);
    worst.peakBytes = Math.max(worst.peakBytes, process.memoryUsage.rss());
    last = now;
  }, 2);
}

function clocks() {
  // VS Code's Node is newer than the one that our types describe.
  const { user, system } = (process as unknown as { threadCpuUsage(): NodeJS.CpuUsage }).threadCpuUsage();
  return { wall: performance.now(), cpu: (user + system) / 1000 };
}

/**
 * How long an extension's own code took to load and activate, by the host's marks. The figure that VS Code shows
 * also counts the loading of those that were ahead of it.
 */
export function ownActivationMs(id: string) {
  const marks: { name: string; startTime: number }[] = Reflect.get(
    globalThis,
    "MonacoPerformanceMarks",
  ).getMarks();
  const untilNextMark = (step: string) => {
    const at = marks.findIndex(({ name }) => name === `code/extHost/${step}/${id}`);
    return marks[at + 1].startTime - marks[at].startTime;
  };
  return untilNextMark("willLoadExtensionCode") + untilNextMark("willActivateExtension");
}
