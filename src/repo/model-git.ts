import { cp, mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { ifPresent, textOf } from "../shell/files.ts";
import { remove } from "./disk.ts";
import { git, gitList } from "./git.ts";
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
  const [config, objectFormat, refs] = await Promise.all([
    gitList(repo, ["config", "--list", "-z", "--show-scope"]),
    git(repo, ["rev-parse", "--show-object-format"]),
    git(repo, [
      "for-each-ref",
      "--format=%(objectname) %(refname)",
      "refs/heads",
      "refs/remotes",
      "refs/tags",
    ]),
  ]);
  const users = settingsIn(config);
  const settings: Setting[] = [...users.flatMap(harmless), ...overrides, ...formatSettings(objectFormat)];
  const template: GitTemplate = {
    config: settings.map(configText).join(""),
    "packed-refs": refs && `${refs}\n`,
    "objects/info/alternates": `${join(repo.commonDir, "objects")}\n`,
  };
  for (const path of ["shallow", "info/exclude", "info/attributes"]) {
    const text = await textOf(join(repo.commonDir, path));
    if (text !== undefined) template[path] = text;
  }
  return template;
}

/** Replaces whatever is at `gitDir`. It has no index yet. */
export async function writeModelGit(
  gitDir: string,
  template: GitTemplate,
  { commit, branch }: { commit: string; branch: string | undefined },
): Promise<void> {
  const head = branch
    ? { HEAD: `ref: refs/heads/${branch}\n`, [`refs/heads/${branch}`]: `${commit}\n` }
    : { HEAD: `${commit}\n` };
  await remove(gitDir);
  await Promise.all([
    ...["hooks", "refs"].map((folder) => mkdir(join(gitDir, folder), { recursive: true })),
    ...Object.entries({ ...template, ...head }).map(async ([path, text]) => {
      await mkdir(dirname(join(gitDir, path)), { recursive: true });
      await writeFile(join(gitDir, path), text);
    }),
  ]);
}

/** An index keeps its time, by which git knows which of its entries may be out of date. */
export async function copyIndex(from: string, to: string): Promise<void> {
  await ifPresent(cp(from, to, { preserveTimestamps: true }));
}

/** Libraries that read repositories, such as Cargo's, may refuse an extension that is not needed. */
function formatSettings(objectFormat: string): Setting[] {
  if (objectFormat === "sha1") return [["core.repositoryformatversion", "0"]];
  return [
    ["core.repositoryformatversion", "1"],
    ["extensions.objectformat", objectFormat],
  ];
}

/** The fields alternate between a scope and `key\nvalue`. The scope `command` is our own `-c`. */
function settingsIn(fields: string[]): Setting[] {
  return fields.flatMap((field, index): Setting[] => {
    if (index % 2 === 0 || fields[index - 1] === "command") return [];
    const [key = "", ...lines] = field.split("\n");
    return [[key, lines.length > 0 ? lines.join("\n") : "true"]];
  });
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
