import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { getJavaProxyAgentJarPathAsync } from "@anthropic-ai/sandbox-runtime/dist/sandbox/java-proxy-agent.js";
import {
  cleanupBwrapMountPoints,
  linuxGetCwdMandatoryDenyPaths,
  wrapCommandWithSandboxLinux,
} from "@anthropic-ai/sandbox-runtime/dist/sandbox/linux-sandbox-utils.js";
import { UserError } from "../../user-error.ts";
import { simpleCommands } from "../syntax.ts";
import type { Bounds } from "./jail.ts";

/**
 * The options that hold bubblewrap to some bounds, as the sandbox runtime works them out. That costs as much as
 * the jail itself, so a workspace's are used again for as long as each path in its bounds leads where it did.
 */
export class BubblewrapOptions {
  readonly #socket: string;
  readonly #bash: string;
  /** By temporary folder, of which each workspace has one. */
  readonly #latest = new Map<string, { layout: string; options: string[] }>();

  /** The gateway's socket lies in a folder of the sandbox's own. */
  constructor(socket: string, bash: string) {
    this.#socket = socket;
    this.#bash = bash;
  }

  /** The options hold until `run` has ended. */
  async use<Result>(asked: Bounds, run: (options: string[]) => Promise<Result>): Promise<Result> {
    const inOurFolder = linuxGetCwdMandatoryDenyPaths().filter((path) => existsSync(path));
    const bounds = { ...asked, readOnly: [...asked.readOnly, ...inOurFolder] };
    const layout = layoutOf(bounds);
    const latest = this.#latest.get(bounds.tempDir);
    if (latest && latest.layout === layout) return run(latest.options);

    const commandLine = await this.#commandLineFor(bounds);
    try {
      const options = optionsIn(commandLine);
      if (layout && layout === layoutOf(bounds)) this.#latest.set(bounds.tempDir, { layout, options });
      return await run(options);
    } finally {
      cleanupBwrapMountPoints();
    }
  }

  async #commandLineFor({ writable, readOnly, unreadable, replaced }: Bounds): Promise<string> {
    const javaAgentJarPath = (await getJavaProxyAgentJarPathAsync()) ?? undefined;
    return seenFrom(dirname(this.#socket), () =>
      wrapCommandWithSandboxLinux({
        command: "",
        binShell: this.#bash,
        readConfig: { denyOnly: unreadable },
        writeConfig: { allowOnly: writable, denyWithinAllow: readOnly },
        maskedFileBinds: replaced,
        needsNetworkRestriction: true,
        httpSocketPath: this.#socket,
        socksSocketPath: this.#socket,
        javaAgentJarPath,
        // Tools talk to their own workers through sockets. Those of the machine are masked instead.
        allowAllUnixSockets: true,
        // The runtime would search its working folder, where `seenFrom` leaves it nothing to find.
        ripgrepConfig: { command: "" },
      }),
    );
  }
}

/** All that the options depend on. Undefined if a path is missing or may be a placeholder, which lasts one command. */
function layoutOf(bounds: Bounds): string | undefined {
  const { writable, readOnly, unreadable, replaced } = bounds;
  try {
    const paths = [...writable, ...readOnly, ...unreadable, ...replaced.map(({ realPath }) => realPath)];
    const found = paths.map((path) => [realpathSync.native(path), statSync(path).isDirectory()]);
    const hasPlaceholder = readOnly
      .map((path) => statSync(path))
      .some((each) => each.isFile() && each.size === 0);
    return hasPlaceholder ? undefined : JSON.stringify([bounds, found]);
  } catch {
    return undefined;
  }
}

function optionsIn(commandLine: string): string[] {
  const [[program, ...words] = []] = simpleCommands(commandLine);
  // When the line is near the system's limit, the runtime moves its mounts to a file and starts with sh.
  if (program !== "bwrap") {
    throw new UserError(
      "The sandbox has too many paths to guard. Close programs that keep many sockets open.",
    );
  }
  return words.slice(0, words.lastIndexOf("--"));
}

/**
 * The runtime guards names such as .bashrc and .vscode in `process.cwd()`, and mounts a device on each
 * that is missing. When a command works in that folder, those break `git add` and formatters. So we
 * guard the ones that exist, and show the runtime another folder. It looks before its first `await`,
 * so no other code sees the change.
 */
function seenFrom<Result>(folder: string, act: () => Result): Result {
  // oxlint-disable-next-line typescript/unbound-method -- It is only put back.
  const { cwd } = process;
  process.cwd = () => folder;
  try {
    return act();
  } finally {
    process.cwd = cwd;
  }
}
