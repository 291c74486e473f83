import { sep } from "node:path";
import { quote } from "../shell/quote.ts";
import { settingsOf } from "./git-settings.ts";
import type { GitSite } from "./git.ts";
import type { Repo } from "./repo.ts";

const driverKey = /^(filter\..*\.(clean|smudge|process)|merge\..*\.driver)$/s;
/** It runs nothing from the project, and it looks at the file on disk to learn how much input to read. */
const lfs = /^git[- ]lfs /;

/**
 * Where git handles a workspace's files. The user's filters and merge drivers run outside the sandbox, so they
 * are started in the checkout: a script or a package that one names is then the user's copy, never a model's.
 */
export function workspaceSite(repo: Repo, root: string, index: string): GitSite & { index: string } {
  let settings: Promise<string[]> | undefined;
  const drivers = (): Promise<string[]> => (settings ??= driversInCheckout(repo, root));
  return { root, gitDir: repo.gitDir, index, signal: repo.signal, drivers };
}

async function driversInCheckout(repo: Repo, workspace: string): Promise<string[]> {
  const drivers = (await settingsOf(repo)).filter(({ key }) => driverKey.test(key));
  return drivers.map(({ key, value: command }) => {
    if (command === "" || lfs.test(command)) return `${key}=${command}`;
    const checkout = wordFor(repo.root, key);
    const move = `cd ${checkout} || exit; export GIT_WORK_TREE=${checkout}; unset GIT_INDEX_FILE`;
    // The three versions for a merge driver are temporary files in the workspace.
    const inWorkspace = (mark: string): string =>
      key.startsWith("merge.") && mark !== "%%" ? `${wordFor(workspace, key)}/${mark}` : mark;
    return `${key}=${move}; ${command.replace(/%[%OAB]/g, inWorkspace)}`;
  });
}

/** Git expands `%` in every driver but a long-running filter. */
function wordFor(path: string, key: string): string {
  const word = quote(path.replaceAll(sep, "/"));
  return key.endsWith(".process") ? word : word.replaceAll("%", "%%");
}
