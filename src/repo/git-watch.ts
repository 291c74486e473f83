import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import prettyMs from "pretty-ms";
import { platform } from "../shell/platform.ts";
import { bashPath } from "../shell/process-tree.ts";
import { UserError } from "../user-error.ts";

/** Git gave no answer, which must not be taken for a no. */
export class GitCutShort extends UserError {}

export interface Bounds {
  limitMs: number;
  signal: AbortSignal | undefined;
}

/** After a stop, git still has work to put away. What needs longer is salvaged by the next start. */
const graceMs = 1000;

/** On TERM git removes its lock files. */
const endMarked = `mark=$1
kill -TERM $(${platform.listMarked})
sleep 0.2
kill -KILL $(${platform.listMarked})`;

/**
 * A variable for git's environment, by which all that it starts can be found. A process group would do too,
 * but would cut a signer off from the terminal where it asks for a passphrase.
 */
export function newMark(): string {
  return `RALPH_GIT_${randomUUID().replaceAll("-", "")}`;
}

/** Waits for git's work, which may in turn wait for a signer, a remote or a filter. Out of bounds, all are ended. */
export async function withinBounds<T>(
  work: Promise<T>,
  { child, mark, command }: { child: ChildProcess; mark: string; command: string | undefined },
  { limitMs, signal }: Bounds,
): Promise<T> {
  const timers: NodeJS.Timeout[] = [];
  let cutAfter = (_ms: number, _why: string): void => {};
  const cut = new Promise<GitCutShort>((resolve) => {
    cutAfter = (ms, why) =>
      timers.push(setTimeout(() => resolve(new GitCutShort(`git ${command} ${why}`)), ms));
  });
  const onStop = (): void => cutAfter(graceMs, "was stopped.");
  cutAfter(
    limitMs,
    `did not end within ${prettyMs(limitMs)}. It may wait for a passphrase, a remote or a filter. See that \`git commit\` and \`git fetch\` work without a prompt, then start again.`,
  );
  if (signal?.aborted) onStop();
  signal?.addEventListener("abort", onStop);
  const first = await Promise.race([work, cut]).finally(() => {
    timers.forEach(clearTimeout);
    signal?.removeEventListener("abort", onStop);
  });
  if (!(first instanceof GitCutShort)) return first;
  const args = ["--norc", "-c", endMarked, "bash", mark];
  await once(spawn(await bashPath(), args, { stdio: "ignore", windowsHide: true }), "close");
  child.kill("SIGKILL");
  throw first;
}
