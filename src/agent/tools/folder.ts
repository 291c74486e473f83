import { lstat, realpath } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { isUnderGit, isWithin } from "../../shell/paths.ts";
import { isEnvFile } from "../../shell/secrets.ts";

/** The files that a model's tools may reach. All of these are real, absolute paths. */
export interface Folder {
  root: string;
  /** Where relative paths start: the root, or a package inside it. */
  cwd: string;
  /** What can be read although it lies outside the root, such as commands' whole output. */
  readable?: readonly string[] | undefined;
  /** The user's ignored files that have been copied in by now, and their originals. Left out for the user's own folder. */
  hidden?: (() => readonly string[]) | undefined;
  /** The files that are part of the project although a `.gitignore` covers them. */
  ignoredYetTracked?: (() => Promise<readonly string[]>) | undefined;
  /** Gathers the paths at which the tools make new files. */
  created?: Set<string> | undefined;
}

/** The real path behind a model's path. Throws when that is not the model's to touch. */
export async function locate(folder: Folder, path: string, access: "read" | "write"): Promise<string> {
  const asked = resolve(folder.cwd, path);
  const { real, exists } = await follow(asked);
  const isLent = access === "read" && folder.readable?.some((extra) => isWithin(real, extra));
  if (!isLent && !isWithin(real, folder.root)) throw new Error(`${path} leads outside the workspace.`);
  if (!isLent && isUnderGit(relative(folder.root, real))) throw new Error(`${path} is git's own.`);
  if (exists && [asked, real].some((spelling) => isHidden(folder, spelling)))
    throw new Error(`${path} may hold secrets, so it is closed to you.`);
  if (!exists && access === "read") throw new Error(`${path} does not exist.`);
  if (!exists) folder.created?.add(real);
  return real;
}

/** Like `locate`, but a link stands for itself and not for its target. */
export async function locateEntry(folder: Folder, path: string): Promise<string> {
  const asked = resolve(folder.cwd, path);
  const entry = await lstat(asked).catch(() => undefined);
  if (!entry) throw new Error(`${path} does not exist.`);
  if (entry.isDirectory()) throw new Error(`${path} is a folder. Name its files one by one.`);
  if (!entry.isSymbolicLink()) return locate(folder, path, "write");
  return join(await locate(folder, dirname(asked), "write"), basename(asked));
}

/** Outside a workspace, every `.env` is the user's own. */
export function isHidden({ root, hidden }: Folder, path: string): boolean {
  const isUsersEnvFile = isEnvFile(basename(path)) && (!hidden || !isWithin(path, root));
  return isUsersEnvFile || (hidden?.() ?? []).some((each) => isWithin(path, each));
}

/** A real path as a model should spell it. */
export function spelled(folder: Folder, path: string): string {
  return isWithin(path, folder.root) ? relative(folder.cwd, path).replaceAll(sep, "/") : path;
}

/** Resolves the links in a path whose last parts may not exist yet. */
async function follow(path: string): Promise<{ real: string; exists: boolean }> {
  const real = await realpath(path).catch(() => undefined);
  if (real) return { real, exists: true };
  if (await lstat(path).catch(() => undefined)) throw new Error(`${basename(path)} is a broken link.`);
  if (dirname(path) === path) return { real: path, exists: false };
  return { real: join((await follow(dirname(path))).real, basename(path)), exists: false };
}
