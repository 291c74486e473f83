import { backendFor, modelSourceFrom } from "../app/model-source.ts";
import type { Use } from "../app/options.ts";
import type { RunHandle } from "../app/runs.ts";
import { settingsFrom } from "../app/settings.ts";
import { wordOutcome } from "../app/wording/summaries.ts";
import type { Outcome } from "../loop/run/outcome.ts";
import type { Host } from "../loop/run/run.ts";
import type { Settings } from "../loop/run/settings.ts";
import { interruption } from "./interruptions.ts";
import type { Invocation } from "./invocation.ts";
import { rowLines } from "./terminal/layout.ts";
import { type Output, prose, styled } from "./terminal/output.ts";
import { Screen } from "./terminal/screen.ts";
import { jsonView, taskView, type Terminal, type View } from "./terminal/views.ts";

/** What differs between the commands that start a run. */
export interface RunCommand {
  start(host: Host): RunHandle;
  view?: View;
  /** What to type next. */
  nextSteps(outcome: Outcome): string[] | Promise<string[]>;
}

export function settingsOf({ flags, cwd }: Invocation, use: Use): Settings {
  return settingsFrom({ ...flags, cwd }, use);
}

/** Shows a run from its first event to its summary, and gives the exit code. */
export async function runInTerminal(
  { flags, cwd, output }: Invocation,
  command: RunCommand,
): Promise<number> {
  const source = modelSourceFrom(flags, process.env);
  const screen = new Screen(output);
  const terminal: Terminal = { output, screen, state: () => run.state };
  const ask = output.attended ? (await import("./terminal/asker.ts")).asker(cwd, terminal) : undefined;
  const onEvent = await (output.json ? jsonView : (command.view ?? taskView))(terminal);

  const interrupted = interruption();
  if (!output.json) interrupted.addEventListener("abort", () => announceStop(screen));
  const signal = AbortSignal.any([interrupted, output.closed]);
  const backend = backendFor(source);
  const run: RunHandle = command.start({ backend, face: "a terminal", signal, onEvent, ask });

  const outcome = await run.finished;
  screen.close();
  const [nextSteps] = await Promise.all([command.nextSteps(outcome), backend.close()]);
  summarise(outcome, nextSteps, output);
  return outcome.exitCode;
}

function announceStop(screen: Screen): void {
  screen.close();
  screen.print([[styled("yellow", "Stopping. Press Ctrl+C again to quit at once.")]]);
}

function summarise(outcome: Outcome, next: string[], output: Output): void {
  const { exitCode, reason, iterations } = outcome;
  const failed = outcome.outcome === "failed";
  const rows = [
    ...wordOutcome(outcome),
    { label: "Iterations", items: iterations > 0 ? [String(iterations)] : [] },
    { label: "Next", items: next },
  ].filter(({ items }) => items.length > 0);
  const headline = failed ? [] : [prose([], styled(exitCode === 0 ? "green" : "yellow", reason))];
  if (failed) output.printError(outcome);
  if (!output.json && headline.length + rows.length > 0) output.print(["", ...headline, ...rowLines(rows)]);
}
