import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fenced, joined } from "../../plan/markdown/pieces.ts";
import type { Task } from "../../plan/plan.ts";
import type { FileChange } from "../../repo/change.ts";
import { generatedAmong } from "../../repo/generated.ts";
import type { Repo } from "../../repo/repo.ts";
import { clip } from "../../shell/clip.ts";
import { excerpt } from "../../shell/excerpt.ts";
import { bullets, section } from "../prompt-parts.ts";
import type { CheckResult } from "../run/events.ts";
import { isCheckFile, isTestFile } from "./scripts.ts";
import { addedLines } from "./secrets.ts";

const MAX_DIFF_CHARS = 80_000;
const MAX_LISTED_FILES = 100;
const MAX_RED_OUTPUT_CHARS = 1500;
const SKIPS =
  /\.(skip|only|todo)\b|\bx(it|describe|test)\(|\b(skip|todo): *true|mark\.(skip|xfail)|unittest\.skip|#\[ignore|t\.Skip|@(Disabled|Ignore)/;
const RUNNER_SETTINGS =
  /(^|\/)(\.mocharc|(jest|vitest|playwright|eslint)\.config|\.eslint(rc|ignore)|tsconfig|conftest\.py|pytest\.ini|tox\.ini)[^/]*$/;

export function taskSection({ id, title, text }: Task): string {
  return `# Task ${id}: ${title}\n\n${text.replace(/^#+ .*\n*/, "").trim()}`.trim();
}

/** What a pass needs evidence for. A task that states no criterion is its own. */
export function criteriaOf(tasks: readonly Task[]): string[] {
  return tasks.flatMap(({ criteria, title }) => (criteria.length > 0 ? criteria : [title]));
}

export function verdictSection(tasks: readonly Task[]): string {
  const criteria = criteriaOf(tasks);
  const entries = `Give exactly ${criteria.length} ${criteria.length === 1 ? "entry" : "entries"} in criteria`;
  const listedAbove = tasks.length === 1 && tasks[0]?.criteria.length;
  const list = criteria.map((criterion, at) => `${at + 1}. ${criterion}`).join("\n");
  return listedAbove ? `${entries}, in the task's order.` : `${entries}:\n${list}`;
}

export function checksSection(results: readonly CheckResult[], tasks: readonly Task[], room: number): string {
  const lines = results.map(({ command, ok, output }) =>
    ok
      ? `Passed: ${command}`
      : `Fails, and was never green before this change: ${command}\n${fenced(excerpt(output, MAX_RED_OUTPUT_CHARS * room))}`,
  );
  const manual = tasks.flatMap((task) => task.manual).map((step) => `Left for a person: ${step}`);
  return section(
    "Checks",
    bullets([...(lines.length > 0 ? lines : ["None ran. Only you verify this."]), ...manual]),
  );
}

/** Tests, and what runs them, that the change could have bent to fit. Adding to a test file is not among them. */
export function testsSection(diff: readonly FileChange[]): string {
  const notes = diff.flatMap((file) => {
    const path = file.from ?? file.path;
    if (RUNNER_SETTINGS.test(path)) return [`${path} is ${file.status}, and decides what is checked.`];
    if (!isTestFile(path) && !isCheckFile(path)) return [];
    if (file.status === "deleted") return [`${file.path} is deleted.`];
    if (addedLines(file).some((line) => SKIPS.test(line))) return [`${file.path} now skips tests.`];
    if (file.status === "renamed") return [`${file.from} is moved to ${file.path}.`];
    return file.removed > 0 ? [`${file.path} has lines changed or removed.`] : [];
  });
  return section("Tests to look at closely", bullets(notes.slice(0, MAX_LISTED_FILES)));
}

/** The diff within the model's room, shortest files first, and an honest list of what was left out. */
export async function diffSection(
  repo: Repo,
  { base, diff }: { base: string; diff: readonly FileChange[] },
  logDir: string,
  room: number,
): Promise<string> {
  const generated = new Set(await generatedAmong(repo, base, diff));
  const isOpaque = (file: FileChange): boolean => file.binary || generated.has(file);
  const readable = diff.filter((file) => !isOpaque(file));
  const shown = new Map<FileChange, string>();
  let left = MAX_DIFF_CHARS * room;
  for (const file of readable.toSorted((a, b) => a.patch.length - b.patch.length)) {
    if (left < 400) break;
    shown.set(file, clip(patchOf(file), left));
    left -= shown.get(file)?.length ?? 0;
  }
  const unseen = readable.filter((file) => shown.get(file) !== patchOf(file));
  const whole = join(logDir, "change.diff");
  if (unseen.length > 0) await writeFile(whole, readable.map(patchOf).join("\n"));
  const patches = diff.flatMap((file) => shown.get(file) ?? []).join("\n");
  return section(
    "The change",
    joined([
      patches && fenced(patches, "diff"),
      listed("Generated or binary:", diff.filter(isOpaque)),
      listed(`You have not been shown all of these. Read them, or ${whole}, before you pass:`, unseen),
    ]),
  );
}

function patchOf({ path, from, status, patch }: FileChange): string {
  const hunks = patch.search(/^@@/m);
  const body = hunks === -1 ? patch.replace(/^diff --git .*\n/, "") : patch.slice(hunks);
  return `=== ${from ? `${from} -> ` : ""}${path} (${status})\n${body.trimEnd()}`;
}

function listed(title: string, files: readonly FileChange[]): string {
  const lines = files
    .slice(0, MAX_LISTED_FILES)
    .map((file) => `${file.path} (${file.status}, +${file.added} -${file.removed})`);
  if (files.length > lines.length) lines.push(`and ${files.length - lines.length} more`);
  return lines.length > 0 ? `${title}\n${bullets(lines)}` : "";
}
