import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Report } from "../../agent/tools/finish-task.ts";
import { spelled } from "../../agent/tools/folder.ts";
import { pathWithin } from "../../shell/paths.ts";
import { isEnvFile } from "../../shell/secrets.ts";
import type { WorkspaceSite } from "../project/workspace-site.ts";

/** What an Executor has done so far. */
export interface Deeds {
  /** The commit whose files it began with. */
  start: string;
  /** By its file tools. */
  created: ReadonlySet<string>;
  /** Whether it may have run a program, which could do anything. */
  ranProgram: boolean;
}

/** New files that git ignores would be swept without a word, so the Executor is told while it still has them. */
export async function lostFiles(
  { status }: Report,
  { start, created, ranProgram }: Deeds,
  site: WorkspaceSite,
): Promise<string[]> {
  if (status === "blocked") return [];
  const meant = (files: Iterable<string>): string[] =>
    [...files]
      .filter((file) => existsSync(file) && !isEnvFile(basename(file)))
      .flatMap((file) => pathWithin(site.root, file) ?? []);
  const { workspace } = site;
  const ignored = await Promise.all([
    workspace.ignored.among(meant(created)),
    ranProgram ? workspace.outOfSight(start).then(meant) : [],
  ]);
  return [...new Set(ignored.flat())].map(
    (path) =>
      `git ignores ${spelled(site, join(site.root, path))}, so it will not land. Move it or mend .gitignore, or delete it if nothing needs it.`,
  );
}
