// What a scripted model sees and says. One script serves in process, behind vscode.lm and behind HTTP.
export type ScriptedRole = "planner" | "executor" | "reviewer" | "classic";

export interface Seen {
  role: ScriptedRole;
  model: string;
  instructions: string;
  /** The first user message. */
  brief: string;
  /** The id in the brief's `# Task <id>: <title>` heading. */
  task: string | undefined;
  /** How many replies the model has given in this conversation. */
  step: number;
  /** Every tool result so far, oldest first. */
  results: string[];
  /** The newest user message. */
  lastMessage: string;
  tools: string[];
}

export interface Call {
  name: string;
  /** A string is sent as it stands, to script malformed arguments. */
  args: unknown;
}

export type Trouble =
  | "rate-limit"
  | "quota"
  | "sign-in"
  | "context-overflow"
  | "server-error"
  | "unknown-model"
  /** The stream breaks after some text. */
  | "dropped"
  /** The stream stays open and says nothing. */
  | "silent";

/** Prose, one call, several calls, both, or the provider's trouble. */
export type Said =
  | string
  | Call
  | Call[]
  | { text: string; calls: Call[] }
  | { trouble: Trouble; retryAfterMs?: number };

export type Script = (seen: Seen) => Said | Promise<Said>;

export function see(request: {
  model: string;
  instructions: string;
  userMessages: string[];
  step: number;
  results: string[];
  tools: string[];
}): Seen {
  const { userMessages, ...rest } = request;
  const brief = userMessages[0] ?? "";
  const roles = { submit_plan: "planner", finish_task: "executor", submit_review: "reviewer" } as const;
  const role = Object.entries(roles).find(([tool]) => request.tools.includes(tool))?.[1] ?? "classic";
  const task = /^# Task (\S+?):/m.exec(brief)?.[1];
  return { ...rest, role, brief, task, lastMessage: userMessages.at(-1) ?? "" };
}

export function spell(said: Said): { text: string; calls: Call[]; trouble?: Trouble; retryAfterMs?: number } {
  if (typeof said === "string") return { text: said, calls: [] };
  if (Array.isArray(said)) return { text: "", calls: said };
  return "name" in said ? { text: "", calls: [said] } : { text: "", calls: [], ...said };
}

export const call = (name: string, args: unknown = {}): Call => ({ name, args });
export const writeFile = (path: string, content: string) => call("write_file", { path, content });
export const runCommand = (command: string) => call("run_command", { command });
export const finish = (status = "done", summary = "Made the change.", notes?: string) =>
  call("finish_task", { status, summary, notes });

/** A verdict with one entry for each criterion that the Reviewer's brief asks about. */
export function verdict(seen: Seen, met: boolean, feedback?: string) {
  const count = Number(/exactly (\d+) entr/.exec(seen.brief)?.[1] ?? 1);
  const evidence = met ? "The diff shows it." : "The diff does not show it.";
  const criteria = Array.from({ length: count }, () => ({ met, evidence }));
  return call("submit_review", { verdict: met ? "pass" : "fail", criteria, feedback });
}

/** The Executor follows this script, and the Reviewer passes whatever it is shown. */
export const withLenientReviewer =
  (executor: Script): Script =>
  (seen) =>
    seen.role === "reviewer" ? verdict(seen, true) : executor(seen);
