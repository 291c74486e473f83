import type { Settings } from "../loop/run/settings.ts";

export type Use = "plan" | "start" | "run";

export type Option = {
  /** The kinds of run that it applies to. */
  uses: readonly Use[];
  description: string;
  /** False for what is given anew for each run, and so is no VS Code setting. */
  setting?: false;
} & (
  | { kind: "text"; value: string; default?: string }
  | { kind: "list"; value: string }
  | { kind: "switch"; default: boolean }
  | { kind: "choice"; choices: readonly string[]; default: string }
  | { kind: "count"; max: number; default?: number; defaultForRun?: number }
  | { kind: "duration"; default?: string; defaultForRun?: string }
);

const all = ["plan", "start", "run"] as const;
const loops = ["start", "run"] as const;
const start = ["start"] as const;
const run = ["run"] as const;

/** Each option, once. `maxTokens` is `--max-tokens` in the CLI and `ralph.maxTokens` in VS Code. */
export const OPTIONS: Readonly<Record<Exclude<keyof Settings, "cwd">, Option>> = {
  model: { kind: "text", value: "name", uses: all, description: "The model for every role." },
  plannerModel: { kind: "text", value: "name", uses: all, description: "The Planner's model." },
  executorModel: { kind: "text", value: "name", uses: all, description: "The Executor's model." },
  reviewerModel: { kind: "text", value: "name", uses: all, description: "The Reviewers' model." },
  escalateModel: {
    kind: "text",
    value: "name",
    uses: start,
    description: "A stronger model for a task's last attempt.",
  },

  maxIterations: {
    kind: "count",
    max: 1e6,
    defaultForRun: 10,
    uses: loops,
    description: "Stop after this many Executor conversations.",
  },
  maxTokens: {
    kind: "count",
    max: 1e12,
    uses: loops,
    description: "Stop after this many tokens, input plus output.",
  },
  timeout: {
    kind: "duration",
    defaultForRun: "30m",
    uses: loops,
    description: "Stop after this long, such as 90s, 30m or 1h30m.",
  },
  stallTimeout: {
    kind: "duration",
    default: "5m",
    uses: all,
    description: "Try a request again after this much silence from the model.",
  },

  check: {
    kind: "list",
    value: "command",
    uses: loops,
    description: "A command that must pass, in place of the plan's checks or the inferred ones.",
  },
  checkTimeout: {
    kind: "duration",
    default: "15m",
    uses: loops,
    description: "The time limit of one check or Setup command.",
  },
  allowFailingChecks: {
    kind: "switch",
    default: false,
    uses: start,
    description: "Go on without a check that is red before the run, until it first passes.",
  },

  sandbox: {
    kind: "switch",
    default: true,
    uses: loops,
    description: "Confine commands where the system can. Otherwise a model's commands need approval.",
  },
  allowCommand: {
    kind: "list",
    value: "prefix",
    uses: loops,
    description: "A command that a model may run without approval where there is no sandbox.",
  },
  allowHost: {
    kind: "list",
    value: "host",
    uses: all,
    description: "A host that commands and fetch_url may reach, beside the package registries.",
  },
  allowMcp: {
    kind: "list",
    value: "server",
    uses: ["plan", "start"],
    setting: false,
    description: "An MCP server that roles may use without a question. It runs outside the sandbox.",
  },
  allowAllCommands: {
    kind: "switch",
    default: false,
    uses: loops,
    description: "Run a model's commands with no sandbox and no questions.",
  },

  jobs: { kind: "count", max: 32, default: 3, uses: start, description: "How many tasks run at once." },
  attempts: {
    kind: "count",
    max: 20,
    default: 3,
    uses: start,
    description: "How many attempts a task gets before it is blocked.",
  },
  task: { kind: "list", value: "id", uses: start, setting: false, description: "Run only this task." },
  until: {
    kind: "text",
    value: "id",
    uses: start,
    setting: false,
    description: "Run the tasks up to and including this one.",
  },
  branch: {
    kind: "text",
    value: "name",
    uses: start,
    setting: false,
    description: "Switch to this branch first, creating it if new.",
  },
  pr: {
    kind: "switch",
    default: false,
    uses: start,
    setting: false,
    description: "Push the run's branch, and open or update a pull request with gh.",
  },
  approve: {
    kind: "list",
    value: "id",
    uses: start,
    setting: false,
    description: "Approve this finished task, so that the ones after it can start.",
  },
  approveLandings: {
    kind: "switch",
    default: false,
    uses: start,
    description: "Show each task's change, and wait for approval before it lands.",
  },
  finalReview: {
    kind: "switch",
    default: false,
    uses: start,
    description: "When every task is done, review the whole feature against the request.",
  },

  planner: {
    kind: "text",
    value: "name",
    uses: ["plan"],
    setting: false,
    description: "A further Planner, from a ralph-*-planner.agent.md file.",
  },
  force: {
    kind: "switch",
    default: false,
    uses: ["plan"],
    setting: false,
    description: "Replace an unfinished plan. A copy is kept.",
  },
  revise: {
    kind: "switch",
    default: false,
    uses: ["plan"],
    setting: false,
    description: "Change the existing plan, keeping finished tasks and your edits.",
  },

  promise: {
    kind: "text",
    value: "phrase",
    default: "任務完成！🥇",
    uses: run,
    description: "The phrase with which the model ends the classic loop.",
  },
  streaming: {
    kind: "switch",
    default: true,
    uses: run,
    setting: false,
    description: "Show the model's text as it comes.",
  },
  sessionId: {
    kind: "text",
    value: "id",
    uses: run,
    setting: false,
    description: "Continue this Copilot conversation, creating it if new.",
  },
  systemPrompt: {
    kind: "text",
    value: "text or file",
    uses: run,
    setting: false,
    description: "A system prompt, or a .md or .txt file that holds one.",
  },
  systemPromptFile: {
    kind: "text",
    value: "file",
    uses: run,
    setting: false,
    description: "A system prompt template, in which {{PROMISE}} stands for the phrase.",
  },
  systemPromptMode: {
    kind: "choice",
    choices: ["append", "replace"],
    default: "append",
    uses: run,
    setting: false,
    description: "Whether your system prompt follows ours or replaces it.",
  },
};

export function flagOf(name: string): string {
  return `--${name.replaceAll(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export function defaultOf(option: Option, use: Use): string | number | boolean | undefined {
  if (use === "run" && "defaultForRun" in option) return option.defaultForRun;
  return "default" in option ? option.default : undefined;
}
