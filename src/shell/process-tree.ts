import { type ChildProcessByStdio, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { constants } from "node:os";
import type { Readable, Writable } from "node:stream";
import { platform, signalGroup } from "./platform.ts";

export interface ProcessTree {
  /** Standard output and error, in the order written. */
  output: Readable;
  /** Resolves with the exit code, as a shell gives it, once nothing that the script started is left. */
  ended: Promise<number>;
  stop(): void;
}

export type StartTree = (cwd: string, env: Record<string, string>) => Promise<ProcessTree>;

/** Its input is a lifeline: that closes when it exits, when it is stopped and when we die, even by `kill -9`. */
type Launcher = ChildProcessByStdio<Writable, Readable, null> & { pid: number };

/** How long a stopped script gets to tidy up, such as to remove git's index.lock. */
const graceMs = 500;
/** How long to wait for the output to end: a process that shed both group and mark can hold it open. */
const drainMs = 1000;

/**
 * Reads the script from the lifeline, then leaves a watcher on it. When it closes, the watcher kills the
 * process group, and those who left the group but still carry its mark in their environment.
 */
const watchedScript = `
mark=$1
IFS= read -r -d '' script || exit
${platform.prepareOutput}
exec 3<&0 </dev/null 2>&1
( (
  trap '' HUP INT TERM PIPE
  read -r _ <&3
  for _ in 1 2 3 4 5; do
    marked=$(${platform.listMarked})
    [ -n "$marked" ] || break
    kill -KILL $marked
  done
  kill -KILL 0
) 2>/dev/null & )
export "$mark=1"
exec "$BASH" -c "$script" bash 3<&-
`;

let bash: string | undefined;

export async function bashPath(): Promise<string> {
  return (bash ??= await platform.findBash());
}

/** Starts a bash script with no input. Nothing that it starts outlives it, or us. */
export async function startTree(
  script: string,
  cwd: string,
  env: Record<string, string>,
): Promise<ProcessTree> {
  const mark = `RALPH_COMMAND_${randomBytes(8).toString("hex")}`;
  const launcher = await launch(watchedScript, [mark], cwd, env);
  launcher.stdin.write(`${script}\0`);
  return treeOf(launcher, () => platform.terminate(launcher.pid));
}

/** Starts a program that needs no watcher: it ends when its input closes, and leaves no process when it ends. */
export async function startSelfContained(
  program: string[],
  cwd: string,
  env: Record<string, string>,
): Promise<ProcessTree> {
  const launcher = await launch(`${platform.prepareOutput}\nexec "$@" 2>&1`, program, cwd, env);
  return treeOf(launcher, () => launcher.stdin.destroy());
}

async function launch(
  source: string,
  args: string[],
  cwd: string,
  env: Record<string, string>,
): Promise<Launcher> {
  // Without --norc, bash takes a socket on its input for a remote login and reads ~/.bashrc.
  const child = spawn(await bashPath(), ["--norc", "-c", source, "bash", ...args], {
    cwd,
    env,
    stdio: ["pipe", "pipe", "ignore"],
    detached: platform.detached,
    windowsHide: true,
  });
  await once(child, "spawn");
  // A launcher that dies before it has read its input shows in the exit code.
  child.stdin.on("error", () => {});
  // A process that has spawned has an id.
  return child as Launcher;
}

function treeOf(launcher: Launcher, askToEnd: () => void): ProcessTree {
  const { pid, stdin, stdout } = launcher;
  const timers: NodeJS.Timeout[] = [];
  launcher.once("exit", () => {
    stdin.destroy();
    timers.push(setTimeout(() => stdout.destroy(), drainMs));
  });
  const ended = new Promise<number>((resolve) => {
    launcher.once("close", (code, signal) => {
      timers.forEach(clearTimeout);
      resolve(signal ? 128 + constants.signals[signal] : (code ?? 1));
    });
  });
  const stop = (): void => {
    if (launcher.exitCode !== null || launcher.signalCode !== null) return;
    askToEnd();
    timers.push(
      setTimeout(() => stdin.destroy(), graceMs),
      // A script can suspend its own watcher.
      setTimeout(() => signalGroup(pid, "SIGKILL"), graceMs * 2),
    );
  };
  return { output: stdout, ended, stop };
}
