// Built from the runtime's parts, not on its SandboxManager. That is one for the whole process, so two
// runs would share their hosts; it takes over SIGINT; and its socat outlives a process that is killed.
import { mkdir, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { UserError } from "../../user-error.ts";
import { checkRunnable, runLogged } from "../bash.ts";
import { isWithin } from "../paths.ts";
import { bashPath } from "../process-tree.ts";
import { envFilesIn } from "../project-secrets.ts";
import { quote } from "../quote.ts";
import type { Command, CommandResult, Reach, Sandbox, SandboxOptions } from "../shell.ts";
import { makeTempFolder, removeOrphanedFolders } from "../temp-folder.ts";
import { bubblewrap } from "./bubblewrap.ts";
import { type Caches, cacheSettings, packageCaches } from "./caches.ts";
import { credentialPaths } from "./credentials.ts";
import { Gateway } from "./gateway.ts";
import type { Bounds, Jail } from "./jail.ts";
import { type NpmrcStandIn, writeNpmrc } from "./npmrc.ts";
import { seatbelt } from "./seatbelt.ts";

/** All that bubblewrap prints when it has nothing to mount on. */
const FAILED_MOUNT = /^bwrap: Can't .+: (Read-only file system|No such file or directory)\n?$/;

/** What holds for every command of one sandbox. */
interface Surroundings {
  jail: Jail;
  checkout: string;
  hidden: readonly string[];
  caches: Caches;
  npmrc: NpmrcStandIn | undefined;
}

/** Throws if commands cannot be confined here. */
export async function confinedShell(options: SandboxOptions): Promise<Sandbox> {
  const { allowedHosts, cwd, repository = [], hidden = [] } = options;
  await removeOrphanedFolders(socketFolder());
  const ownFolder = await realpath(await makeTempFolder("sandbox", socketFolder()));
  const gateway = new Gateway(allowedHosts);
  const closing = new AbortController();
  const running = new Set<Promise<CommandResult>>();
  const close = async (): Promise<void> => {
    closing.abort();
    await Promise.allSettled(running);
    await gateway.close();
    await rm(ownFolder, { recursive: true, force: true });
  };
  try {
    const surroundings = {
      jail: await (process.platform === "linux"
        ? bubblewrap(gateway, ownFolder, [cwd, ...repository])
        : seatbelt(gateway)),
      checkout: cwd,
      hidden,
      caches: await packageCaches(),
      npmrc: await writeNpmrc(cwd, ownFolder),
    };
    await tryOut(surroundings, join(ownFolder, "trial"));
    return {
      confined: true,
      run(command) {
        const signal = AbortSignal.any([closing.signal, command.signal ?? closing.signal]);
        const result = run({ ...command, signal }, surroundings);
        running.add(result);
        return result.finally(() => running.delete(result));
      },
      warmUp: async (reach) =>
        surroundings.jail.hold("", await boundsFor(reach, surroundings), async () => {}),
      allowHost: (host) => gateway.allow(host),
      refusedHosts: () => gateway.refused(),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}

/** A path to hide, such as another program's socket, may vanish before it is hidden. The command has then not begun. */
async function run(command: Command, surroundings: Surroundings, tries = 3): Promise<CommandResult> {
  const result = await runOnce(command, surroundings);
  const lostPath = result.exitCode === 1 && FAILED_MOUNT.test(result.output);
  return lostPath && tries > 1 ? run(command, surroundings, tries - 1) : result;
}

async function runOnce(command: Command, surroundings: Surroundings): Promise<CommandResult> {
  checkRunnable(command);
  await mkdir(command.reach.tempDir, { recursive: true });
  const { jail, npmrc, hidden } = surroundings;
  const bounds = await boundsFor(command.reach, surroundings);
  const hidesUserSettings = hidden.some(
    (file) => bounds.unreadable.includes(file) && !file.endsWith("/.git/config"),
  );
  const env = {
    // Git gives up on a settings file that it may not read. A workspace has a harmless copy of them all.
    ...(hidesUserSettings && { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" }),
    ...cacheSettings(command.cwd),
    ...(npmrc && { npm_config_userconfig: npmrc.path, ...npmrc.tokens }),
    ...command.env,
  };
  const script = await scriptFor(command.command, jail.tempDirInside(command.reach.tempDir));
  return jail.hold(script, bounds, (start) => runLogged({ ...command, env }, start));
}

/** The runtime sets these variables itself, so ours are set inside. */
async function scriptFor(command: string, tempDir: string): Promise<string> {
  const temp = quote(tempDir);
  // Only loopback goes direct: a registry on a private network is reached through the gateway too.
  const direct = "localhost,127.0.0.1,::1";
  return [
    `export TMPDIR=${temp} TMP=${temp} TEMP=${temp} NO_PROXY=${direct} no_proxy=${direct}`,
    `export JAVA_TOOL_OPTIONS="$JAVA_TOOL_OPTIONS "${quote(`"-Djava.io.tmpdir=${tempDir}"`)}`,
    `exec ${quote(await bashPath())} -c ${quote(command)} bash`,
  ].join("\n");
}

async function boundsFor(reach: Reach, { checkout, hidden, caches, npmrc }: Surroundings): Promise<Bounds> {
  const worksInCheckout = reach.writable.some((folder) => isWithin(checkout, folder));
  return {
    writable: [...reach.writable, reach.tempDir, ...caches.writable],
    readOnly: [...reach.readOnly, ...caches.readOnly],
    unreadable: [
      ...credentialPaths(),
      ...(worksInCheckout ? [] : [...hidden, ...(await envFilesIn(checkout))]),
    ],
    replaced: npmrc ? [{ realPath: npmrc.original, fakePath: npmrc.path }] : [],
    tempDir: reach.tempDir,
  };
}

/** Whether the kernel and its policies allow a sandbox shows only in running one. */
async function tryOut(surroundings: Surroundings, folder: string): Promise<void> {
  await mkdir(folder);
  const reach = { writable: [folder], readOnly: [], tempDir: folder };
  const trial = {
    command: "echo > written",
    cwd: folder,
    timeoutMs: 20_000,
    logFile: `${folder}.log`,
    reach,
  };
  const { ok, ending, output } = await run(trial, surroundings);
  if (!ok)
    throw new UserError(
      `The sandbox does not start (${output.trim() || ending}). ${surroundings.jail.remedy}`,
    );
}

/** A socket's path must be short, and the runtime puts it into bash source unquoted. */
function socketFolder(): string {
  return /^[\w/.-]{1,64}$/.test(tmpdir()) ? tmpdir() : "/tmp";
}
