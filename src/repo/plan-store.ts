import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { PlanFiles } from "../plan/plan.ts";
import { ifPresentSync, textOf } from "../shell/files.ts";
import { UserError } from "../user-error.ts";
import { exists, explainDiskError, namesIn, writeWhole } from "./disk.ts";

const progressName = "PROGRESS.md";
const maxMegabytes = 20;

export function readPlanFiles(planPath: string, name: string): PlanFiles {
  const plan = readText(planPath, name);
  if (plan === undefined) {
    throw new UserError(`There is no plan at ${name}. Name the plan's file, or have the Planner write one.`);
  }
  const progressPath = progressPathOf(planPath);
  if (progressPath === planPath) {
    throw new UserError(
      `${name} is the record of a plan, and not a plan. Name the plan that lies beside it.`,
    );
  }
  return { name, plan, progress: readText(progressPath, join(dirname(name), basename(progressPath))) };
}

/** The PROGRESS.md beside the plan, in whatever letter case it has. It may not exist yet. */
export function progressPathOf(planPath: string): string {
  const folder = dirname(planPath);
  const found = namesIn(folder).filter((name) => name.toLowerCase() === progressName.toLowerCase());
  return join(folder, found.includes(progressName) ? progressName : (found[0] ?? progressName));
}

/** Writes what differs. Each file is replaced whole or not at all, and keeps its mode and any link to it. */
export async function writePlanFiles(planPath: string, files: PlanFiles): Promise<void> {
  if (!exists(dirname(planPath))) {
    throw new UserError(`The folder of ${files.name} does not exist. Put it back, then start again.`);
  }
  await writeIfChanged(planPath, files.plan);
  if (files.progress !== undefined) await writeIfChanged(progressPathOf(planPath), files.progress);
}

function readText(path: string, name: string): string | undefined {
  try {
    return ifPresentSync(() => checkedText(path, name));
  } catch (error) {
    return explainDiskError(error);
  }
}

function checkedText(path: string, name: string): string {
  const stats = statSync(path);
  if (!stats.isFile()) {
    throw new UserError(
      `${name} is ${stats.isDirectory() ? "a folder" : "a device or a pipe"}. It must be a file.`,
    );
  }
  if (stats.size > maxMegabytes * 2 ** 20) {
    throw new UserError(`${name} is larger than ${maxMegabytes} MB. Split it into smaller plans.`);
  }
  const bytes = readFileSync(path);
  if (!isUtf8(bytes)) throw new UserError(`${name} is not UTF-8 text. Save it with that encoding.`);
  return bytes.toString();
}

export async function writeIfChanged(path: string, text: string): Promise<void> {
  if (textOf(path) !== text) await writeWhole(path, text);
}
