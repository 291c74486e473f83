import { type MarkdownReading, readMarkdown } from "../markdown/read-plan.ts";
import { Source } from "../source.ts";

/** A Progress Log only mirrors the tasks of a plan, so beside a plan with none it is left over from another. */
const MIRROR = /^\s*# progress log\s*$/im;

/** A plan that only describes the work, with the checklist of its PROGRESS.md as the tasks. */
export function withTasksOf(progress: string, reading: MarkdownReading): MarkdownReading | undefined {
  if (MIRROR.test(progress.slice(0, 200))) return undefined;
  const { tasks } = readMarkdown(new Source(progress, "PROGRESS.md"));
  const [first] = tasks;
  if (!first || !tasks.every(({ found }) => found.head.signs.length > 0)) return undefined;
  const message = `The plan lists no task, so "${first.title}" and the entries like it in PROGRESS.md were taken as the tasks. If they are another plan's, move that file away.`;
  return {
    ...reading,
    isBorrowed: true,
    // Their status is read, and written, as that of any entry. A record gives no commands to run.
    tasks: tasks.map((task) => ({ ...task, title: task.found.head.title, signs: [], checks: [], line: 1 })),
    problems: [{ severity: "warning", line: 1, message }],
  };
}
