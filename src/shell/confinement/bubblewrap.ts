import { join } from "node:path";
import { UserError } from "../../user-error.ts";
import { isWithin } from "../paths.ts";
import { bashPath, startSelfContained } from "../process-tree.ts";
import { findProgram } from "../programs.ts";
import { BubblewrapOptions } from "./bubblewrap-options.ts";
import { firstProcess } from "./first-process.ts";
import type { Gateway } from "./gateway.ts";
import { hostSockets } from "./host-sockets.ts";
import type { Jail } from "./jail.ts";
import { withPlaceholders } from "./placeholders.ts";
import { privateFolders } from "./private-folders.ts";

/** Linux passes no longer argument to a program. */
const longestArgumentBytes = 128 * 1024 - 1;

/** The jail of Linux. It has a network of its own, with nothing on it but the gateway. `shown` stay in sight wherever they lie. */
export async function bubblewrap(
  gateway: Gateway,
  ownFolder: string,
  shown: readonly string[],
): Promise<Jail> {
  const [bwrap, socat, bash] = [installed("bwrap"), installed("socat"), await bashPath()];
  const socket = join(ownFolder, "gateway");
  const options = new BubblewrapOptions(socket, bash);
  const needed = [ownFolder, ...shown];
  await gateway.listen({ path: socket });

  return {
    remedy:
      "It needs unprivileged user namespaces: on Ubuntu 24.04 and later, give bwrap an AppArmor profile that allows them; in a container, allow them in its security options.",
    tempDirInside: () => "/tmp",
    async hold(script, bounds, run) {
      const source = firstProcess(script, { socat, socket, services: gateway.localServices() });
      if (Buffer.byteLength(source) > longestArgumentBytes) {
        throw new UserError("The command is too long for the sandbox. Put it in a script, and run that.");
      }
      const { writable, readOnly, tempDir } = bounds;
      const mounted = readOnly.filter((path) => writable.some((folder) => isWithin(path, folder)));
      const { mounts, shows } = privateFolders(tempDir, [...needed, ...writable]);
      const sockets = await hostSockets((path) => shows(path) && path !== socket);
      const unreadable = [...bounds.unreadable.filter(shows), ...sockets];
      return withPlaceholders(mounted, () =>
        options.use({ ...bounds, unreadable }, (confining) => {
          const program = [
            bwrap,
            ...withMounts(confining, mounts),
            "--as-pid-1",
            bash,
            "--norc",
            "-c",
            source,
          ];
          return run((cwd, env) => startSelfContained(program, cwd, env));
        }),
      );
    },
  };
}

/** The runtime has no setting for mounts that lie beneath its own, so they are put in after that of the root. */
function withMounts(options: string[], mounts: string[]): string[] {
  const root = options.findIndex((word, at) => word === "--ro-bind" && options[at + 1] === "/");
  return options.toSpliced(root + 3, 0, ...mounts);
}

function installed(program: string): string {
  const path = findProgram(program);
  if (path) return path;
  throw new UserError(
    `${program} is not installed. Install bubblewrap and socat, as with \`sudo apt install bubblewrap socat\`.`,
  );
}
