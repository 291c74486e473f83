import { constants } from "node:fs";
import { access, statfs } from "node:fs/promises";

/** A program that failed for want of room has often freed a little by the time that we look. */
const LEAST_FREE_BYTES = 512 * 1024;

/** Each program has its own words for a full disk, or none, so the disks themselves are asked. */
export async function onFullDisk(folders: readonly string[]): Promise<string | undefined> {
  for (const folder of folders) if (await isFull(folder).catch(() => false)) return folder;
  return undefined;
}

/** A read-only disk has no room either, and one that keeps no count gives zero for its size too. */
async function isFull(folder: string): Promise<boolean> {
  await access(folder, constants.W_OK);
  const { blocks, bavail, bsize, files, ffree } = await statfs(folder);
  return (blocks > 0 && bavail * bsize < LEAST_FREE_BYTES) || (files > 0 && ffree === 0);
}
