import type { Failure, Usage } from "../../agent/backend.ts";
import type { Status } from "../../plan/plan.ts";
import type { Outcome } from "./outcome.ts";
import type { AskedQuestion } from "./questions.ts";

/** All that happens in a run. `task` is a task's key, which is its id when the plan gives one. */
export type RunEvent = Happening & { at: number };

export type Happening =
  | { type: "run.started"; runId: string; plan?: string; planPath?: string; branch?: string }
  | { type: "run.preflight"; preflight: Preflight }
  | { type: "run.notice"; message: string }
  /** No further task will start. */
  | { type: "run.ending"; reason: string }
  | ({ type: "run.finished" } & Outcome)
  /** At the start, and whenever the plan says something that the events have not. */
  | { type: "plan.read"; tasks: PlannedTask[] }
  | { type: "plan.written"; plan: string; tasks: PlannedTask[]; archived?: string | undefined }
  | { type: "iteration.started"; iteration: number; model: string; task?: string; attempt?: number }
  | { type: "task.step"; task: string; step: Step; attempt: number }
  | { type: "task.reported"; task: string; report: Reported }
  | { type: "task.sent-back"; task: string; gate: Gate; summary: string; feedback: string }
  /** It left without landing, and its work is kept: for the next task if `carried`, else for the next start. */
  | { type: "task.set-aside"; task: string; carried: boolean }
  | {
      type: "task.landed";
      task: string;
      commit: string;
      checks: string[];
      manual: string[];
      with?: string | undefined;
    }
  | { type: "task.blocked"; task: string; reason: string; branch?: string | undefined }
  | { type: "task.skipped"; task: string }
  | { type: "task.hinted"; task?: string | undefined; text: string }
  | { type: "check.started"; task?: string | undefined; command: string; setup: boolean }
  | ({ type: "check.finished"; task?: string | undefined; setup: boolean } & CheckResult)
  | ({ type: "review.finished"; task: string } & Review)
  | ({ type: "model.text"; text: string } & Speaker)
  | ({ type: "model.usage"; model: string; usage: Usage } & Speaker)
  | ({ type: "tool.started"; tool: string; subject: string } & Speaker)
  | ({ type: "tool.finished"; tool: string; subject: string; ok: boolean; output: string } & Speaker)
  /** It lasts until that task's next event. */
  | { type: "waiting"; task?: string | undefined; wait: Wait }
  | { type: "question.asked"; question: AskedQuestion }
  | { type: "question.closed"; id: string; answer?: string | undefined }
  | { type: "refused"; task?: string | undefined; what: string };

export type Step = "running" | "checking" | "reviewing" | "landing";

export type Gate = "executor" | "hook" | "guard" | "check" | "review" | "conflict" | "person";

export interface Speaker {
  task?: string | undefined;
  /** The role's name, such as RalphExecutor. */
  role: string;
}

/** An Executor's report, spelt out so that the library's types need no schema library. */
export interface Reported {
  status: "done" | "already_done" | "needs_next" | "blocked";
  summary: string;
  notes?: string | undefined;
}

export interface PlannedTask {
  key: string;
  id: string;
  title: string;
  status: Status;
  blocker?: string | undefined;
}

export interface CheckResult {
  command: string;
  ok: boolean;
  output: string;
  durationMs: number;
}

export interface Review {
  reviewer: string;
  passed: boolean;
  criteria: { criterion: string; met: boolean; evidence: string }[];
  feedback?: string | undefined;
}

export type Wait =
  | { kind: "provider"; failure: Failure; until?: number | undefined }
  /** `unsaved` when the edits are in an editor, where git does not see them. */
  | { kind: "in-the-way"; paths: string[]; unsaved?: boolean }
  | { kind: "other-checks" }
  | { kind: "workspace" }
  | { kind: "broken-plan"; problem: string };

/** What will happen, shown once before the first request. */
export interface Preflight {
  plan: string;
  branch: string;
  tasks: { id: string; title: string; checks: string[] }[];
  setup: string[];
  checks: string[];
  models: { role: string; model: string }[];
  /** The Executor's model for the last of several attempts. */
  escalateModel?: string | undefined;
  jobs: number;
  commands: CommandPolicy;
  /** The user's changes that tasks will not see. */
  uncommitted: string[];
  /** Where the reading of the plan is unsure. */
  doubts: string[];
}

/** `why` tells why there is no sandbox. */
export type CommandPolicy = { kind: "confined" } | { kind: "all" } | { kind: "ask" | "none"; why: string };
