import type { RunEvent } from "../../loop/run/events.ts";
import type { RunState } from "../../loop/run/state.ts";
import { oneLine } from "../../shell/plain-text.ts";
import { logEntryFor } from "./event-lines.ts";
import { indented, MARKS } from "./layout.ts";
import { type Level, type Line, type Output, styled } from "./output.ts";
import type { Screen } from "./screen.ts";

/** Where a run is shown. */
export interface Terminal {
  output: Output;
  screen: Screen;
  /** The run's state, once it has been started. */
  state: () => RunState;
}

/** Prepares to show a run, and gives the function that takes its events. */
export type View = (terminal: Terminal) => Promise<(event: RunEvent) => void>;

export const jsonView: View =
  async ({ output }) =>
  (event) =>
    output.printJson(event);

/** A live list below what has happened, or where there can be none, a line for each step. */
export const taskView: View = async (terminal) => {
  const { output, screen, state } = terminal;
  const isLive = output.rich && output.shows("info");
  if (isLive) screen.showFooter((await import("./live-list.ts")).liveList(output, state));
  return (event) => printEvent(terminal, event, isLive ? "debug" : "info");
};

/** The classic loop: the model's words as they come, and each tool call. */
export function transcriptView(maxIterations: number | undefined): View {
  return async (terminal) => (event) => {
    if (terminal.output.shows("info")) {
      if (event.type === "model.text") terminal.screen.stream(event.text);
      const lines = transcriptLines(event, maxIterations);
      if (lines) return terminal.screen.print(lines);
    }
    printEvent(terminal, event, "info");
  };
}

function printEvent({ output, screen, state }: Terminal, event: RunEvent, levelOfSteps: Level): void {
  const entry = logEntryFor(event, state());
  if (entry && output.shows(entry.level === "step" ? levelOfSteps : entry.level)) screen.print(entry.lines);
}

function transcriptLines(event: RunEvent, maxIterations: number | undefined): Line[] | undefined {
  switch (event.type) {
    case "iteration.started": {
      const title = `Iteration ${event.iteration} of ${maxIterations}`;
      return [
        ...(event.iteration > 1 ? [""] : []),
        [styled("bold", title), styled("dim", ` (${event.model})`)],
      ];
    }
    case "tool.started":
      return [[MARKS.running, styled("cyan", ` ${event.tool}`), ` ${oneLine(event.subject).slice(0, 200)}`]];
    case "tool.finished":
      return event.ok ? undefined : [[styled("yellow", indented(event.output))]];
    case "check.finished":
      return event.ok
        ? undefined
        : [[MARKS.blocked, ` failed: ${oneLine(event.command)}`], [styled("yellow", indented(event.output))]];
    default:
      return undefined;
  }
}
