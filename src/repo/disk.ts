import { chmod, lstat, mkdir, readdir, realpath, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import * as l10n from "@vscode/l10n";
import type * as Atomically from "atomically";
import type * as z from "zod";
import { codeOf, ifPresent, textOf } from "../shell/files.ts";
import { messageOf, UserError } from "../user-error.ts";

export async function exists(path: string): Promise<boolean> {
  return (await ifPresent(lstat(path))) !== undefined;
}

/** Whether it is an ordinary file, with no link on the way that could lead elsewhere. */
export async function isPlainFile(path: string): Promise<boolean> {
  return (await realpath(path).catch(() => undefined)) === path && (await lstat(path)).isFile();
}

export async function namesIn(folder: string): Promise<string[]> {
  return (await ifPresent(readdir(folder))) ?? [];
}

/** A record that is missing or damaged reads as none. */
export async function readRecord<T>(path: string, schema: z.ZodType<T>): Promise<T | undefined> {
  const text = await textOf(path);
  try {
    return schema.parse(JSON.parse(text ?? ""));
  } catch {
    return undefined;
  }
}

export async function writeRecord(path: string, record: unknown): Promise<void> {
  await atomically(({ writeFileSync }) => writeFileSync(path, JSON.stringify(record), { fsync: false }));
}

/** For a file of the user's, which must also survive a power cut. */
export async function writeWhole(path: string, text: string): Promise<void> {
  await atomically(({ writeFile }) => writeFile(path, text, { timeout: 1000 }));
}

/** Replaces a file whole or not at all. The library is loaded late, since `status` only reads. */
function atomically(write: (library: typeof Atomically) => void | Promise<void>): Promise<void> {
  return import("atomically").then(write).catch(explainDiskError);
}

/** For the temporary file that a kill in the middle of a write leaves: the path that it was meant for. */
export function targetOfDraft(path: string): string | undefined {
  return /^(.*)\.tmp-\d{10}[\da-f]{6}$/s.exec(path)?.[1];
}

/** Removes such files from a folder: all, or those for one name. */
export async function removeDrafts(folder: string, only?: string): Promise<void> {
  for (const name of await namesIn(folder)) {
    const target = targetOfDraft(name);
    if (target && target === (only ?? target)) await remove(join(folder, name));
  }
}

export class DiskFull extends UserError {
  constructor(detail: string) {
    super(`${l10n.t("The disk is full. Free some space, and start again.")}\n${detail}`);
  }
}

export function isOutOfSpace(error: unknown): boolean {
  return codeOf(error) === "ENOSPC" || codeOf(error) === "EDQUOT";
}

/** Throws the error again, as a `UserError` if the user can mend it. */
export function explainDiskError(error: unknown): never {
  const code = codeOf(error);
  if (isOutOfSpace(error)) throw new DiskFull(messageOf(error));
  if (code === "EACCES" || code === "EPERM" || code === "EROFS") {
    throw new UserError(`${messageOf(error)}. Mend the permissions of that path, then start again.`);
  }
  throw error;
}

/** Removes a file or a folder, even one that was made read-only. Links are not followed. */
export async function remove(path: string): Promise<void> {
  const attempt = (): Promise<void> => ifPresent(rm(path, { recursive: true, force: true, maxRetries: 2 }));
  await attempt().catch(() => makeWritable(path).then(attempt).catch(explainDiskError));
}

async function makeWritable(path: string): Promise<void> {
  if (!(await ifPresent(lstat(path)))?.isDirectory()) return;
  await ifPresent(chmod(path, 0o700));
  await Promise.all((await namesIn(path)).map((name) => makeWritable(join(path, name))));
}

export async function emptyFolder(path: string): Promise<void> {
  await remove(path);
  await mkdir(path, { recursive: true });
}

/** Makes `path` under `root` a real folder, so that no link left on the way can lead a write elsewhere. */
export async function realFolder(root: string, path: string): Promise<string> {
  let folder = root;
  for (const name of path.split("/").filter((part) => part && part !== ".")) {
    folder = join(folder, name);
    if (!(await ifPresent(lstat(folder)))?.isDirectory()) await emptyFolder(folder);
  }
  return folder;
}

/** Clears `path` under `root` for a new file or folder, and gives its full path. */
export async function makeWayFor(root: string, path: string): Promise<string> {
  await realFolder(root, dirname(path));
  await remove(join(root, path));
  return join(root, path);
}

/** These paths less the `holes`. A folder with a hole in it is replaced by the rest of what it holds. */
export async function pathsAround(root: string, paths: string[], holes: string[]): Promise<string[]> {
  const opened = new Set(holes.flatMap(lineageOf));
  const lists = paths.map(async (path) => {
    if (!opened.has(path)) return [path];
    if (holes.includes(path)) return [];
    if (!(await lstat(join(root, path))).isDirectory()) return [path];
    return pathsAround(
      root,
      (await namesIn(join(root, path))).map((name) => `${path}/${name}`),
      holes,
    );
  });
  return (await Promise.all(lists)).flat();
}

/** `a/b/c` gives `a`, `a/b` and `a/b/c`. */
export function lineageOf(path: string): string[] {
  const parts = path.split("/").filter(Boolean);
  return parts.map((_, index) => parts.slice(0, index + 1).join("/"));
}

/** Tests whether a path is one of these, or lies in one of them. */
export function coveredBy(paths: Iterable<string>): (path: string) => boolean {
  const known = new Set(Array.from(paths, withoutSlash));
  return (path) => lineageOf(path).some((part) => known.has(part));
}

export function withoutSlash(path: string): string {
  return path.replace(/\/$/, "");
}
