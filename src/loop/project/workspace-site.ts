import { join, relative } from "node:path";
import type { Folder } from "../../agent/tools/folder.ts";
import type { Repo } from "../../repo/repo.ts";
import type { Workspace } from "../../repo/workspace.ts";
import type { Workspaces } from "../../repo/workspaces.ts";
import type { Site } from "../run/commands.ts";
import type { Run } from "../run/run.ts";

/** A workspace as commands and tools see it. `cwd` mirrors the user's working folder. */
export interface WorkspaceSite extends Site {
  workspace: Workspace;
  root: string;
  checkoutRoot: string;
}

export function siteIn(
  workspace: Workspace,
  user: { repo: Repo; cwd: string; signal: AbortSignal; task?: string },
): WorkspaceSite {
  const { root, logDir } = workspace;
  const cwd = join(root, relative(user.repo.root, user.cwd));
  return {
    workspace,
    root,
    checkoutRoot: user.repo.root,
    cwd,
    logDir,
    reach: workspace.reach,
    signal: user.signal,
    task: user.task,
  };
}

export function folderOf(
  { workspace, root, checkoutRoot, cwd, logDir }: WorkspaceSite,
  readable: readonly string[] = [],
): Folder {
  const hidden = (): string[] =>
    workspace.ignored.copied
      .filter((path) => !/node_modules\/?$/.test(path))
      .flatMap((path) => [join(root, path), join(checkoutRoot, path)]);
  return {
    root,
    cwd,
    readable: [logDir, ...readable],
    hidden,
    ignoredYetTracked: () => workspace.ignoredYetTracked(),
  };
}

/** Lends a workspace to work that belongs to no task. */
export async function inWorkspace<T>(
  loop: { repo: Repo; workspaces: Workspaces; run: Run },
  work: (site: WorkspaceSite) => Promise<T>,
): Promise<T> {
  const { repo, workspaces, run } = loop;
  const workspace = await workspaces.acquire();
  try {
    return await work(siteIn(workspace, { repo, cwd: run.settings.cwd, signal: run.signal }));
  } finally {
    workspaces.release(workspace);
  }
}
