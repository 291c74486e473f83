import * as l10n from "@vscode/l10n";
import type { Failure, Usage } from "../../agent/backend.ts";
import { tokensOf } from "../../agent/usage.ts";
import type { Wait } from "../../loop/run/events.ts";
import type { Doing, TaskState } from "../../loop/run/state.ts";

export function wordState(state: TaskState): string {
  switch (state) {
    case "pending":
      return l10n.t("pending");
    case "running":
      return l10n.t("under way");
    case "checking":
      return l10n.t("checking");
    case "reviewing":
      return l10n.t("in review");
    case "landing":
      return l10n.t("landing");
    case "done":
      return l10n.t("done");
    case "blocked":
      return l10n.t("blocked");
    case "skipped":
      return l10n.t("skipped");
  }
}

/** One line, such as "editing src/app.js" or why it waits. Undefined between steps. */
export function wordDoing({ wait, action }: Doing): string | undefined {
  return wait ? wordWait(wait) : action && wordAction(action.tool, action.subject);
}

export function wordAction(tool: string, subject: string): string | undefined {
  const what = subject.trim().split("\n", 1)[0]?.slice(0, 200) ?? "";
  switch (tool) {
    case "read_file":
    case "fetch_url":
      return l10n.t("reading {0}", what);
    case "list_files":
      return l10n.t("listing files");
    case "search":
      return l10n.t("searching for {0}", what);
    case "write_file":
    case "edit_file":
      return l10n.t("editing {0}", what);
    case "delete_file":
      return l10n.t("deleting {0}", what);
    case "move_file":
      return l10n.t("moving {0}", what);
    case "setup":
      return `${l10n.t("Setup")}: ${what}`;
    case "ask_user":
      return l10n.t("asking you");
    default:
      return what || undefined;
  }
}

/** A wait that comes all the time is worth showing, and not worth telling. */
export function isRoutine({ kind }: Wait): boolean {
  return kind === "other-checks" || kind === "workspace";
}

export function wordWait(wait: Wait): string {
  switch (wait.kind) {
    case "in-the-way":
      // The files come first, since a row or a notification shows only the beginning.
      return wait.unsaved
        ? l10n.t(
            "{0}: waiting for you to revert your unsaved edits, or to save and commit them",
            wait.paths.join(", "),
          )
        : l10n.t("{0}: waiting for you to commit or undo your changes", wait.paths.join(", "));
    case "other-checks":
      return l10n.t("waiting for other checks, since one must run alone");
    case "workspace":
      return l10n.t("waiting for its workspace to be set up");
    case "broken-plan":
      return l10n.t("waiting for the plan to be mended: {0}", wait.problem);
    case "provider": {
      const cause = wordCause(wait.failure);
      return wait.until === undefined
        ? l10n.t("{0}, trying again", cause)
        : l10n.t("{0}, trying again at {1}", cause, new Date(wait.until).toLocaleTimeString());
    }
  }
}

/** Such as "12.3k". */
export function wordCount(count: number): string {
  if (count < 1000) return String(count);
  return count < 999_950 ? `${(count / 1000).toFixed(1)}k` : `${(count / 1e6).toFixed(2)}M`;
}

export function wordTokens(usage: Usage): string {
  return l10n.t("{0} tokens", wordCount(tokensOf(usage)));
}

function wordCause({ kind }: Failure): string {
  if (kind === "rate-limit") return l10n.t("rate limited");
  return kind === "stall" ? l10n.t("the model went silent") : l10n.t("the provider failed");
}
