import type { RunEvent } from "../../loop/run/events.ts";
import { emptyState, fold, isUnderWay, type RunState, type TaskActivity } from "../../loop/run/state.ts";
import type { Lane, Phase } from "./document.ts";

/** Folds a run's events, and notes when each task passed from one phase to the next. */
export function replay(events: readonly RunEvent[]): { state: RunState; lanes: Lane[] } {
  const state = emptyState();
  const start = events[0]?.at ?? 0;
  const length = Math.max((events.at(-1)?.at ?? 0) - start, 1);
  const lanes = new Map<string, Lane & { phase?: Phase | undefined }>();

  for (const event of events) {
    const closing = event.type === "question.closed" ? state.questions.get(event.id) : undefined;
    fold(state, event);
    const about = closing ?? (event.type === "question.asked" ? event.question : event);
    const task = "task" in about && about.task !== undefined ? state.tasks.get(about.task) : undefined;
    const phase = task && phaseOf(task, state);
    if (!task || phase === lanes.get(task.key)?.phase) continue;

    const lane = lanes.get(task.key) ?? { label: task.id, spans: [] };
    const now = (event.at - start) / length;
    const open = lane.phase && lane.spans.at(-1);
    if (open) open.to = now;
    if (phase) lane.spans.push({ phase, from: now, to: 1 });
    lanes.set(task.key, { ...lane, phase });
  }
  return { state, lanes: [...lanes.values()].map(({ label, spans }) => ({ label, spans })) };
}

function phaseOf(task: TaskActivity, { questions }: RunState): Phase | undefined {
  if (
    task.wait ||
    [...questions.values()].some((question) => "task" in question && question.task === task.key)
  )
    return "waiting";
  return isUnderWay(task.state) ? task.state : undefined;
}
