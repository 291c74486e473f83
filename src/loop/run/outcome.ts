import type { Usage } from "../../agent/backend.ts";

export const EXIT_CODES = {
  complete: 0,
  failed: 1,
  blocked: 1,
  cancelled: 2,
  paused: 2,
  "timed-out": 3,
  "limit-reached": 4,
} as const;

/** How a run ends, and why. The reason names the remedy, where there is one. */
export interface End {
  outcome: keyof typeof EXIT_CODES;
  reason: string;
}

export interface Outcome extends End {
  exitCode: number;
  usage: Usage;
  iterations: number;
  durationMs: number;
  /** `checks` is empty for a task that only a Reviewer judged. `manual` is left for a person. */
  landed: { id: string; title: string; commit: string; checks: string[]; manual: string[] }[];
  blocked: { id: string; title: string; reason: string; branch?: string | undefined }[];
  /** Neither done, skipped nor blocked. */
  remaining: { id: string; title: string }[];
  /** Commands and hosts that a model asked for in vain, and MCP servers that were not allowed. */
  refused: string[];
  /** Checks that were allowed to fail, and still do. */
  failingChecks: string[];
  /** The manifests whose dependencies changed, which the user's checkout has yet to install, and how if that is known. */
  staleInstall?: { manifests: string[]; command?: string | undefined } | undefined;
  /** Its URL, when the run was asked for one. */
  pullRequest?: string | undefined;
  /** Only for a fault of our own. */
  stack?: string | undefined;
}

/** Unwinds work that was told to stop. The run already knows why. */
export class Interrupted extends Error {
  override readonly name = "Interrupted";
}
