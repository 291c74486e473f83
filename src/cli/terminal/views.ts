import type { RunEvent } from "../../loop/run/events.ts";
import type { RunState } from "../../loop/run/state.ts";
import { tell } from "./event-lines.ts";
import { indented, MARKS, oneLine } from "./layout.ts";
import { liveList } from "./live-list.ts";
import { type Line, type Output, toned } from "./output.ts";
import type { Screen } from "./screen.ts";

/** Begins to show a run, and gives the function that takes its events. */
export type View = (state: RunState, screen: Screen, output: Output) => (event: RunEvent) => void;

/** A live list below what has happened, or where there can be none, a line for each step. */
export const taskView: View = (state, screen, output) => {
  const isLive = output.rich && output.shows("info");
  if (isLive) screen.showFooter((size) => liveList(state, size, Date.now()));
  return (event) => {
    const told = tell(event, state);
    if (told && output.shows(told.level === "step" ? (isLive ? "debug" : "info") : told.level))
      screen.print(told.lines);
  };
};

/** The classic loop: the model's words as they come, and each tool call. */
export function transcriptView(maxIterations: number | undefined): View {
  return (state, screen, output) => (event) => {
    const told = tell(event, state);
    if (output.shows("info")) {
      if (event.type === "model.text") screen.stream(event.text);
      const own = transcriptLines(event, maxIterations);
      if (own) return screen.print(own);
    }
    if (told && output.shows(told.level === "step" ? "info" : told.level)) screen.print(told.lines);
  };
}

function transcriptLines(event: RunEvent, maxIterations: number | undefined): Line[] | undefined {
  switch (event.type) {
    case "iteration.started": {
      const title = `Iteration ${event.iteration} of ${maxIterations}`;
      return [
        ...(event.iteration > 1 ? [""] : []),
        [toned("bold", title), toned("dim", ` (${event.model})`)],
      ];
    }
    case "tool.started":
      return [[MARKS.running, toned("cyan", ` ${event.tool}`), ` ${oneLine(event.subject).slice(0, 200)}`]];
    case "tool.finished":
      return event.ok ? undefined : [[toned("yellow", indented(event.output))]];
    case "check.finished":
      return event.ok
        ? undefined
        : [[MARKS.blocked, ` failed: ${oneLine(event.command)}`], [toned("yellow", indented(event.output))]];
    default:
      return undefined;
  }
}
