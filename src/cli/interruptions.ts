import { EXIT_CODES } from "../loop/run/outcome.ts";

/** One Ctrl+C can arrive twice: from the terminal, and from an npm or npx that passes it on. */
const ECHO_MS = 250;

/** Fires at the first request to stop. A second one ends the process at once, and its children with it. */
export function interruption(): AbortSignal {
  const first = new AbortController();
  let firstAt = Infinity;
  const onSignal = (): void => {
    if (performance.now() - firstAt > ECHO_MS) process.exit(EXIT_CODES.cancelled);
    firstAt = Math.min(firstAt, performance.now());
    first.abort();
  };
  // The listeners of `atomically` would raise the signal again, which on Windows kills the process.
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.removeAllListeners(name).on(name, onSignal);
  return first.signal;
}
