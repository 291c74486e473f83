import { constants } from "node:fs";
import { access, cp, readFile, realpath, writeFile } from "node:fs/promises";
import { join, resolve, sep } from "node:path";
import { ifPresent } from "../shell/files.ts";
import { pathWithin } from "../shell/paths.ts";
import { quote } from "../shell/quote.ts";
import type { Reach, Shell } from "../shell/shell.ts";
import { isPlainFile, makeWayFor, namesIn } from "./disk.ts";
import { settingsOf } from "./git-settings.ts";
import { gitAnswer, gitList, type GitSite } from "./git.ts";
import { withModelIndex } from "./model-git.ts";
import type { Repo } from "./repo.ts";
import { messageText } from "./trees.ts";

/** The user's commit hooks, as a workspace has them. */
export interface Hooks {
  /** Where they run from: a path in the workspace, or an absolute one. */
  folder: string;
  /** Files that the workspace lacks until they are copied, because git does not track them. */
  copies: { from: string; to: string }[];
}

export interface HookFolders {
  root: string;
  logDir: string;
  reach: Reach;
}

const ownFolder = ".git/hooks";
const messageFile = ".git/COMMIT_EDITMSG";
/**
 * The hooks that can shape or refuse a commit. `post-commit` and `post-merge` never run: they act on the
 * checkout, where they would run a model's code outside the sandbox, and nothing that they do could be checked.
 */
const hookArguments = {
  "pre-commit": "",
  "prepare-commit-msg": `${messageFile} message`,
  "commit-msg": messageFile,
};
const timeoutMs = 15 * 60_000;

export async function hooksOf(repo: Repo): Promise<Hooks> {
  const setting = await configuredPath(repo);
  const path = setting === undefined ? join(repo.commonDir, "hooks") : resolve(repo.root, setting);
  const source = (await ifPresent(realpath(path))) ?? path;
  const folder = pathWithin(repo.root, source);
  if (folder !== undefined && pathWithin(repo.commonDir, source) === undefined) {
    const untracked = folder ? await gitList(repo, ["ls-files", "-z", "--others", "--", folder]) : [];
    return { folder, copies: untracked.map((to) => ({ from: join(repo.root, to), to })) };
  }
  if (setting !== undefined && folder === undefined)
    return { folder: source.replaceAll(sep, "/"), copies: [] };
  const names = namesIn(source).filter((name) => !name.endsWith(".sample"));
  return {
    folder: ownFolder,
    copies: names.map((name) => ({ from: join(source, name), to: `${ownFolder}/${name}` })),
  };
}

/** The copies that lie among the project's own files. */
export function hookFilesOf({ copies }: Hooks): string[] {
  return copies.map(({ to }) => to).filter((path) => !path.startsWith(".git/"));
}

/** Whether any hook may run in this workspace. */
export async function hasHooks(hooks: Hooks, root: string): Promise<boolean> {
  return (
    hooks.copies.length > 0 || (hooks.folder !== ownFolder && (await commandFor(hooks, root)) !== undefined)
  );
}

/** Puts the hooks in place, and gives the command that runs them as `git commit` would, if there are any. */
export async function prepareHooks(hooks: Hooks, root: string): Promise<string | undefined> {
  for (const { from, to } of hooks.copies) {
    await ifPresent(cp(from, await makeWayFor(root, to), { recursive: true, dereference: true }));
  }
  return commandFor(hooks, root);
}

async function commandFor({ folder }: Hooks, root: string): Promise<string | undefined> {
  const steps = [];
  for (const [name, args] of Object.entries(hookArguments)) {
    const hook = resolve(root, folder, name);
    if (await isExecutable(hook)) steps.push(`${quote(hook.replaceAll(sep, "/"))} ${args}`);
  }
  return steps.length > 0 ? steps.join(" && ") : undefined;
}

export async function runHooks(
  shell: Shell,
  { root, logDir, reach }: HookFolders,
  { command, message, signal }: { command: string; message: string; signal: AbortSignal | undefined },
): Promise<{ message: string; rejection?: string }> {
  const file = join(root, messageFile);
  await writeFile(file, messageText(message));
  const env = { GIT_INDEX_FILE: ".git/index", GIT_EDITOR: ":" };
  const logFile = join(logDir, "hooks.log");
  const result = await shell.run({ command, cwd: root, env, timeoutMs, signal, logFile, reach });
  if (!result.ok) {
    const ending =
      result.ending === "exited" ? `exited with code ${result.exitCode}` : result.ending.replace("-", " ");
    return { message, rejection: result.output.trim() || `A commit hook ${ending}, and printed nothing.` };
  }
  const edited = isPlainFile(file) ? await readFile(file, "utf8") : "";
  if (!edited.trim()) return { message, rejection: "A commit hook left the commit message empty." };
  return { message: edited === messageText(message) ? message : edited.trimEnd() };
}

/** Those of these new files that the hooks left lying about, and did not stage. */
export async function litterAmong(site: GitSite, created: string[]): Promise<string[]> {
  const theirs = created.length > 0 && withModelIndex(site);
  if (!theirs) return created;
  const staged = new Set(await gitList(theirs, ["ls-files", "-z"]).catch(() => []));
  return created.filter((path) => !staged.has(path));
}

/** The last value is the one that turns hooks off for our own git. Only git can expand the one before it. */
async function configuredPath(repo: Repo): Promise<string | undefined> {
  if ((await settingsOf(repo)).filter(({ key }) => key === "core.hookspath").length < 2) return undefined;
  const values = await gitAnswer(repo, ["config", "--type=path", "--get-all", "core.hooksPath"]);
  return values?.split("\n").at(-2);
}

function isExecutable(path: string): Promise<boolean> {
  return access(path, constants.X_OK).then(
    () => true,
    () => false,
  );
}
