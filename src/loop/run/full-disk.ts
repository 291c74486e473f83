import { homedir, tmpdir } from "node:os";
import { onFullDisk } from "../../repo/disk-space.ts";
import { DiskFull } from "../../repo/disk.ts";
import { platform } from "../../shell/platform.ts";
import type { End } from "./outcome.ts";

/** Whatever failed while a disk that the run writes to was full, the remedy is the same, and comes first. */
export async function withDiskBlamed(end: End, cwd: string): Promise<End> {
  if (end.outcome !== "failed" && end.outcome !== "blocked") return end;
  const folder = await onFullDisk([cwd, platform.cacheFolder(), tmpdir(), homedir()]);
  return folder === undefined
    ? end
    : { outcome: "failed", reason: new DiskFull(`${folder}\n\n${end.reason}`).message };
}
