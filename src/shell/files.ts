// A look at one small file is made without `await`. It takes microseconds, while each trip to the thread pool may
// have to wait for a process that another job is starting, and a task would make hundreds.
import { readFileSync, statSync } from "node:fs";

export function codeOf(error: unknown): unknown {
  return error instanceof Error && "code" in error ? error.code : undefined;
}

/** The result of a file operation, or undefined where there is no such file. */
export function ifPresent<T>(operation: Promise<T>): Promise<T | undefined> {
  return operation.catch(passOverMissing);
}

export function ifPresentSync<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    return passOverMissing(error);
  }
}

function passOverMissing(error: unknown): undefined {
  if (codeOf(error) !== "ENOENT" && codeOf(error) !== "ENOTDIR") throw error;
}

/** Undefined if there is no such file. One that cannot be read throws, so that it is never taken for missing. */
export function textOf(path: string): string | undefined {
  return ifPresentSync(() => readFileSync(path, "utf8"));
}

/** For a file that we can do without. Only an ordinary one is read: a pipe or a device in its place may never end. */
export function textIfAny(path: string): string | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, "utf8") : undefined;
  } catch {
    return undefined;
  }
}
