import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "smol-toml";
import type * as z from "zod";
import { textIfAny } from "../../../shell/files.ts";

/** A project's folder, which may be a package below its repository's root. */
export interface ProjectFolder {
  root: string;
  cwd: string;
}

/** How a project is installed and checked, as far as its own files tell. */
export interface Inferred {
  setup: string[];
  checks: string[];
}

/** The folder itself, then each above it up to the root. */
export function foldersUp({ root, cwd }: ProjectFolder): string[] {
  return cwd.length <= root.length ? [cwd] : [cwd, ...foldersUp({ root, cwd: dirname(cwd) })];
}

export function has(folder: string, name: string): boolean {
  return existsSync(join(folder, name));
}

/** Empty if there is no such file. */
export function textIn(folder: string, name: string): string {
  return textIfAny(join(folder, name)) ?? "";
}

/** A file that is missing reads as empty. Undefined for a broken one, whose own tool will say what is wrong. */
export function tomlIn<T>(folder: string, name: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(parse(textIn(folder, name), { integersAsBigInt: "asNeeded" }));
  } catch {
    return undefined;
  }
}
