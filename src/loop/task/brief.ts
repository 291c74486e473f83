import { join, relative } from "node:path";
import { type Folder, locate } from "../../agent/tools/folder.ts";
import { outline } from "../../agent/tools/list-files.ts";
import { readForShowing } from "../../agent/tools/text-file.ts";
import { fenced, joined } from "../../plan/markdown/pieces.ts";
import { pathsAt } from "../../repo/contents.ts";
import { generatedAmong } from "../../repo/generated.ts";
import { clip } from "../../shell/clip.ts";
import { excerpt } from "../../shell/excerpt.ts";
import { pathWithin } from "../../shell/paths.ts";
import { taskSection } from "../gates/review-brief.ts";
import { bullets, section } from "../prompt-parts.ts";
import { companionsLine } from "./companions.ts";
import type { Job } from "./job.ts";

/** About 8,000 tokens. */
const MAX_FILES_CHARS = 32_000;
const MAX_FILES = 40;
const MAX_NOTES = 8;
const MAX_NOTE_CHARS = 300;
const MAX_FEEDBACK_CHARS = 8000;
const OUTLINE_LINES = 40;

/** What an Executor is told of its task. Other tasks' bodies stay out, so it does not grow with the plan. */
export async function briefFor(
  job: Job,
  folder: Folder,
  companions: readonly string[],
  room: number,
): Promise<string> {
  const { task, turn, plan, work, loop } = job;
  const changed = work.change.base === work.change.commit ? [] : await changedFiles(job);
  const files = await filesSection([...changed, ...job.tasks.flatMap((each) => each.files)], folder, room);
  const notes = plan.notes.slice(-MAX_NOTES).map((note) => clip(note, MAX_NOTE_CHARS * room));
  const checks = loop.checks.standing.checks(plan).filter((check) => !task.checks.includes(check));
  return joined([
    taskSection(task),
    task.group && `In the plan it stands under: ${clip(task.group, MAX_NOTE_CHARS)}`,
    turn.carried.length > 0 &&
      "The work of these earlier tasks is in place, with tests that do not pass yet:",
    ...turn.carried.map((carried) => `#${taskSection(carried)}`),
    !turn.mayCarry && "No later task can take this over, so needs_next is closed: the checks must pass now.",
    checks.length > 0 && `The loop will also run: ${checks.map((check) => `\`${check}\``).join(", ")}`,
    companionsLine(companions),
    files || section("The project's files", await projectOutline(job)),
    section("Notes from earlier tasks", bullets(notes)),
    guidanceSection(job),
    changed.length > 0 && `Earlier work on this is in place, in: ${changed.slice(0, MAX_FILES).join(", ")}`,
    section(
      "Feedback on the last attempt",
      work.feedback && excerpt(work.feedback, MAX_FEEDBACK_CHARS * room),
    ),
    section("Red before the run, and yours to mend", redChecks(job, room)),
  ]);
}

export function guidanceSection({ work }: Job): string {
  return section("From the user", bullets(work.guidance));
}

/** The files that exist among these: small ones whole, the rest by path and length. */
export async function filesSection(paths: readonly string[], folder: Folder, room: number): Promise<string> {
  const read = async (path: string): Promise<{ path: string; text: string }[]> => {
    const text = await locate(folder, path, "read")
      .then(readForShowing)
      .catch(() => undefined);
    return text === undefined ? [] : [{ path, text }];
  };
  const files = (await Promise.all([...new Set(paths)].slice(0, MAX_FILES).map(read))).flat();
  let left = MAX_FILES_CHARS * room;
  const whole = files
    .toSorted((a, b) => a.text.length - b.text.length)
    .filter(({ text }) => (left -= text.length) >= 0);
  const shown = files.map((file) =>
    whole.includes(file)
      ? `${file.path}\n${fenced(file.text)}`
      : `${file.path} (${file.text.split("\n").length} lines, not shown)`,
  );
  return section("Files", joined(shown));
}

async function changedFiles(job: Job): Promise<string[]> {
  const { diff, change } = await job.candidate();
  const generated = new Set(await generatedAmong(job.loop.repo, change.base, diff));
  const { root, cwd } = job.site;
  return diff.filter((file) => !generated.has(file)).map(({ path }) => relative(cwd, join(root, path)));
}

async function projectOutline({ loop, work, site }: Job): Promise<string> {
  const folder = pathWithin(site.root, site.cwd);
  const prefix = folder ? `${folder}/` : "";
  const paths = (await pathsAt(loop.repo, work.change.base))
    .filter((path) => path.startsWith(prefix))
    .map((path) => path.slice(prefix.length));
  return outline(paths, OUTLINE_LINES).join("\n") || "There are none yet.";
}

function redChecks({ loop }: Job, room: number): string {
  const results = [...loop.checks.standing.onTrial.values()];
  return joined(
    results.map(
      ({ command, output }) => `${command}\n${fenced(excerpt(output, (MAX_FEEDBACK_CHARS * room) / 2))}`,
    ),
  );
}
