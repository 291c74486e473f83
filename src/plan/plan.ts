import type { Size } from "./size.ts";

/** The two texts that hold a plan and its record, exactly as stored (a BOM and CRLF included). */
export interface PlanFiles {
  /** The plan's path as shown to the user, such as `PRD.md` or `specs/001-export/tasks.md`. */
  name: string;
  plan: string;
  /** PROGRESS.md, when there is one. */
  progress?: string | undefined;
}

export type Status = "pending" | "done" | "blocked" | "skipped";

export interface Task {
  /** The id that the plan gives, else the task's position from 1. */
  id: string;
  /** Names the same task after others are inserted or moved. It is the id, when the plan gives one. */
  key: string;
  title: string;
  /** The task's whole source text, without its status marks. */
  text: string;
  /** The title and prose: the text less criteria, verification and other fields. */
  description: string;
  criteria: string[];
  /** Verification commands that can run unattended. */
  checks: string[];
  /** Verification steps left for a person, such as a dev server or a browser. */
  manual: string[];
  /** The ids that the plan states. */
  dependsOn: string[];
  /**
   * The keys that it waits for directly, stated or implied by order and phases. Waiting is transitive, so
   * these lists stay short: ask `readyTasks`.
   */
  waitsFor: string[];
  /** Paths that the text names. They may not exist. */
  files: string[];
  /** The heading or parent item that it stands under, such as a phase. */
  group?: string | undefined;
  /** Lower goes first. Only prd.json gives one. */
  priority?: number | undefined;
  size?: Size | undefined;
  model?: string | undefined;
  /** A person must approve this task's result before the tasks that wait for it start. */
  needsApproval: boolean;
  status: Status;
  /** Why it is blocked, as PROGRESS.md has it. */
  blocker?: string | undefined;
  /** Where it starts in the plan, from 1. */
  line: number;
}

export interface Problem {
  /** An error stops a run. A warning says where the reading is unsure. */
  severity: "error" | "warning";
  line: number;
  /** The cause and the remedy, without the file and line. */
  message: string;
}

export interface Plan {
  name: string;
  title: string;
  /** What every task should know: the overview, constraints and other sections. No tick changes it. */
  context: string;
  /** What the user first asked for, in their own words. It is not part of the context. */
  request?: string | undefined;
  setup: string[];
  checks: string[];
  tasks: Task[];
  /** The notes in PROGRESS.md, oldest first. */
  notes: string[];
  problems: Problem[];
}

/** A change to one task's record. It is plain data, so that it can be applied again after a crash. */
export interface Mark {
  key: string;
  status: Status;
  /** Goes under Blockers while the task is blocked. */
  reason?: string | undefined;
  /** Goes under Notes. */
  note?: string | undefined;
}
