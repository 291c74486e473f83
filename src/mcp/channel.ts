import { rm, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { commandEnvironment } from "../shell/environment.ts";
import { plainText } from "../shell/plain-text.ts";
import { platform, probe } from "../shell/platform.ts";
import { type ProcessTree, startTree } from "../shell/process-tree.ts";
import { makeTempFolder, removeOrphanedFolders } from "../shell/temp-folder.ts";
import type { Launch, ProgramLaunch, ServiceLaunch } from "./launch.ts";

/** How long a server gets to tidy up, such as to close its browser. */
const GRACE_MS = 500;
const MAX_LOG_CHARS = 2000;

/** The way to one server. */
export interface Channel {
  transport: Transport;
  /** The end of what it has written to standard error. */
  log(): string;
  /** Resolves when no process of the server's is left. */
  close(): Promise<void>;
}

export async function openChannel(launch: Launch): Promise<Channel> {
  return "url" in launch ? serviceChannel(launch) : programChannel(launch);
}

function serviceChannel({ url, headers }: ServiceLaunch): Channel {
  const transport = new StreamableHTTPClientTransport(url, { requestInit: { headers } });
  const close = async (): Promise<void> => {
    await withinGrace(transport.terminateSession());
    await transport.close();
  };
  return { transport, log: () => "", close };
}

async function programChannel({ command, args, env, cwd, packages }: ProgramLaunch): Promise<Channel> {
  const scratch = await scratchFolder(packages);
  const { tree, mark } = await startWatchdog();
  const transport = new StdioClientTransport({
    command,
    args,
    cwd: cwd ?? scratch,
    env: { ...commandEnvironment(), ...env, [mark]: "1" },
    stderr: "pipe",
  });
  let log = "";
  transport.stderr?.on("data", (chunk) => (log = (log + String(chunk)).slice(-MAX_LOG_CHARS)));
  const close = async (): Promise<void> => {
    const { pid } = transport;
    await withinGrace(transport.close());
    // On Windows the watchdog sees only what bash has started.
    if (pid && probe(pid) === "ours") platform.terminate(pid);
    tree.stop();
    await tree.ended;
    // A folder that is still in use is swept up after this process has ended.
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  };
  return { transport, log: () => plainText(log).trim(), close };
}

/**
 * Where a server starts. In a workspace, `npx` or `python -m` would load what a model had put there, and in the
 * checkout it would leave its files. The link lets `npx` find the version that the project has installed.
 */
async function scratchFolder(packages: string | undefined): Promise<string> {
  await removeOrphanedFolders();
  const folder = await makeTempFolder("mcp");
  if (packages) await symlink(packages, join(folder, "node_modules"), "junction");
  return folder;
}

/** An idle process tree. Whatever has its mark in its environment ends with it, and so with us, even by `kill -9`. */
async function startWatchdog(): Promise<{ tree: ProcessTree; mark: string }> {
  const script = 'echo "${!RALPH_COMMAND_*}"; while sleep 3600; do :; done';
  const tree = await startTree(script, tmpdir(), { PATH: process.env["PATH"] ?? "" });
  for await (const mark of createInterface(tree.output)) {
    tree.output.resume();
    return { tree, mark };
  }
  throw new Error("bash ended before it could watch over the server.");
}

function withinGrace(work: Promise<void>): Promise<void> {
  return Promise.race([work.catch(() => {}), sleep(GRACE_MS, undefined, { ref: false })]);
}
