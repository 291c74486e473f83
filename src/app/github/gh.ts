import type * as z from "zod";
import { findProgram } from "../../shell/programs.ts";
import { UserError } from "../../user-error.ts";

const TIMEOUT_MS = 2 * 60_000;
const NEEDS_SIGN_IN = 4;

/** What a user has set for their own terminal must not change what we read. */
const plainOutput = { GH_PROMPT_DISABLED: "1", GH_FORCE_TTY: "", GH_DEBUG: "", CLICOLOR_FORCE: "" };

export interface GhCall {
  args: readonly string[];
  input?: string;
  /** What to tell the user, before gh's own words, when it fails. */
  failure: string;
}

/** The user's own `gh`, which holds their sign-in and knows which repository a folder belongs to. */
export class Gh {
  readonly #cwd: string;
  readonly #signal: AbortSignal;

  constructor(cwd: string, signal: AbortSignal) {
    this.#cwd = cwd;
    this.#signal = signal;
  }

  async text({ args, input = "", failure }: GhCall): Promise<string> {
    // Loaded late, since it is slow to load and most runs never call gh.
    const { execa } = await import("execa");
    this.#signal.throwIfAborted();
    const { failed, exitCode, stdout, stderr, timedOut } = await execa(findGh(), args, {
      cwd: this.#cwd,
      env: plainOutput,
      input,
      reject: false,
      cancelSignal: this.#signal,
      timeout: TIMEOUT_MS,
    });
    this.#signal.throwIfAborted();
    if (!failed) return stdout;
    const cause =
      exitCode === NEEDS_SIGN_IN || /HTTP 401/.test(stderr)
        ? "gh is not signed in to GitHub. Run `gh auth login`, or set GH_TOKEN to a valid token."
        : failure;
    throw new UserError(`${cause}\n\n${timedOut ? "GitHub did not answer in time." : stderr.trim()}`);
  }

  async json<T>(schema: z.ZodType<T>, call: GhCall): Promise<T> {
    return schema.parse(JSON.parse(await this.text(call)));
  }
}

function findGh(): string {
  const path = findProgram("gh");
  if (path) return path;
  throw new UserError(
    "gh, GitHub's command line, was not found. Install it from https://cli.github.com, and run `gh auth login`.",
  );
}
