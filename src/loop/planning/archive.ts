import { mkdir, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { sectionNamed } from "../../plan/labels.ts";
import { sentenceOf } from "../../plan/markdown/blocks.ts";
import { readInline } from "../../plan/markdown/inline.ts";
import { ListEditor } from "../../plan/markdown/list-editor.ts";
import { openPlan } from "../../plan/parse.ts";
import type { PlanFiles } from "../../plan/plan.ts";
import { labelOf } from "../../plan/progress.ts";

/** Copies a plan that is about to be replaced to a folder beside it that git ignores, and gives that folder. */
export async function archive(planPath: string, files: PlanFiles, runId: string): Promise<string> {
  const archives = join(dirname(planPath), ".ralph", "archive");
  const folder = join(archives, runId);
  await mkdir(folder, { recursive: true });
  await writeFile(join(archives, ".gitignore"), "*\n");
  await writeFile(join(folder, basename(planPath)), files.plan);
  if (files.progress !== undefined) await writeFile(join(folder, "PROGRESS.md"), files.progress);
  return folder;
}

/** PROGRESS.md less this plan's ticks, blockers and notes. */
export function progressWithout(files: PlanFiles): string | undefined {
  const opened = openPlan(files);
  if (!("source" in opened)) return files.progress;
  const { source, root, sections, entries, blockers } = opened.progress;
  const labels = opened.plan.tasks.map((task) => `${labelOf(task)}:`);
  const notes = sections
    .filter(({ text }) => sectionNamed(text) === "notes")
    .flatMap(({ children }) => children)
    .filter((note) => labels.some((label) => readInline(sentenceOf(note)).startsWith(label)));
  const listed = [...[...entries.values()].flat(), ...blockers.values()].map(({ block }) => block);
  const editor = new ListEditor(source, root);
  for (const block of [...listed, ...notes]) if (block.kind !== "section") editor.remove(block);
  return editor.result();
}
