import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import type { FileChange } from "../../../repo/change.ts";
import { textIfAny } from "../../../shell/files.ts";
import type { ProjectFolder } from "../../project/toolchains.ts";

/** A project before a change and after it. Paths are from the repository's root. */
export interface Comparison {
  site: ProjectFolder;
  diff: readonly FileChange[];
  /** A changed file's text before the change. */
  before(path: string): Promise<string | undefined>;
}

export function isChanged(path: string, { diff }: Comparison): boolean {
  return diff.some((file) => (file.from ?? file.path) === path && file.status !== "added");
}

export function isAdded(path: string, { diff }: Comparison): boolean {
  return diff.some((file) => file.path === path && file.status === "added");
}

/** By its exact name, also on a disk that takes `makefile` for `Makefile`. */
export function existed(path: string, comparison: Comparison): boolean {
  if (isChanged(path, comparison)) return true;
  if (comparison.diff.some((file) => file.path === path) || now(path, comparison) === undefined) return false;
  return readdirSync(join(comparison.site.root, posix.dirname(path))).includes(posix.basename(path));
}

export function now(path: string, { site }: Comparison): string | undefined {
  return textIfAny(join(site.root, path));
}

export async function before(path: string, comparison: Comparison): Promise<string | undefined> {
  return isChanged(path, comparison) ? comparison.before(path) : now(path, comparison);
}
