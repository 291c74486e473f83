import { readFileSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";

export function codeOf(error: unknown): unknown {
  return error instanceof Error && "code" in error ? error.code : undefined;
}

/** The result of a file operation, or undefined where there is no such file. */
export async function ifPresent<T>(operation: Promise<T>): Promise<T | undefined> {
  try {
    return await operation;
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

/** Undefined if there is no such file. One that cannot be read throws, so that it is never taken for missing. */
export function textOf(path: string): Promise<string | undefined> {
  return ifPresent(readFile(path, "utf8"));
}

/** For a file that we can do without. Only an ordinary one is read: a pipe or a device in its place may never end. */
export function textIfAny(path: string): string | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, "utf8") : undefined;
  } catch {
    return undefined;
  }
}
