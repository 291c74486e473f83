import { fstatSync } from "node:fs";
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
  process.on("SIGINT", onSignal).on("SIGTERM", onSignal);
  // Node forgets that `nohup` ignored the hang-up. Output that goes to a file tells of it.
  process.on("SIGHUP", fstatSync(process.stdout.fd).isFile() ? () => {} : onSignal);
  return first.signal;
}
