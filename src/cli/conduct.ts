import { backendFor, modelSourceFrom } from "../app/model-source.ts";
import type { Use } from "../app/options.ts";
import type { RunHandle } from "../app/runs.ts";
import { settingsFrom } from "../app/settings.ts";
import { wordOutcome } from "../app/wording/summaries.ts";
import type { RunEvent } from "../loop/run/events.ts";
import type { Outcome } from "../loop/run/outcome.ts";
import type { Host } from "../loop/run/run.ts";
import type { Settings } from "../loop/run/settings.ts";
import { interruption } from "./interruptions.ts";
import type { Invocation } from "./invocation.ts";
import { asker } from "./terminal/asker.ts";
import { rowLines } from "./terminal/layout.ts";
import { type Output, prose, toned } from "./terminal/output.ts";
import { Screen } from "./terminal/screen.ts";
import { taskView, type View } from "./terminal/views.ts";

/** One kind of run, as the terminal needs to know it. */
export interface Story {
  begin(host: Host): RunHandle;
  view?: View;
  /** What to type next. */
  next(outcome: Outcome): string[] | Promise<string[]>;
}

export function settingsOf({ flags }: Invocation, use: Use): Settings {
  return settingsFrom({ ...flags, cwd: flags.workingDir }, use);
}

/** Runs a story in this terminal, from its first event to its summary, and gives the exit code. */
export async function conduct(
  { flags, output }: Invocation,
  { cwd }: Settings,
  story: Story,
): Promise<number> {
  const backend = backendFor(modelSourceFrom(flags, process.env));
  const screen = new Screen(output);
  const interrupted = interruption();
  const run: RunHandle = story.begin({
    backend,
    face: "a terminal",
    signal: AbortSignal.any([interrupted, output.closed]),
    onEvent: (event) => show(event),
    ask: output.attended ? asker(cwd, screen, output, () => run.state) : undefined,
  });
  const show = output.json
    ? (event: RunEvent) => output.data(event)
    : (story.view ?? taskView)(run.state, screen, output);
  if (!output.json) {
    interrupted.addEventListener("abort", () => {
      screen.close();
      screen.print([[toned("yellow", "Stopping. Press Ctrl+C again to quit at once.")]]);
    });
  }

  const outcome = await run.finished;
  screen.close();
  await backend.close();
  summarise(outcome, await story.next(outcome), output);
  return outcome.exitCode;
}

function summarise(outcome: Outcome, next: string[], output: Output): void {
  const { exitCode, reason, iterations } = outcome;
  const failed = outcome.outcome === "failed";
  const rows = [
    ...wordOutcome(outcome),
    { label: "Iterations", items: iterations > 0 ? [String(iterations)] : [] },
    { label: "Next", items: next },
  ].filter(({ items }) => items.length > 0);
  const headline = failed ? [] : [prose([], toned(exitCode === 0 ? "green" : "yellow", reason))];
  if (failed) output.complain(outcome);
  if (!output.json && headline.length + rows.length > 0) output.print(["", ...headline, ...rowLines(rows)]);
}
