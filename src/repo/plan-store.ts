import { isUtf8 } from "node:buffer";
import { readFile, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { PlanFiles } from "../plan/plan.ts";
import { ifPresent, textOf } from "../shell/files.ts";
import { UserError } from "../user-error.ts";
import { exists, explainDiskError, namesIn, writeWhole } from "./disk.ts";

const progressName = "PROGRESS.md";
const maxMegabytes = 20;

export async function readPlanFiles(planPath: string, name: string): Promise<PlanFiles> {
  const plan = await readText(planPath, name);
  if (plan === undefined) {
    throw new UserError(`There is no plan at ${name}. Name the plan's file, or have the Planner write one.`);
  }
  const progressPath = await progressPathOf(planPath);
  if (progressPath === planPath) {
    throw new UserError(
      `${name} is the record of a plan, and not a plan. Name the plan that lies beside it.`,
    );
  }
  return { name, plan, progress: await readText(progressPath, join(dirname(name), basename(progressPath))) };
}

/** The PROGRESS.md beside the plan, in whatever letter case it has. It may not exist yet. */
export async function progressPathOf(planPath: string): Promise<string> {
  const folder = dirname(planPath);
  const found = (await namesIn(folder)).filter((name) => name.toLowerCase() === progressName.toLowerCase());
  return join(folder, found.includes(progressName) ? progressName : (found[0] ?? progressName));
}

/** Writes what differs. Each file is replaced whole or not at all, and keeps its mode and any link to it. */
export async function writePlanFiles(planPath: string, files: PlanFiles): Promise<void> {
  if (!(await exists(dirname(planPath)))) {
    throw new UserError(`The folder of ${files.name} does not exist. Put it back, then start again.`);
  }
  await writeIfChanged(planPath, files.plan);
  if (files.progress !== undefined) await writeIfChanged(await progressPathOf(planPath), files.progress);
}

async function readText(path: string, name: string): Promise<string | undefined> {
  const stats = await ifPresent(stat(path)).catch(explainDiskError);
  if (!stats) return undefined;
  if (!stats.isFile()) {
    throw new UserError(
      `${name} is ${stats.isDirectory() ? "a folder" : "a device or a pipe"}. It must be a file.`,
    );
  }
  if (stats.size > maxMegabytes * 2 ** 20) {
    throw new UserError(`${name} is larger than ${maxMegabytes} MB. Split it into smaller plans.`);
  }
  const bytes = await ifPresent(readFile(path)).catch(explainDiskError);
  if (bytes && !isUtf8(bytes)) throw new UserError(`${name} is not UTF-8 text. Save it with that encoding.`);
  return bytes?.toString();
}

export async function writeIfChanged(path: string, text: string): Promise<void> {
  if ((await textOf(path)) !== text) await writeWhole(path, text);
}
