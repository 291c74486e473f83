import { existsSync, lstatSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { commandEnvironment } from "../environment.ts";
import { isWithin } from "../paths.ts";

/** Where a machine's services listen. */
const serviceFolders = ["/run", "/var/run", "/mnt/wsl", "/mnt/wslg"];

export interface PrivateFolders {
  /** Arguments for bubblewrap, to follow the mount of the root. */
  mounts: string[];
  /** Whether a command still sees this path of the machine. */
  shows: (path: string) => boolean;
}

/**
 * Gives a command its temporary folder as /tmp, and empty folders where services listen. What it needs
 * of the machine's own, such as a checkout or a toolchain under /tmp, shows through, read-only.
 */
export function privateFolders(tempDir: string, needed: readonly string[]): PrivateFolders {
  const emptied = serviceFolders.filter((folder) => existsSync(folder) && lstatSync(folder).isDirectory());
  const replaced = ["/tmp", ...emptied];
  const isReplaced = (path: string): boolean => replaced.some((folder) => isWithin(path, folder));
  const wanted = [...needed, ...namedByEnvironment()]
    .filter((path) => isReplaced(path) && isFileOrFolder(path))
    .map(mountPointFor)
    .filter((path) => !replaced.includes(path));
  const shown = [...new Set(wanted)].sort();
  for (const path of shown.filter((each) => dirname(each) === "/tmp")) clearMountPoint(path, tempDir);
  return {
    mounts: [
      ["--bind", tempDir, "/tmp"],
      ...emptied.map((folder) => ["--tmpfs", folder]),
      ...shown.map((path) => ["--ro-bind-try", path, path]),
    ].flat(),
    shows: (path) => !isReplaced(path) || shown.some((folder) => isWithin(path, folder)),
  };
}

function namedByEnvironment(): string[] {
  const { PATH = "", XDG_RUNTIME_DIR: _, ...others } = commandEnvironment();
  // Programs keep their libraries beside their `bin`.
  const installations = PATH.split(delimiter).flatMap((folder) => [folder, dirname(folder)]);
  const values = Object.values(others).flatMap((value) => value.split(delimiter));
  const ours = [homedir(), process.execPath, fileURLToPath(import.meta.url)];
  return [...ours, ...installations, ...values].filter((path) => path.startsWith("/"));
}

/** In /tmp only a whole entry is mounted, since a command could swap a folder above a mount for a link. */
function mountPointFor(path: string): string {
  return isWithin(path, "/tmp") ? join("/tmp", relative("/tmp", path).split("/")[0] ?? "") : path;
}

/** Bubblewrap would follow a link that an earlier command left in its place. */
function clearMountPoint(path: string, tempDir: string): void {
  const point = join(tempDir, relative("/tmp", path));
  if (lstatSync(point, { throwIfNoEntry: false })?.isSymbolicLink()) rmSync(point);
}

function isFileOrFolder(path: string): boolean {
  return existsSync(path) && !statSync(path).isSocket();
}
