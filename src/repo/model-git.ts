import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { textOf } from "../shell/files.ts";
import { isPlainFile, remove } from "./disk.ts";
import { settingsOf } from "./git-settings.ts";
import { git, type GitSite } from "./git.ts";
import { oncePerRun } from "./remembering.ts";
import type { Repo } from "./repo.ts";

/**
 * The `.git` that a model and the user's hooks see in a workspace, as files by path. It borrows the checkout's
 * objects, and nothing in it is trusted: we never run git against it.
 */
export type GitTemplate = Record<string, string>;

type Setting = [key: string, value: string];

/** Settings that describe the checkout's own layout. */
const layoutKey =
  /^(core\.(bare|worktree|repositoryformatversion|sparse.*|hookspath|fsmonitor|splitindex)$|(extensions|include|includeif|branch|index|safe)\.|lfs\.storage$|remote\..*\.(pushurl|promisor|partialclonefilter)$)/;
/** Settings that hold a credential, or say how to get one. */
const credentialKey =
  /^(credential|http|url|sendemail|imap|gpg)\.|\.[^.]*(token|pass(word|wd)?|secret|key|auth|cookie|proxy|sshcommand)[^.]*$/;

const overrides: Setting[] = [
  ["commit.gpgsign", "false"],
  ["tag.gpgsign", "false"],
  ["gc.auto", "0"],
  ["maintenance.auto", "false"],
  ["url.pushing-is-turned-off://.pushinsteadof", ""],
];

export const gitTemplateOf = oncePerRun(readTemplate);

async function readTemplate(repo: Repo): Promise<GitTemplate> {
  const [all, refs] = await Promise.all([
    settingsOf(repo),
    git(repo, [
      "for-each-ref",
      "--format=%(objectname) %(refname)",
      "refs/heads",
      "refs/remotes",
      "refs/tags",
    ]),
  ]);
  const users = all.flatMap(({ key, value, scope }) => (scope === "command" ? [] : harmless([key, value])));
  const format = all.findLast(({ key, scope }) => key === "extensions.objectformat" && scope === "local");
  const settings: Setting[] = [...users, ...overrides, ...formatSettings(format?.value ?? "sha1")];
  const template: GitTemplate = {
    config: settings.map(configText).join(""),
    "packed-refs": refs && `${refs}\n`,
    "objects/info/alternates": `${join(repo.commonDir, "objects")}\n`,
  };
  for (const path of ["shallow", "info/exclude", "info/attributes"]) {
    const text = textOf(join(repo.commonDir, path));
    if (text !== undefined) template[path] = text;
  }
  return template;
}

/** Replaces whatever is at `gitDir`. It has no index yet. Its few small files are quicker to write without `await`. */
export async function writeModelGit(
  gitDir: string,
  template: GitTemplate,
  { commit, branch }: { commit: string; branch: string | undefined },
): Promise<void> {
  const head = branch
    ? { HEAD: `ref: refs/heads/${branch}\n`, [`refs/heads/${branch}`]: `${commit}\n` }
    : { HEAD: `${commit}\n` };
  try {
    rmSync(gitDir, { recursive: true, force: true });
  } catch {
    await remove(gitDir);
  }
  for (const folder of ["hooks", "refs"]) mkdirSync(join(gitDir, folder), { recursive: true });
  for (const [path, text] of Object.entries({ ...template, ...head })) {
    mkdirSync(dirname(join(gitDir, path)), { recursive: true });
    writeFileSync(join(gitDir, path), text);
  }
}

/** The site with the index that a model and the hooks stage into. Undefined unless that is still an ordinary file. */
export function withModelIndex(site: GitSite): GitSite | undefined {
  const index = join(site.root, ".git", "index");
  return isPlainFile(index) ? { ...site, index } : undefined;
}

/** An index keeps its time, by which git knows which of its entries may be out of date. */
export function copyIndex(from: string, to: string): void {
  if (existsSync(from)) cpSync(from, to, { preserveTimestamps: true });
}

/** Libraries that read repositories, such as Cargo's, may refuse an extension that is not needed. */
function formatSettings(objectFormat: string): Setting[] {
  if (objectFormat === "sha1") return [["core.repositoryformatversion", "0"]];
  return [
    ["core.repositoryformatversion", "1"],
    ["extensions.objectformat", objectFormat],
  ];
}

function harmless([key, value]: Setting): Setting[] {
  return layoutKey.test(key) || credentialKey.test(key) ? [] : [[withoutLogin(key), withoutLogin(value)]];
}

function withoutLogin(text: string): string {
  return text.replace(/(?<=:\/\/)[^/\s]*@/g, "").replace(/(?<=:\/\/[^\s?]{1,2000})\?\S*/g, "");
}

function configText([key, value]: Setting): string {
  const [section, ...middle] = key.split(".");
  const name = middle.pop();
  return `[${section}${middle.length > 0 ? ` ${quoted(middle.join("."))}` : ""}]\n\t${name} = ${quoted(value)}\n`;
}

function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}
