import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import * as l10n from "@vscode/l10n";
import { findProgram } from "../shell/programs.ts";
import { UserError } from "../user-error.ts";
import { DiskFull } from "./disk.ts";
import { GitCutShort, newMark, withinBounds } from "./git-watch.ts";
import { fieldsOf } from "./path-lists.ts";
import { spawnInTurn } from "./spawn-in-turn.ts";

/** Where git runs. With `gitDir`, git never looks at a `.git` in `root`. */
export interface GitSite {
  root: string;
  gitDir?: string | undefined;
  /** An index of our own, in place of the user's. */
  index?: string | undefined;
  /** Each is `key=value`. */
  settings?: readonly string[] | undefined;
  /** Further settings, which replace the user's filters and merge drivers. */
  drivers?: (() => Promise<string[]>) | undefined;
  /** Once it has fired, a git that does not end within a moment is ended. */
  signal?: AbortSignal | undefined;
}

export interface GitOptions {
  input?: string | Uint8Array | undefined;
  env?: Record<string, string> | undefined;
  limitMs?: number | undefined;
  /** Lets git outlive us and any stop, and is told its pid. Its errors go to the open file `errorsTo`. */
  detached?: { errorsTo: number; onSpawn: (pid: number) => void } | undefined;
}

export interface GitResult {
  ok: boolean;
  exitCode: number | null;
  stdout: Buffer;
  stderr: string;
}

export class BusyLock extends UserError {
  readonly path: string;

  constructor(path: string) {
    super(`Another git holds ${path}. Let it finish, or delete that file if none is running.`);
    this.path = path;
  }
}

const fixedSettings = [
  // A hook may run code that a model wrote, so none runs here. A file can hold no hooks, on any platform.
  `core.hooksPath=${process.execPath}`,
  "core.fsmonitor=false",
  "core.quotePath=false",
  "core.safecrlf=false",
  "gc.auto=0",
  "maintenance.auto=false",
  "submodule.recurse=false",
  "i18n.commitEncoding=UTF-8",
  "i18n.logOutputEncoding=UTF-8",
];

/** An index of our own is whole and self-contained, whatever the user's is. */
const ownIndexSettings = [
  "core.sparseCheckout=false",
  "core.splitIndex=false",
  "core.untrackedCache=false",
  "core.ignoreStat=false",
  "core.checkStat=default",
  "core.trustCtime=true",
  "index.sparse=false",
];

const misleadingVariable =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|NAMESPACE|CONFIG|DIFF_OPTS|\w*OBJECT_DIRECTOR\w+|\w+_PATHSPECS|(SHALLOW|GRAFT)_FILE|QUARANTINE_PATH|ATTR_SOURCE)$/i;

/** Where a write to an open file fails, git does not always give the reason. */
const outOfSpace =
  /No space left on device|Out of diskspace|quota exceeded|unable to write file |couldn't write '/i;
/** Long enough for a partial clone or LFS to fetch a large project. */
const longestMs = 30 * 60_000;
const retryDelaysMs = [20, 50, 100, 200, 400, 800];

/** What git printed, less the last newline. A failure throws. */
export async function git(site: GitSite, args: readonly string[], options?: GitOptions): Promise<string> {
  return printed(await succeed(site, args, options));
}

/** The fields of NUL-separated output. */
export async function gitList(
  site: GitSite,
  args: readonly string[],
  options?: GitOptions,
): Promise<string[]> {
  return fieldsOf((await succeed(site, args, options)).stdout);
}

/** For a question that git answers with no by failing. */
export async function gitAnswer(site: GitSite, args: readonly string[]): Promise<string | undefined> {
  const result = await tryGit(site, args);
  return result.ok ? printed(result) : undefined;
}

export async function tryGit(
  site: GitSite,
  args: readonly string[],
  options?: GitOptions,
): Promise<GitResult> {
  const result = await whileLocked(() => spawnGit(site, args, options));
  if (!result.ok && outOfSpace.test(result.stderr)) {
    throw gitFailure(args, result.stderr);
  }
  return result;
}

