// One start of the real CLI, and the instant at which it is killed.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, type FSWatcher, symlinkSync, watch } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import type { RunEvent } from "../../src/loop/run/events.ts";
import { folderWith } from "../support/folders.ts";
import { killTree, signal } from "./processes.ts";

export interface Kill {
  /** `launch`, an event's type, or `landing`: the moment when a landing has written down its intent. */
  after: string;
  delayMs: number;
  wholeTree?: boolean;
  /** Another mishap, in place of the kill. */
  instead?: () => void;
}

export interface Launch {
  cli: string;
  root: string;
  flags: string[];
  env: Record<string, string>;
}

/** A start that takes longer than this hangs. */
const patienceMs = 180_000;

/** A copy of the built package, which a build during the soak cannot disturb. */
export function installCli() {
  const source = fileURLToPath(new URL("../..", import.meta.url));
  const folder = folderWith({}, "package-");
  for (const path of ["package.json", "agents", "dist/node", "dist/vendor"])
    cpSync(join(source, path), join(folder, path), { recursive: true });
  symlinkSync(join(source, "node_modules"), join(folder, "node_modules"));
  return join(folder, "dist/node/cli.js");
}

export async function start({ cli, root, flags, env }: Launch, kill: Kill | undefined) {
  const child = spawn(process.execPath, [cli, "start", "--json", ...flags], {
    cwd: root,
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "pipe"],
    timeout: patienceMs,
  });
  const events: RunEvent[] = [];
  let timer: NodeJS.Timeout | undefined;
  let watcher: FSWatcher | undefined;

  const strike = () => {
    if (!child.pid || child.exitCode !== null || child.signalCode !== null) return;
    if (kill?.instead) kill.instead();
    else if (kill?.wholeTree) killTree(child.pid);
    else signal(child.pid, "SIGKILL");
  };
  const reach = (moment: string) => {
    if (moment !== kill?.after) return;
    if (kill.delayMs === 0) strike();
    else timer ??= setTimeout(strike, kill.delayMs);
  };
  createInterface(child.stdout).on("line", (line) => {
    // A kill may cut the last line short.
    if (!line.endsWith("}")) return;
    const event: RunEvent = JSON.parse(line);
    events.push(event);
    reach(event.type);
    if (event.type === "run.started")
      watcher = watch(join(root, ".git/ralph"), (_, name) => name === "landing.json" && reach("landing"));
  });
  reach("launch");

  const [stderr] = await Promise.all([text(child.stderr), once(child, "close")]);
  clearTimeout(timer);
  watcher?.close();
  return { events, stderr, exitCode: child.exitCode, wasKilled: child.signalCode === "SIGKILL" };
}
