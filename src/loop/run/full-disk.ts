import { homedir, tmpdir } from "node:os";
import * as l10n from "@vscode/l10n";
import { onFullDisk } from "../../repo/disk-space.ts";
import { platform } from "../../shell/platform.ts";
import type { End } from "./outcome.ts";

export function endOnFullDisk(): End {
  return { outcome: "failed", reason: l10n.t("The disk is full. Free some space, and start again.") };
}

/** Whatever failed while a disk that the run writes to was full, the remedy is the same, and comes first. */
export async function withDiskBlamed(end: End, cwd: string): Promise<End> {
  if (end.outcome !== "failed" && end.outcome !== "blocked") return end;
  const folder = await onFullDisk([cwd, platform.cacheFolder(), tmpdir(), homedir()]);
  if (folder === undefined || end.reason.startsWith("The disk is full")) return end;
  return { outcome: "failed", reason: `${endOnFullDisk().reason} (${folder})\n\n${end.reason}` };
}
