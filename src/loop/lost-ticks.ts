import { openPlan, parsePlan } from "../plan/parse.ts";
import type { Mark, PlanFiles, Task } from "../plan/plan.ts";
import { errorsOf } from "../plan/problems.ts";
import { fileAt } from "../repo/contents.ts";
import type { PlanSource } from "../repo/plan-source.ts";
import { landedCommits } from "../repo/repo.ts";
import { TASK_TRAILER } from "./task/commit-message.ts";

/**
 * A stored plan may have its tick on a line that only looks like a status, as version 0.1.0 wrote them. Where the
 * task landed with that very line, PROGRESS.md is given the tick, so that the task does not run again.
 */
export async function restoreTicks(source: PlanSource): Promise<void> {
  const { repo, branch, paths, name } = source;
  const [path] = paths;
  const doubtful = doubtfulIn(source.latest);
  if (path === undefined || doubtful.length === 0) return;
  const commits = await landedCommits(repo, branch, TASK_TRAILER);
  const marks: Mark[] = [];
  for (const { id, key, text } of doubtful) {
    const landing = commits.find(({ values }) => values.includes(id));
    const then = landing && parsePlan((await fileAt(repo, landing.commit, path)) ?? "", { name });
    if (then?.tasks.some((task) => task.text === text)) marks.push({ key, status: "done" });
  }
  if (marks.length > 0) await source.mark(marks);
}

/** The open tasks that have such a line, and of which PROGRESS.md says nothing. */
function doubtfulIn(files: PlanFiles): Task[] {
  const opened = openPlan(files);
  if (!("source" in opened) || errorsOf(opened.plan).length > 0) return [];
  const { plan, reading, progress } = opened;
  return plan.tasks.filter(
    ({ key, status }, at) =>
      status === "pending" && reading.tasks[at]?.doubts?.length && !progress.entries.get(key)?.length,
  );
}
