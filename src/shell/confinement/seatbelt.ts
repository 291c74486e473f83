import { getJavaProxyAgentJarPathAsync } from "@anthropic-ai/sandbox-runtime/dist/sandbox/java-proxy-agent.js";
import { wrapCommandWithSandboxMacOS } from "@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js";
import { getDefaultWritePaths } from "@anthropic-ai/sandbox-runtime/dist/sandbox/sandbox-utils.js";
import { bashPath, startTree } from "../process-tree.ts";
import type { Gateway } from "./gateway.ts";
import type { Jail } from "./jail.ts";

/** The jail of macOS. It has no loopback of its own, so a command reaches every port of this machine. */
export async function seatbelt(gateway: Gateway): Promise<Jail> {
  const devices = getDefaultWritePaths().filter((path) => path.startsWith("/dev/"));
  const fixed = {
    needsNetworkRestriction: true,
    httpProxyPort: await gateway.listen({ host: "127.0.0.1", port: 0 }),
    allowLocalBinding: true,
    javaAgentJarPath: (await getJavaProxyAgentJarPathAsync()) ?? undefined,
    binShell: await bashPath(),
  };
  return {
    remedy: "sandbox-exec cannot run inside another sandbox: start from an ordinary terminal or window.",
    tempDirInside: (tempDir) => tempDir,
    hold: (script, { writable, readOnly, unreadable, replaced, tempDir }, run) => {
      const source = wrapCommandWithSandboxMacOS({
        ...fixed,
        command: script,
        readConfig: { denyOnly: unreadable },
        writeConfig: { allowOnly: [...devices, ...writable], denyWithinAllow: readOnly },
        maskedFileBinds: replaced,
        allowUnixSockets: [tempDir],
      });
      return run((cwd, env) => startTree(source, cwd, env));
    },
  };
}
