// The engine looks for a file in the project. A name that was typed means one in the terminal's folder first.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isFileName } from "../app/prompt-text.ts";
import type { Flags } from "./invocation.ts";

export function typedPath(path: string, { workingDir }: Flags): string {
  return workingDir !== undefined && existsSync(path) ? resolve(path) : path;
}

export function typedTextOrPath(given: string, flags: Flags): string {
  return isFileName(given) ? typedPath(given, flags) : given;
}
