import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratch } from "./isolate.ts";

export type Files = Record<string, string | Uint8Array>;

export function write(root: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

export function read(root: string, path: string) {
  return readFileSync(join(root, path), "utf8");
}

export function git(cwd: string, ...args: string[]) {
  return execFileSync("git", args, { cwd, encoding: "utf8", stdio: "pipe" }).trimEnd();
}

/** A new folder holding these files, removed when the tests end. */
export function folderWith(files: Files = {}, prefix = "project-") {
  const root = mkdtempSync(join(scratch, prefix));
  write(root, files);
  return root;
}

/** A new repository on `main`, with these files in its only commit. */
export function repoWith(files: Files = {}, prefix?: string) {
  const root = folderWith(files, prefix);
  git(root, "init", "--quiet");
  git(root, "add", "--all");
  git(root, "commit", "--quiet", "--allow-empty", "--message", "Start");
  return root;
}
