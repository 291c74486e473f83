import { type OpenPlan, openPlan } from "./parse.ts";
import type { Mark, PlanFiles } from "./plan.ts";
import { groupBy } from "./progress/matching.ts";
import { needsEntry, type Standing, updatedProgress } from "./progress/update.ts";
import { restate } from "./signs.ts";

const BLANK_PROGRESS = "# Progress Log\n\n## Tasks\n\n## Blockers\n\n## Notes\n";

/** Records the marks, and brings PROGRESS.md up to date with the plan. Applying them again changes nothing. */
export function applyMarks(files: PlanFiles, marks: readonly Mark[]): PlanFiles {
  const hasProgress = Boolean(files.progress?.trim());
  const opened = openPlan(hasProgress ? files : { ...files, progress: BLANK_PROGRESS });
  if (!("source" in opened) || opened.plan.tasks.length === 0) return files;
  const standings = standingsOf(opened, marks);
  const plan = tickedInPlace(opened, standings);
  const progress = updatedProgress(opened.progress, standings, files.name);
  if (hasProgress || standings.some(needsEntry)) return { ...files, plan, progress };
  // A plan that carries its own status gets a PROGRESS.md only for blockers and notes.
  if (progress === BLANK_PROGRESS) return { ...files, plan };
  return { ...files, plan, progress: progress.replace("## Tasks\n\n", "") };
}

function standingsOf({ plan, reading }: OpenPlan, marks: readonly Mark[]): Standing[] {
  const byKey = groupBy(marks, ({ key }) => key);
  return plan.tasks.map((task, index) => {
    const [own, signs] = [byKey.get(task.key) ?? [], reading.tasks[index]?.signs ?? []];
    return { task, marks: own, status: own.at(-1)?.status ?? task.status, signs };
  });
}

function tickedInPlace({ source }: OpenPlan, standings: Standing[]): string {
  const peers = standings.flatMap(({ signs }) => signs);
  const marked = standings.filter(({ marks }) => marks.length > 0);
  return source.edited(marked.flatMap(({ signs, status }) => restate(source, signs, status, peers)));
}
