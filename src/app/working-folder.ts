import { existsSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { UserError } from "../user-error.ts";

/** The real path of the project's folder. */
export function workingFolder(cwd = "."): string {
  const path = resolve(cwd);
  const entry = existsSync(path) ? statSync(path) : undefined;
  if (entry?.isDirectory()) return realpathSync.native(path);
  throw new UserError(`${path} ${entry ? "is not a folder" : "does not exist"}. Name the project's folder.`);
}
