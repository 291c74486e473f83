import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { probe } from "./platform.ts";

const ownerInName = /^ralph-[a-z]+-(\d+)-[A-Za-z\d]{6}$/;

/** A new folder whose name tells which process it is for, so that it can be cleared away after a kill. */
export function makeTempFolder(purpose: string, parent = tmpdir()): Promise<string> {
  return mkdtemp(join(parent, `ralph-${purpose}-${process.pid}-`));
}

/** Removes the folders of processes that have ended. Other users' folders are not ours to remove, and stay. */
export async function removeOrphanedFolders(parent = tmpdir()): Promise<void> {
  const names = await readdir(parent).catch(() => []);
  const orphans = names.filter((name) => hasEnded(Number(ownerInName.exec(name)?.[1])));
  await Promise.allSettled(orphans.map((name) => rm(join(parent, name), { recursive: true, force: true })));
}

function hasEnded(pid: number): boolean {
  return pid > 0 && probe(pid) === "ended";
}
