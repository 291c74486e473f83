import { DRY_RUN_FLAG, Flag, flagsFor, PLAN_FLAG } from "./flags.ts";
import type { Invocation } from "./invocation.ts";

export interface CommandRow {
  usage: string;
  summary: string;
  flags?: Flag[];
  examples: string[];
  /** Loaded on demand, so that `--help` and `status` start fast. `perform` gives the exit code. */
  load(): Promise<{ perform: (invocation: Invocation) => Promise<number> }>;
}

export function commandNamed(name: string | undefined): CommandRow | undefined {
  return COMMANDS.find(({ usage }) => usage.split(" ")[0] === name);
}

export const COMMANDS: readonly CommandRow[] = [
  {
    usage: "plan <goal>",
    summary:
      "Have the Planner write PRD.md and PROGRESS.md for a goal, given as text, a file or a GitHub issue.",
    flags: [...flagsFor("plan"), PLAN_FLAG],
    examples: [
      'plan "Add a /health endpoint"',
      "plan idea.md",
      "plan 123",
      'plan --revise "Add rate limiting too"',
    ],
    load: () => import("./commands/plan.ts"),
  },
  {
    usage: "start [plan]",
    summary: "Run or resume a plan: one checked and reviewed commit for each task.",
    flags: [...flagsFor("start"), PLAN_FLAG, DRY_RUN_FLAG],
    examples: [
      "start",
      "start specs/001-export/tasks.md --branch export --timeout 8h",
      "start --base-url http://localhost:11434/v1 --model llama3.2",
    ],
    load: () => import("./commands/start.ts"),
  },
  {
    usage: "run [prompt]",
    summary: "Repeat one prompt, given as text or a file, until the model gives the promise.",
    flags: [...flagsFor("run"), DRY_RUN_FLAG],
    examples: [
      'run "Make the tests pass" --check "npm test"',
      "run task.md --max-iterations 5 --timeout 10m",
    ],
    load: () => import("./commands/run.ts"),
  },
  {
    usage: "status [plan]",
    summary: "List the tasks and their states.",
    flags: [PLAN_FLAG],
    examples: ["status", "status prd.json --json"],
    load: () => import("./commands/status.ts"),
  },
  {
    usage: "stop",
    summary: "Stop the plan that is being run. The work so far is kept.",
    flags: [new Flag("--pause", "Let the tasks under way finish first."), PLAN_FLAG],
    examples: ["stop", "stop --pause"],
    load: () => import("./commands/stop.ts"),
  },
  {
    usage: "hint <text>",
    summary: "Tell the tasks under way something, at their next step.",
    flags: [new Flag("--task <id>", "Tell only this task, now or when it starts."), PLAN_FLAG],
    examples: ['hint "Use the logger in src/log.js"', 'hint --task HEALTH-002 "Keep it short"'],
    load: () => import("./commands/hint.ts"),
  },
  {
    usage: "skip <id>",
    summary: "Skip a task, during a run or between runs.",
    flags: [PLAN_FLAG],
    examples: ["skip HEALTH-002"],
    load: () => import("./commands/skip.ts"),
  },
  {
    usage: "split <id>",
    summary: "Have the Planner put smaller tasks before one that is too big.",
    flags: [
      ...flagsFor("plan", ["model", "plannerModel", "planner", "stallTimeout", "allowHost", "allowMcp"]),
      PLAN_FLAG,
    ],
    examples: ["split HEALTH-001"],
    load: () => import("./commands/split.ts"),
  },
  {
    usage: "review",
    summary: "Review the whole feature against the request, and propose tasks for its gaps.",
    flags: [
      ...flagsFor("start", [
        "model",
        "plannerModel",
        "reviewerModel",
        "maxTokens",
        "timeout",
        "stallTimeout",
        "checkTimeout",
        "sandbox",
        "allowCommand",
        "allowHost",
        "allowMcp",
        "allowAllCommands",
      ]),
      PLAN_FLAG,
    ],
    examples: ["review"],
    load: () => import("./commands/review.ts"),
  },
  {
    usage: "log <id>",
    summary: "Show a task's evidence: its criteria, its checks and its earlier attempts.",
    flags: [
      new Flag("--diff", "Show its change too."),
      new Flag("--transcript", "Show all its steps instead."),
      PLAN_FLAG,
    ],
    examples: ["log HEALTH-001 --diff", "log HEALTH-002 --transcript"],
    load: () => import("./commands/log.ts"),
  },
  {
    usage: "report",
    summary: "Print a report of the plan's runs, as Markdown.",
    flags: [PLAN_FLAG],
    examples: ["report"],
    load: () => import("./commands/report.ts"),
  },
  {
    usage: "undo <id>",
    summary: "Revert a task's commit with a new commit, and reopen the task.",
    flags: [PLAN_FLAG],
    examples: ["undo HEALTH-002"],
    load: () => import("./commands/undo.ts"),
  },
  {
    usage: "install-agents",
    summary: "Copy the agent files to .github/agents, for you to change.",
    flags: [
      new Flag("--global", "Copy them to ~/.copilot/agents instead."),
      new Flag("--mcp", "With --global, register `copilot-ralph mcp` with Copilot CLI without asking."),
      new Flag("--force", "Replace files that you have changed, without asking."),
    ],
    examples: ["install-agents", "install-agents --global"],
    load: () => import("./commands/install-agents.ts"),
  },
  {
    usage: "mcp",
    summary: "Serve the ralph_ tools to Copilot CLI or another MCP client, on standard input and output.",
    flags: flagsFor("start").filter(({ long = "" }) => !["--task", "--until", "--approve"].includes(long)),
    examples: ["mcp", "mcp --model gpt-5 --jobs 2"],
    load: () => import("./commands/mcp.ts"),
  },
  {
    usage: "doctor",
    summary: "Check git, the sign-in or provider, the runtime, the sandbox and the plan.",
    flags: [...flagsFor("plan", ["model"]), PLAN_FLAG],
    examples: ["doctor", "doctor --base-url http://localhost:11434/v1"],
    load: () => import("./commands/doctor.ts"),
  },
  {
    usage: "clean",
    summary: "Remove Ralph's workspaces, journal, unfinished work and remembered answers.",
    examples: ["clean"],
    load: () => import("./commands/clean.ts"),
  },
  {
    usage: "version",
    summary: "Print the versions of Ralph and Node.",
    flags: [new Flag("--short", "Print Ralph's version alone.")],
    examples: ["version --short"],
    load: () => import("./commands/version.ts"),
  },
];
