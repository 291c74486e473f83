import { lstatSync, mkdirSync, readdirSync, realpathSync, type Stats, unlinkSync } from "node:fs";
import { chmod, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import * as l10n from "@vscode/l10n";
import type * as Atomically from "atomically";
import type * as z from "zod";
import { codeOf, ifPresent, ifPresentSync, textOf } from "../shell/files.ts";
import { messageOf, UserError } from "../user-error.ts";

/** What is at the path, if anything. A link is not followed. */
function statsOf(path: string): Stats | undefined {
  return ifPresentSync(() => lstatSync(path, { throwIfNoEntry: false }));
}

export function exists(path: string): boolean {
  return statsOf(path) !== undefined;
}

/** Whether it is an ordinary file, with no link on the way that could lead elsewhere. */
export function isPlainFile(path: string): boolean {
  try {
    return statsOf(path)?.isFile() === true && realpathSync.native(path) === path;
  } catch {
    return false;
  }
}

export function namesIn(folder: string): string[] {
  return ifPresentSync(() => readdirSync(folder)) ?? [];
}

/** A record that is missing or damaged reads as none. */
export function readRecord<T>(path: string, schema: z.ZodType<T>): T | undefined {
  const text = textOf(path);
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
  for (const name of namesIn(folder)) {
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
  try {
    const stats = statsOf(path);
    if (stats?.isDirectory()) await attempt();
    else if (stats) unlinkSync(path);
  } catch {
    await makeWritable(path).then(attempt).catch(explainDiskError);
  }
}

async function makeWritable(path: string): Promise<void> {
  if (!statsOf(path)?.isDirectory()) return;
  await ifPresent(chmod(path, 0o700));
  await Promise.all(namesIn(path).map((name) => makeWritable(join(path, name))));
}

export async function emptyFolder(path: string): Promise<void> {
  await remove(path);
  mkdirSync(path, { recursive: true });
}

/** Makes `path` under `root` a real folder, so that no link left on the way can lead a write elsewhere. */
export async function realFolder(root: string, path: string): Promise<string> {
  let folder = root;
  for (const name of path.split("/").filter((part) => part && part !== ".")) {
    folder = join(folder, name);
    if (!statsOf(folder)?.isDirectory()) await emptyFolder(folder);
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
export function pathsAround(root: string, paths: string[], holes: string[]): string[] {
  const opened = new Set(holes.flatMap(lineageOf));
  return paths.flatMap((path) => {
    if (!opened.has(path)) return [path];
    if (holes.includes(path)) return [];
    if (!statsOf(join(root, path))?.isDirectory()) return [path];
    return pathsAround(
      root,
      namesIn(join(root, path)).map((name) => `${path}/${name}`),
      holes,
    );
  });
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
