import prettyMs from "pretty-ms";
import { isRoutine, wordAction, wordState, wordTokens, wordWait } from "../../app/wording/activity.ts";
import { wordPreflight } from "../../app/wording/summaries.ts";
import type { RunEvent } from "../../loop/run/events.ts";
import type { RunState } from "../../loop/run/state.ts";
import { oneLine } from "../../shell/plain-text.ts";
import { indented, MARKS, rowLines } from "./layout.ts";
import { type Level, type Line, prose, type Span, styled } from "./output.ts";

export interface LogEntry {
  /** `step` is info that the live list shows in its own way. */
  level: Level | "step";
  lines: Line[];
}

const WARNING = styled("yellow", "!");
const STEP = MARKS.running;

/** An event as lines that stay on the screen or in a log. Undefined when it has nothing to add. */
export function logEntryFor(event: RunEvent, state: RunState): LogEntry | undefined {
  const task = "task" in event && event.task !== undefined ? state.tasks.get(event.task) : undefined;
  const entry = (level: LogEntry["level"], mark: Span, text: string, detail = ""): LogEntry => ({
    level,
    lines: [
      prose([mark, " "], styled("bold", task ? `${nameOf(task.id)} ` : ""), oneLine(text)),
      ...(detail.trim() ? [[styled("dim", indented(detail))]] : []),
    ],
  });
  switch (event.type) {
    case "run.preflight":
      return { level: "info", lines: [...rowLines(wordPreflight(event.preflight)), ""] };
    case "run.notice":
      return entry("warn", WARNING, event.message);
    case "plan.written":
      return { level: "info", lines: writtenLines(event) };
    case "iteration.started": {
      const usual = state.preflight?.models[0]?.model ?? event.model;
      return task && event.model !== usual
        ? entry("info", STEP, `uses the model ${event.model} for this attempt`)
        : undefined;
    }
    case "task.step": {
      // Only work that was kept can begin past its Executor.
      if (event.step !== "running" && task?.startedAt === event.at)
        return entry("info", STEP, `goes on with the work that was kept: ${wordState(event.step)}`);
      const what =
        event.step === "running" ? `attempt ${event.attempt}: ${task?.title}` : wordState(event.step);
      return entry("step", STEP, what);
    }
    case "task.sent-back":
      return entry("warn", WARNING, `sent back: ${event.summary}`);
    case "task.set-aside":
      return entry("info", MARKS.pending, event.carried ? "goes on in the next task" : "set aside");
    case "task.landed": {
      const cost = task
        ? `${prettyMs(event.at - (task.startedAt ?? event.at))}, ${wordTokens(task.usage)}`
        : "";
      return entry("info", MARKS.done, `landed as ${event.commit.slice(0, 7)}: ${task?.title} (${cost})`);
    }
    case "task.blocked":
      return entry("warn", MARKS.blocked, `blocked: ${event.reason}`);
    case "task.skipped":
      return entry("info", MARKS.skipped, "skipped");
    case "task.hinted":
      return entry("info", STEP, `hint: ${event.text}`);
    case "check.finished":
      // Setup may fail in a project that is yet to be written. Where it matters, a later event says so.
      if (event.setup)
        return entry(
          event.ok ? "step" : "debug",
          STEP,
          `Setup ${event.ok ? "ran" : "failed"}: ${event.command}`,
        );
      return event.ok
        ? entry("step", STEP, `passed: ${event.command}`)
        : entry("step", WARNING, `failed: ${event.command}`);
    case "review.finished":
      return event.passed ? entry("step", STEP, `${event.reviewer} passed it`) : undefined;
    case "tool.started": {
      const action = wordAction(event.tool, event.subject);
      // A question shows itself, if anyone is there to ask.
      return entry(
        action && !task && event.tool !== "ask_user" ? "step" : "debug",
        STEP,
        action ?? event.tool,
      );
    }
    case "tool.finished":
      return entry("debug", STEP, `${event.tool} ${event.ok ? "returned" : "failed"}`, event.output);
    case "model.usage":
      return entry("debug", STEP, `${event.role} on ${event.model}: ${wordTokens(event.usage)}`);
    case "waiting":
      return isRoutine(event.wait)
        ? entry("step", STEP, wordWait(event.wait))
        : entry("warn", WARNING, wordWait(event.wait));
    case "refused":
      return entry("warn", WARNING, `refused: ${event.what}`);
    default:
      return undefined;
  }
}

/** A task with no id of its own goes by its position, which alone would read as a count. */
function nameOf(id: string): string {
  return /^\d+$/.test(id) ? `task ${id}` : oneLine(id);
}

function writtenLines({ tasks, archived }: Extract<RunEvent, { type: "plan.written" }>): Line[] {
  return [
    ...tasks.map(({ id, title, status }) =>
      prose([MARKS[status], " ", styled("bold", oneLine(id)), " "], oneLine(title)),
    ),
    ...(archived ? [`The earlier plan is kept in ${archived}.`] : []),
  ];
}
