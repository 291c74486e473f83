import { existsSync } from "node:fs";
import { join } from "node:path";
import { getJavaProxyAgentJarPathAsync } from "@anthropic-ai/sandbox-runtime/dist/sandbox/java-proxy-agent.js";
import {
  cleanupBwrapMountPoints,
  linuxGetCwdMandatoryDenyPaths,
  wrapCommandWithSandboxLinux,
} from "@anthropic-ai/sandbox-runtime/dist/sandbox/linux-sandbox-utils.js";
import { UserError } from "../../user-error.ts";
import { findProgram } from "../programs.ts";
import type { Address } from "../hosts.ts";
import { bashPath } from "../process-tree.ts";
import { quote } from "../quote.ts";
import { isWithin } from "./caches.ts";
import type { Gateway } from "./gateway.ts";
import { hostSockets } from "./host-sockets.ts";
import type { Jail } from "./jail.ts";
import { withPlaceholders } from "./placeholders.ts";
import { privateFolders, repositoryFolders } from "./private-folders.ts";

/** Where the runtime relays the gateway to, inside the jail. */
const proxyPort = 3128;

/** The jail of Linux. It has a network of its own, with nothing on it but the gateway. */
export async function bubblewrap(gateway: Gateway, ownFolder: string, checkout: string): Promise<Jail> {
  const socket = join(ownFolder, "gateway");
  const fixed = {
    bwrapPath: installed("bwrap"),
    socatPath: installed("socat"),
    // Tools talk to their own workers through sockets. Those of the machine are masked instead.
    allowAllUnixSockets: true,
    javaAgentJarPath: (await getJavaProxyAgentJarPathAsync()) ?? undefined,
    binShell: await bashPath(),
    needsNetworkRestriction: true,
    httpSocketPath: socket,
    socksSocketPath: socket,
    // The runtime would search its working folder before each command, and `seenFrom` leaves it nothing to find.
    ripgrepConfig: { command: "true" },
  };
  const needed = [ownFolder, ...(await repositoryFolders(checkout))];
  await gateway.listen({ path: socket });

  return {
    remedy:
      "It needs unprivileged user namespaces: on Ubuntu 24.04 and later, give bwrap an AppArmor profile that allows them; in a container, allow them in its security options.",
    tempDirInside: () => "/tmp",
    async hold(script, { writable, readOnly, unreadable, replaced, tempDir }, run) {
      const guarded = [...readOnly, ...linuxGetCwdMandatoryDenyPaths().filter((path) => existsSync(path))];
      const mounted = readOnly.filter((path) => writable.some((folder) => isWithin(path, folder)));
      const { mounts, shows } = privateFolders(tempDir, [...needed, ...writable]);
      const sockets = await hostSockets((path) => shows(path) && path !== socket);
      return withPlaceholders(mounted, async () => {
        const source = await seenFrom(ownFolder, () =>
          wrapCommandWithSandboxLinux({
            ...fixed,
            command: `${relays(gateway.localServices(), fixed.socatPath)}\n${script}`,
            readConfig: { denyOnly: [...unreadable.filter(shows), ...sockets] },
            writeConfig: { allowOnly: writable, denyWithinAllow: guarded },
            maskedFileBinds: replaced,
          }),
        );
        try {
          return await run(`exec ${withMounts(source, mounts)}`);
        } finally {
          cleanupBwrapMountPoints();
        }
      });
    },
  };
}

/** The runtime has no setting for mounts that lie beneath its own, so they are put into its command line. */
function withMounts(source: string, mounts: string[]): string {
  const root = " --ro-bind / / ";
  // When the line is near the system's limit, the runtime moves its mounts to a file and starts with sh.
  if (source.startsWith("/bin/sh ") || !source.includes(root)) {
    throw new UserError("The command is too long for the sandbox. Put it in a script, and run that.");
  }
  return source.replace(root, () => `${root}${mounts.map(quote).join(" ")} `);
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

/**
 * Bash that brings each allowed local service, such as a registry or a database, to its own port on
 * the jail's loopback. It waits until all relays listen, or a quick command would be refused.
 */
function relays(services: Address[], socat: string): string {
  const starts = services.map(({ name, port }) => {
    const target = quote(`PROXY:127.0.0.1:${name}:${port},proxyport=${proxyPort}`);
    return `(${quote(socat)} TCP-LISTEN:${port},fork,reuseaddr ${target} &>/dev/null &)`;
  });
  // A confined command cannot listen on a privileged port.
  const ports = [proxyPort, ...services.flatMap(({ port = 0 }) => (port >= 1024 ? [port] : []))];
  const waits = ports.map(
    (port) =>
      `for _ in {1..400}; do { : </dev/tcp/127.0.0.1/${port}; } 2>/dev/null && break; sleep 0.005; done`,
  );
  return [...starts, ...waits].join("\n");
}

function installed(program: string): string {
  const path = findProgram(program);
  if (path) return path;
  throw new UserError(
    `${program} is not installed. Install bubblewrap and socat, as with \`sudo apt install bubblewrap socat\`.`,
  );
}
