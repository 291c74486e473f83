import type { Change } from "../../repo/change.ts";

/** What only a person can decide. `task` is a task's key. Each comment lists the answers. */
export type Question =
  /** `yes` or `no`. */
  | { kind: "git-init"; folder: string }
  /** `ask`, `all` or `none`: how the model's own commands are approved where there is no sandbox. */
  | { kind: "command-policy"; why: string; commands: string[] }
  /** `yes` or `no`: whether the commands of a plan that was made from this issue may run. */
  | { kind: "issue-commands"; issue: string; commands: string[]; confined: boolean }
  /** `yes` or `no`: whether the Planner may add these commands to a plan that is being run with no sandbox. */
  | { kind: "new-commands"; plan: string; commands: string[] }
  /** `yes` or `no`: whether the Planner may remove these open tasks from a plan that is being run. */
  | { kind: "removed-tasks"; plan: string; tasks: string[] }
  /** `copy` (when there are ignored files), `unconfined` (when confined), `allow` or `try`. */
  | {
      kind: "red-check";
      command: string;
      stage?: string;
      output: string;
      ignored: string[];
      confined: boolean;
    }
  /** `once`, `always`, `no`, or any other text as the reason for a no. */
  | { kind: "command"; task?: string; command: string; prefixes: string[] }
  /** `once`, `always` or `no`. */
  | { kind: "host"; task?: string; host: string }
  /** `yes` or `no`: whether these roles may use an MCP server, for as long as it is so defined. */
  | {
      kind: "mcp-server";
      server: string;
      roles: string[];
      file: string;
      remote: boolean;
      definition: string[];
    }
  /** Any text. */
  | { kind: "model"; task?: string; text: string; suggestions: string[] }
  /** `retry`, `skip`, `leave`, or any other text as a note for the next attempt. */
  | { kind: "blocked"; task: string; reason: string; branch?: string }
  /** `yes` to land it, `no` to hold it, or any other text as feedback. */
  | { kind: "landing"; task: string; change: Change }
  /** `yes` or `no`: whether the tasks that wait for this finished one may start. */
  | { kind: "checkpoint"; task: string }
  /** `replace`, `revise` or `no`. */
  | { kind: "unfinished-plan"; plan: string; open: number }
  /** `yes` or `no`: whether to add these tasks to the plan. */
  | { kind: "gaps"; plan: string; gaps: string; tasks: { id: string; title: string; commands: string[] }[] };

export type AskedQuestion = Question & { id: string };

/** Resolves to undefined when nobody answers. The signal fires when the answer is no longer needed. */
export type Ask = (question: AskedQuestion, signal: AbortSignal) => Promise<string | undefined>;
