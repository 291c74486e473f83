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
  /** The seeming moves that it has been asked about. Each is a guess, so it is asked once. */
  asked: Set<string>;
}

/** New files that git ignores would be swept without a word, so the Executor is told while it still has them. */
export async function lostFiles(
  { status }: Report,
  { start, created, ranProgram, asked }: Deeds,
  site: WorkspaceSite,
): Promise<string[]> {
  if (status === "blocked") return [];
  const meant = (files: Iterable<string>): string[] =>
    [...files]
      .filter((file) => existsSync(file) && !isEnvFile(basename(file)))
      .flatMap((file) => pathWithin(site.root, file) ?? []);
  const { workspace } = site;
  const [written, { forced, moved }] = await Promise.all([
    workspace.ignored.among(meant(created)),
    ranProgram ? workspace.outOfSight(start) : { forced: [], moved: [] },
  ]);
  const lost = new Set([...written, ...meant(forced)]);
  const doubtful = meant(moved).filter((path) => !lost.has(path) && !asked.has(path));
  for (const path of doubtful) asked.add(path);
  const fault = (path: string, remedy: string): string =>
    `git ignores ${spelled(site, join(site.root, path))}, so it will not land. ${remedy}`;
  return [
    ...[...lost].map((path) => fault(path, "Move it or mend .gitignore, or delete it if nothing needs it.")),
    ...doubtful.map((path) =>
      fault(
        path,
        "It looks like a file that is now gone. If it is only build output or a backup, just call again.",
      ),
    ),
  ];
}
