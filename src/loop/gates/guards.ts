import type { Report } from "../../agent/tools/finish-task.ts";
import type { FileChange } from "../../repo/change.ts";
import { pathsAt } from "../../repo/contents.ts";
import { generatedAmong } from "../../repo/generated.ts";
import { type Repo } from "../../repo/repo.ts";
import { digest } from "../digest.ts";
import { bullets } from "../prompt-parts.ts";
import type { Candidate } from "./checks.ts";
import { type Objection, objection } from "./objection.ts";
import { addedLines, leaksIn, secretIn } from "./secrets.ts";

const OUTPUT_FOLDER =
  /^(?:.*?\/)??(node_modules|__pycache__|\.venv|venv|\.next|\.pytest_cache|[\w.-]+\.egg-info|coverage|dist|build|target|out|obj)\//;
/** Source lives in folders with these names too, so only many files there look like output. */
const AMBIGUOUS_FOLDER = /^(coverage|build|target|out|obj)$/;
const MANY_FILES = 10;
const MAX_NEW_FILES = 400;
const MAX_NEW_FILE_CHARS = 1_000_000;

/** What code can tell is wrong with a change, before any check or Reviewer is spent on it. */
export async function guard(
  repo: Repo,
  candidate: Candidate,
  report: Report,
  inherited?: string,
): Promise<Objection | undefined> {
  return (
    emptiness(candidate.diff, report, inherited) ??
    markers(candidate) ??
    (await bulk(repo, candidate)) ??
    (await secrets(candidate))
  );
}

/** Equal for the same edits, whichever commit they stand on. */
export function signatureOf(diff: readonly FileChange[]): string {
  return digest(
    diff.map(({ path, status, binary, patch }) => [
      path,
      status,
      binary ? patch : patch.match(/^([+-]|new mode).*/gm),
    ]),
  );
}

/** `inherited` is the signature of the work that earlier tasks carried into this one. */
export function emptiness(
  diff: readonly FileChange[],
  { status }: Report,
  inherited?: string,
): Objection | undefined {
  if (status === "already_done" || (diff.length > 0 && signatureOf(diff) !== inherited)) return undefined;
  return objection(
    "guard",
    `The Executor reported ${status}, but changed nothing.`,
    "Edits to the plan files and to ignored files do not count, and git keeps no empty folder without a .gitkeep. Make the change, or report already_done if the code meets every criterion as it is.",
  );
}

function markers({ diff, tasks }: Candidate): Objection | undefined {
  if (tasks.some(({ text }) => text.includes("<<<<<<<"))) return undefined;
  const marked = diff.filter((file) => addedLines(file).some((line) => /^(<{7}|>{7})(\s|$)/.test(line)));
  if (marked.length === 0) return undefined;
  const summary = `Conflict markers are left in ${marked.map(({ path }) => path).join(", ")}.`;
  return objection("guard", summary, "Resolve each conflict, keeping what both sides meant.");
}

async function secrets({ diff }: Candidate): Promise<Objection | undefined> {
  const leaks = await leaksIn(diff);
  if (leaks.length === 0) return undefined;
  return objection(
    "guard",
    `The change would commit a secret in ${leaks.map(({ path }) => path).join(", ")}.`,
    bullets(leaks.map(({ path, what }) => `${path}: ${what}`)),
    "Read secrets from the environment, and list their names in .env.example. Put an environment file in .gitignore.",
  );
}

/** The report becomes the commit's message, and a note or a blocker in PROGRESS.md. */
export async function secretInReport({
  summary,
  notes,
  commit_subject,
}: Report): Promise<Objection | undefined> {
  const what = await secretIn([commit_subject, summary, notes].join("\n"), "report.txt");
  return what === undefined
    ? undefined
    : objection("guard", `The report holds ${what}.`, "Report again without it.");
}

async function bulk(repo: Repo, { diff, change, tasks }: Candidate): Promise<Objection | undefined> {
  const added = diff.filter(({ status }) => status === "added");
  const isAskedFor = (path: string): boolean => tasks.some(({ description }) => description.includes(path));
  const folders = outputFolders(added).filter((folder) => !isAskedFor(folder));
  const tracked = folders.length > 0 ? await pathsAt(repo, change.base) : [];
  const bulky = added.filter((file) => isBulky(file) && !isAskedFor(file.path));
  const generated = await generatedAmong(repo, change.base, bulky);
  const suspects = [
    ...folders.filter((folder) => !tracked.some((path) => path.startsWith(folder))),
    ...bulky.filter((file) => file.binary || !generated.includes(file)).map(({ path }) => path),
    ...(added.length > MAX_NEW_FILES ? [`${added.length} new files`] : []),
  ];
  if (suspects.length === 0) return undefined;
  const summary = `The change adds what looks like build output: ${suspects.slice(0, 5).join(", ")}.`;
  return objection("guard", summary, "Delete it, or put it in .gitignore.");
}

function outputFolders(added: readonly FileChange[]): string[] {
  const counts = new Map<string, number>();
  for (const { path } of added) {
    const [folder, name = ""] = OUTPUT_FOLDER.exec(path) ?? [];
    if (folder)
      counts.set(folder, (counts.get(folder) ?? 0) + (AMBIGUOUS_FOLDER.test(name) ? 1 : MANY_FILES));
  }
  return [...counts].flatMap(([folder, weight]) => (weight >= MANY_FILES ? [folder] : []));
}

function isBulky({ path, patch, binary }: FileChange): boolean {
  return binary ? /\.(o|a|so|pyc|class|exe|dll|dylib)$/.test(path) : patch.length > MAX_NEW_FILE_CHARS;
}