/** Tries again while another git, such as an editor's `git status`, holds a lock. */
export async function whileLocked(attempt: () => Promise<GitResult>): Promise<GitResult> {
  let result = await attempt();
  for (const delay of retryDelaysMs) {
    if (result.ok || !busyLock(result.stderr)) break;
    await sleep(delay);
    result = await attempt();
  }
  return result;
}

function busyLock(stderr: string): string | undefined {
  return /Unable to create '(.+\.lock)': File exists/.exec(stderr)?.[1];
}

/** What makes git fail lies in the user's repository or machine, so they get its own words. */
export function gitFailure(args: readonly string[], stderr: string): UserError {
  const lock = busyLock(stderr);
  if (lock) return new BusyLock(lock);
  if (outOfSpace.test(stderr)) return new DiskFull(stderr.trim());
  return new UserError(
    `git ${commandIn(args)} failed. Mend what it reports, then start again.\n${stderr.trim()}`,
  );
}

function commandIn(args: readonly string[]): string | undefined {
  return args.find((arg) => !arg.startsWith("-"));
}

async function succeed(site: GitSite, args: readonly string[], options?: GitOptions): Promise<GitResult> {
  const result = await tryGit(site, args, options);
  if (!result.ok) throw gitFailure(args, result.stderr);
  return result;
}

function printed({ stdout }: GitResult): string {
  return stdout.toString().replace(/\n$/, "");
}

async function spawnGit(
  site: GitSite,
  args: readonly string[],
  options: GitOptions = {},
): Promise<GitResult> {
  const { input, detached, limitMs = longestMs } = options;
  const [mark, command] = [newMark(), commandIn(args)];
  const words = [...(await argumentsFor(site)), ...args];
  const child = await spawnInTurn(gitProgram(), words, {
    env: { ...environmentFor(site), ...options.env, [mark]: "1" },
    stdio: [
      input === undefined ? "ignore" : "pipe",
      detached ? "ignore" : "pipe",
      detached?.errorsTo ?? "pipe",
    ],
    detached: detached !== undefined,
    windowsHide: true,
  });
  if (child.pid !== undefined) detached?.onSpawn(child.pid);
  // When git stops reading early, its exit code says why.
  child.stdin?.on("error", () => undefined).end(input);
  const work = Promise.all([
    child.stdout?.toArray() ?? [],
    child.stderr?.toArray() ?? [],
    once(child, "close"),
  ]);
  const bounds = { limitMs, signal: detached ? undefined : site.signal };
  const [stdout, stderr] = await withinBounds(work, { child, mark, command }, bounds);
  if (child.signalCode && !detached)
    throw new GitCutShort(`git ${command} was ended by ${child.signalCode}. Start again to carry on.`);
  return {
    ok: child.exitCode === 0,
    exitCode: child.exitCode,
    stdout: Buffer.concat(stdout),
    stderr: Buffer.concat(stderr).toString(),
  };
}

async function argumentsFor({ root, gitDir, index, drivers, settings = [] }: GitSite): Promise<string[]> {
  const all = [
    ...fixedSettings,
    ...(index ? ownIndexSettings : []),
    ...((await drivers?.()) ?? []),
    ...settings,
  ];
  const config = all.flatMap((setting) => ["-c", setting]);
  return ["-C", root, ...(gitDir ? [`--git-dir=${gitDir}`, `--work-tree=${root}`] : []), ...config];
}

function environmentFor({ index }: GitSite): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !misleadingVariable.test(name))),
    LC_ALL: "C",
    LANGUAGE: "en",
    GIT_TERMINAL_PROMPT: "0",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_LITERAL_PATHSPECS: "1",
    GIT_INDEX_FILE: index,
  };
}

function gitProgram(): string {
  const path = findProgram("git", ".EXE");
  if (path) return path;
  throw new UserError(
    l10n.t("Git was not found. Install git 2.34 or later, and make sure that it is on the PATH."),
  );
}
