import type { Usage } from "../../agent/backend.ts";
import { addUsage, noUsage } from "../../agent/usage.ts";
import type { Status } from "../../plan/plan.ts";
import type { PlannedTask, Preflight, RunEvent, Step, Wait } from "./events.ts";
import type { Outcome } from "./outcome.ts";
import type { AskedQuestion } from "./questions.ts";

export type TaskState = Status | Step;

/** What a task, or the run outside any task, is doing. */
export interface Doing {
  /** The tool call or check under way. */
  action?: { tool: string; subject: string } | undefined;
  wait?: Wait | undefined;
}

export interface TaskActivity extends Doing {
  key: string;
  id: string;
  title: string;
  state: TaskState;
  attempt: number;
  usage: Usage;
  startedAt?: number | undefined;
  endedAt?: number | undefined;
  landed?: { commit: string; checks: string[]; manual: string[] } | undefined;
  blocker?: string | undefined;
  /** The branch that holds a blocked task's work. */
  branch?: string | undefined;
}

/** A run as its events tell it. Every view is drawn from this. */
export interface RunState extends Doing {
  runId?: string | undefined;
  plan?: string | undefined;
  planPath?: string | undefined;
  startedAt?: number | undefined;
  preflight?: Preflight | undefined;
  /** By key, in the plan's order. */
  tasks: Map<string, TaskActivity>;
  iteration: number;
  usage: Usage;
  /** Open questions by id, oldest first. */
  questions: Map<string, AskedQuestion>;
  refused: Set<string>;
  /** Why no further task will start. */
  ending?: string | undefined;
  outcome?: Outcome | undefined;
}

export function emptyState(): RunState {
  return { tasks: new Map(), iteration: 0, usage: noUsage, questions: new Map(), refused: new Set() };
}

export function closes(state: TaskState): boolean {
  return state === "done" || state === "skipped";
}

export function isUnderWay(state: TaskState): state is Step {
  return state === "running" || state === "checking" || state === "reviewing" || state === "landing";
}

/** Folds in place, since a run of hundreds of tasks streams thousands of events a second. */
export function fold(state: RunState, event: RunEvent): void {
  const key = "task" in event ? event.task : undefined;
  const task = key === undefined ? undefined : state.tasks.get(key);
  foldRun(state, event);
  if (task) foldTask(task, event);
  foldDoing(task ?? state, event);
  // A wait outside any task is over when some task moves.
  if (event.type === "task.step") state.wait = undefined;
}

function foldRun(state: RunState, event: RunEvent): void {
  switch (event.type) {
    case "run.started":
      Object.assign(state, {
        runId: event.runId,
        plan: event.plan,
        planPath: event.planPath,
        startedAt: event.at,
      });
      return;
    case "run.preflight":
      state.preflight = event.preflight;
      return;
    case "run.ending":
      state.ending = event.reason;
      return;
    case "run.finished":
      state.outcome = event;
      return;
    case "plan.read":
      state.tasks = new Map(
        event.tasks.map((task) => [task.key, asPlanned(task, state.tasks.get(task.key))]),
      );
      return;
    case "iteration.started":
      state.iteration = event.iteration;
      return;
    case "model.usage":
      state.usage = addUsage(state.usage, event.usage);
      return;
    case "question.asked":
      state.questions.set(event.question.id, event.question);
      return;
    case "question.closed":
      state.questions.delete(event.id);
      return;
    case "refused":
      state.refused.add(event.what);
      return;
    default:
  }
}

function foldTask(task: TaskActivity, event: RunEvent): void {
  const end = (state: Status): void => void Object.assign(task, { state, endedAt: event.at });
  switch (event.type) {
    case "task.step":
      Object.assign(task, {
        state: event.step,
        attempt: event.attempt,
        endedAt: undefined,
        blocker: undefined,
      });
      task.startedAt ??= event.at;
      return;
    case "model.usage":
      task.usage = addUsage(task.usage, event.usage);
      return;
    case "task.landed":
      task.landed = { commit: event.commit, checks: event.checks, manual: event.manual };
      return end("done");
    case "task.blocked":
      Object.assign(task, { blocker: event.reason, branch: event.branch });
      return end("blocked");
    case "task.skipped":
      return end("skipped");
    case "task.set-aside":
      return end("pending");
    default:
  }
}

function foldDoing(doing: Doing, event: RunEvent): void {
  if (event.type === "task.hinted") return;
  doing.wait = event.type === "waiting" ? event.wait : undefined;
  if (event.type === "tool.started") doing.action = { tool: event.tool, subject: event.subject };
  else if (event.type === "check.started")
    doing.action = { tool: event.setup ? "setup" : "check", subject: event.command };
  else if (/^(task\.|tool\.finished|check\.finished)/.test(event.type)) doing.action = undefined;
}

function asPlanned({ status, ...planned }: PlannedTask, known: TaskActivity | undefined): TaskActivity {
  const state = known && isUnderWay(known.state) ? known.state : status;
  return { attempt: 0, usage: noUsage, ...known, ...planned, state };
}
