import { randomUUID } from "node:crypto";
import { mkdir, realpath, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { ifPresent, textOf } from "../shell/files.ts";
import { exists, explainDiskError, remove } from "./disk.ts";

/** Where the lock and the journal are kept. Linked worktrees share it. */
export function stateDirIn(commonDir: string): string {
  return join(commonDir, "ralph");
}

/** For files that last a moment. The next run removes what a killed one left here. */
export function scratchDirOf({ stateDir }: { stateDir: string }): string {
  return join(stateDir, "scratch");
}

/** Lends `use` the path for a new file, and removes that file afterwards. */
export async function withScratchFile<T>(
  repo: { stateDir: string },
  suffix: string,
  use: (path: string) => Promise<T>,
): Promise<T> {
  await mkdir(scratchDirOf(repo), { recursive: true }).catch(explainDiskError);
  const path = join(scratchDirOf(repo), randomUUID() + suffix);
  return use(path).finally(() => remove(path));
}

/** Finds the state folder without running git and without writing. It may not exist yet. */
export async function findStateDir(cwd: string): Promise<string | undefined> {
  for (let folder = (await ifPresent(realpath(cwd))) ?? resolve(cwd); ; folder = dirname(folder)) {
    const gitDir = await gitDirOf(folder);
    if (gitDir) return stateDirIn(await commonDirOf(gitDir));
    if (dirname(folder) === folder) return undefined;
  }
}

/** The git directory of a checkout whose root is this very folder. */
export async function gitDirOf(folder: string): Promise<string | undefined> {
  const dotGit = join(folder, ".git");
  const isPointer = (await ifPresent(stat(dotGit)))?.isFile();
  const target = isPointer ? /^gitdir: (.+)/.exec(textOf(dotGit) ?? "")?.[1] : undefined;
  const gitDir = target ? resolve(folder, target) : dotGit;
  return exists(join(gitDir, "HEAD")) ? realpath(gitDir) : undefined;
}

export async function commonDirOf(gitDir: string): Promise<string> {
  const target = textOf(join(gitDir, "commondir"));
  return realpath(resolve(gitDir, target?.trimEnd() ?? "."));
}
