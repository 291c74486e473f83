/** What a run was asked for, with defaults filled in. `app/options.ts` declares each one. Times are in ms. */
export interface Settings {
  /** A real, absolute path. */
  cwd: string;

  model: string | undefined;
  plannerModel: string | undefined;
  executorModel: string | undefined;
  reviewerModel: string | undefined;
  escalateModel: string | undefined;

  maxIterations: number | undefined;
  maxTokens: number | undefined;
  timeout: number | undefined;
  stallTimeout: number;

  check: string[];
  checkTimeout: number;
  allowFailingChecks: boolean;

  sandbox: boolean;
  allowCommand: string[];
  allowHost: string[];
  allowMcp: string[];
  allowAllCommands: boolean;

  jobs: number;
  attempts: number;
  task: string[];
  until: string | undefined;
  branch: string | undefined;
  pr: boolean;
  approve: string[];
  approveLandings: boolean;
  finalReview: boolean;

  planner: string | undefined;
  force: boolean;
  revise: boolean;

  promise: string;
  streaming: boolean;
  sessionId: string | undefined;
  systemPrompt: string | undefined;
  systemPromptFile: string | undefined;
  systemPromptMode: "append" | "replace";
}
