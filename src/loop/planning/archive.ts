import { mkdir, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { PlanFiles } from "../../plan/plan.ts";

/** Copies a plan that is about to be replaced to a folder beside it that git ignores, and gives that folder. */
export async function archive(planPath: string, files: PlanFiles, runId: string): Promise<string> {
  const shelf = join(dirname(planPath), ".ralph", "archive");
  const folder = join(shelf, runId);
  await mkdir(folder, { recursive: true });
  await writeFile(join(shelf, ".gitignore"), "*\n");
  await writeFile(join(folder, basename(planPath)), files.plan);
  if (files.progress !== undefined) await writeFile(join(folder, "PROGRESS.md"), files.progress);
  return folder;
}
