import { statfs } from "node:fs/promises";

/** A program that failed for want of room has often freed a little by the time that we look. */
const LEAST_FREE_BYTES = 512 * 1024;

/** Each program has its own words for a full disk, or none, so the disks themselves are asked. */
export async function onFullDisk(folders: readonly string[]): Promise<string | undefined> {
  for (const folder of folders) {
    const disk = await statfs(folder).catch(() => undefined);
    // A file system that keeps no count gives zero for its size too.
    if (disk && disk.blocks > 0 && disk.bavail * disk.bsize < LEAST_FREE_BYTES) return folder;
  }
  return undefined;
}
