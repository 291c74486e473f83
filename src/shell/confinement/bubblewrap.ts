import { existsSync } from "node:fs";
import { access, chmod, constants } from "node:fs/promises";
import { join } from "node:path";
import { getApplySeccompBinaryPathAsync } from "@anthropic-ai/sandbox-runtime/dist/sandbox/generate-seccomp-filter.js";
import { getJavaProxyAgentJarPathAsync } from "@anthropic-ai/sandbox-runtime/dist/sandbox/java-proxy-agent.js";
import {
  cleanupBwrapMountPoints,
  linuxGetCwdMandatoryDenyPaths,
  wrapCommandWithSandboxLinux,
} from "@anthropic-ai/sandbox-runtime/dist/sandbox/linux-sandbox-utils.js";
import which from "which";
import { UserError } from "../../user-error.ts";
import type { Address } from "../hosts.ts";
import { bashPath } from "../process-tree.ts";
import { quote } from "../quote.ts";
import { isWithin } from "./caches.ts";
import type { Gateway } from "./gateway.ts";
import type { Jail } from "./jail.ts";
import { withPlaceholders } from "./placeholders.ts";

/** Where the runtime relays the gateway to, inside the jail. */
const proxyPort = 3128;

/** The jail of Linux. It has a network of its own, with nothing on it but the gateway. */
export async function bubblewrap(gateway: Gateway, ownFolder: string): Promise<Jail> {
  const socket = join(ownFolder, "gateway");
  const fixed = {
    bwrapPath: await installed("bwrap"),
    socatPath: await installed("socat"),
    seccompConfig: { applyPath: await seccompProgram() },
    javaAgentJarPath: (await getJavaProxyAgentJarPathAsync()) ?? undefined,
    binShell: await bashPath(),
    needsNetworkRestriction: true,
    httpSocketPath: socket,
    socksSocketPath: socket,
    // The runtime would search its working folder before each command, and `seenFrom` leaves it nothing to find.
    ripgrepConfig: { command: "true" },
  };
  await gateway.listen({ path: socket });

  return {
    remedy:
      "It needs unprivileged user namespaces: on Ubuntu 24.04 and later, give bwrap an AppArmor profile that allows them; in a container, allow them in its security options.",
    hold(script, { writable, readOnly, unreadable, replaced }, run) {
      const guarded = [...readOnly, ...linuxGetCwdMandatoryDenyPaths().filter((path) => existsSync(path))];
      const mounted = readOnly.filter((path) => writable.some((folder) => isWithin(path, folder)));
      return withPlaceholders(mounted, async () => {
        const source = await seenFrom(ownFolder, () =>
          wrapCommandWithSandboxLinux({
            ...fixed,
            command: `${relays(gateway.localServices(), fixed.socatPath)}\n${script}`,
            readConfig: { denyOnly: unreadable },
            writeConfig: { allowOnly: writable, denyWithinAllow: guarded },
            maskedFileBinds: replaced,
          }),
        );
        return run(`exec ${source}`).finally(() => cleanupBwrapMountPoints());
      });
    },
  };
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

async function installed(program: string): Promise<string> {
  const path = await which(program, { nothrow: true });
  if (path) return path;
  throw new UserError(
    `${program} is not installed. Install bubblewrap and socat, as with \`sudo apt install bubblewrap socat\`.`,
  );
}

/** Without this filter a command could reach Docker or the desktop session through their sockets. */
async function seccompProgram(): Promise<string> {
  const path = await getApplySeccompBinaryPathAsync();
  if (!path) {
    throw new UserError(
      `This installation has no system call filter for ${process.arch}. On x64 or arm64, install Copilot Ralph again.`,
    );
  }
  // A package that was built on Windows has lost the file's mode.
  await access(path, constants.X_OK).catch(() => chmod(path, 0o755));
  return path;
}
