export interface Command {
  /** Bash source. */
  command: string;
  cwd: string;
  /** Added to our own environment, from which provider keys are removed. */
  env?: Record<string, string> | undefined;
  timeoutMs: number;
  signal?: AbortSignal | undefined;
  /** Receives all that the command prints. */
  logFile: string;
  /** What a confined command may touch. A shell that is not confined ignores it. */
  reach: Reach;
}

export interface Reach {
  /** Folders that it may write to, beside the package caches. The first is its workspace. */
  writable: string[];
  /** Paths inside those that it may not write to. */
  readOnly: string[];
  /** Its own temporary folder, which is writable. */
  tempDir: string;
}

export interface CommandResult {
  ok: boolean;
  ending: "exited" | "timed-out" | "aborted";
  exitCode: number | undefined;
  /** Standard output and error together, as plain text with secrets masked, cut by `excerpt`. */
  output: string;
  /** Whether `output` is less than the log file holds. */
  cut: boolean;
  durationMs: number;
}

/** Runs commands with no input. When `run` resolves, nothing that the command started is left. */
export interface Shell {
  readonly confined: boolean;
  run(command: Command): Promise<CommandResult>;
}

export interface SandboxOptions {
  /** As `hostAllowed` reads them. A port of this machine is named as `localhost:5432`. */
  allowedHosts: readonly string[];
  /** The user's checkout. */
  cwd: string;
  /** The top of its repository, and the git directory from which workspaces borrow their objects. */
  repository?: readonly string[] | undefined;
  /** Git's settings files that hold a credential. A command in a workspace may not read them. */
  hidden?: readonly string[] | undefined;
}

export interface Sandbox extends Shell {
  /** Works out now how to confine commands to this reach, which the first of them would otherwise wait for. */
  warmUp(reach: Reach): Promise<void>;
  allowHost(host: string): void;
  /** The hosts that commands asked for and that are not allowed. */
  refusedHosts(): string[];
  /** Stops the commands that still run. */
  close(): Promise<void>;
}
