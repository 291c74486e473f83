import prettyMs from "pretty-ms";
import { wordAction, wordState, wordTokens, wordWait } from "../../app/wording/activity.ts";
import { wordPreflight } from "../../app/wording/summaries.ts";
import type { RunEvent } from "../../loop/run/events.ts";
import type { RunState } from "../../loop/run/state.ts";
import { indented, MARKS, oneLine, rowLines } from "./layout.ts";
import { type Level, type Line, prose, type Span, toned } from "./output.ts";

export interface Told {
  /** `step` is info that the live list shows in its own way. */
  level: Level | "step";
  lines: Line[];
}

const WARNING = toned("yellow", "!");
const STEP = MARKS.running;

/** An event as lines that stay on the screen or in a log. Undefined when it has nothing to add. */
export function tell(event: RunEvent, state: RunState): Told | undefined {
  const task = "task" in event && event.task !== undefined ? state.tasks.get(event.task) : undefined;
  const say = (level: Told["level"], mark: Span, text: string, detail = ""): Told => ({
    level,
    lines: [
      prose([mark, " "], toned("bold", task ? `${nameOf(task.id)} ` : ""), oneLine(text)),
      ...(detail.trim() ? [[toned("dim", indented(detail))]] : []),
    ],
  });
  switch (event.type) {
    case "run.preflight":
      return { level: "info", lines: [...rowLines(wordPreflight(event.preflight)), ""] };
    case "run.notice":
      return say("warn", WARNING, event.message);
    case "plan.written":
      return { level: "info", lines: writtenLines(event) };
    case "task.step": {
      const what =
        event.step === "running" ? `attempt ${event.attempt}: ${task?.title}` : wordState(event.step);
      return say("step", STEP, what);
    }
    case "task.sent-back":
      return say("warn", WARNING, `sent back: ${event.summary}`);
    case "task.set-aside":
      return say("info", MARKS.pending, event.carried ? "goes on in the next task" : "set aside");
    case "task.landed": {
      const cost = task
        ? `${prettyMs(event.at - (task.startedAt ?? event.at))}, ${wordTokens(task.usage)}`
        : "";
      return say("info", MARKS.done, `landed as ${event.commit.slice(0, 7)}: ${task?.title} (${cost})`);
    }
    case "task.blocked":
      return say("warn", MARKS.blocked, `blocked: ${event.reason}`);
    case "task.skipped":
      return say("info", MARKS.skipped, "skipped");
    case "task.hinted":
      return say("info", STEP, `hint: ${event.text}`);
    case "check.finished":
      // Setup may fail in a project that is yet to be written. Where it matters, a later event says so.
      if (event.setup)
        return say(
          event.ok ? "step" : "debug",
          STEP,
          `Setup ${event.ok ? "ran" : "failed"}: ${event.command}`,
        );
      return event.ok
        ? say("step", STEP, `passed: ${event.command}`)
        : say("step", WARNING, `failed: ${event.command}`);
    case "review.finished":
      return event.passed ? say("step", STEP, `${event.reviewer} passed it`) : undefined;
    case "tool.started": {
      const action = wordAction(event.tool, event.subject);
      // A question shows itself, if anyone is there to ask.
      return say(action && !task && event.tool !== "ask_user" ? "step" : "debug", STEP, action ?? event.tool);
    }
    case "tool.finished":
      return say("debug", STEP, `${event.tool} ${event.ok ? "returned" : "failed"}`, event.output);
    case "model.usage":
      return say("debug", STEP, `${event.role} on ${event.model}: ${wordTokens(event.usage)}`);
    case "waiting":
      return say("warn", WARNING, wordWait(event.wait));
    case "refused":
      return say("warn", WARNING, `refused: ${event.what}`);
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
      prose([MARKS[status], " ", toned("bold", oneLine(id)), " "], oneLine(title)),
    ),
    ...(archived ? [`The earlier plan is kept in ${archived}.`] : []),
  ];
}
