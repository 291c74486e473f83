import { basename, dirname, isAbsolute, join, relative } from "node:path";
import type { Folder } from "../../agent/tools/folder.ts";
import { isAmong, pathsAt } from "../../repo/contents.ts";
import { namesIn } from "../../repo/disk.ts";
import { pathWithin } from "../../shell/paths.ts";
import { folderOf } from "../project/workspace-site.ts";
import type { Job } from "./job.ts";

const DOCUMENT =
  /^(spec|design|plan|proposal|requirements|research|data-model|quickstart|architecture)\.md$/i;
/** Only in a folder of the plan's own: at the top of a project, these names mean code. */
const DOCUMENT_FOLDER = /^(contracts|specs)$/;

/** The spec and design files beside the plan, and a folder that reaches them. One that is not committed is read from the checkout. */
export async function companionsOf({
  loop,
  site,
  work,
}: Job): Promise<{ companions: string[]; folder: Folder }> {
  const { planPath } = loop.source;
  const home = dirname(planPath);
  const isCompanion = (name: string): boolean =>
    name !== basename(planPath) &&
    (DOCUMENT.test(name) || (home !== loop.checkout.cwd && DOCUMENT_FOLDER.test(name)));
  const found = namesIn(home)
    .filter(isCompanion)
    .map((name) => join(home, name));
  const tracked = found.length > 0 ? await pathsAt(loop.repo, work.change.commit) : [];
  const companions = found.map((file) => {
    const path = pathWithin(loop.repo.root, file);
    return path !== undefined && isAmong(path, tracked) ? relative(loop.checkout.cwd, file) : file;
  });
  return { companions, folder: folderOf(site, companions.filter(isAbsolute)) };
}

export function companionsLine(companions: readonly string[]): string {
  return companions.length > 0 ? `The plan's own documents: ${companions.join(", ")}` : "";
}
