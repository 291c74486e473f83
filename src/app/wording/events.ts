import * as l10n from "@vscode/l10n";
import type { RunEvent } from "../../loop/run/events.ts";
import type { RunState } from "../../loop/run/state.ts";
import { isRoutine, wordWait } from "./activity.ts";

/** One plain line for an event that someone who follows a run should hear of. Undefined for the small steps. */
export function wordMilestone(event: RunEvent, state: RunState): string | undefined {
  const task = "task" in event && event.task !== undefined ? state.tasks.get(event.task) : undefined;
  const id = task?.id ?? "Ralph";
  switch (event.type) {
    case "run.notice":
      return event.message;
    case "iteration.started": {
      const { iteration, attempt = 1, model } = event;
      if (!task) return l10n.t("Iteration {0} has begun.", iteration);
      if (attempt === 1) return l10n.t("{0} has begun: {1}", id, task.title);
      return model === state.preflight?.escalateModel
        ? l10n.t("{0} is on attempt {1}, with {2}.", id, attempt, model)
        : l10n.t("{0} is on attempt {1}.", id, attempt);
    }
    case "task.sent-back":
      return l10n.t("{0} was sent back: {1}", id, event.summary);
    case "task.landed":
      return l10n.t("{0} landed as {1}.", id, event.commit.slice(0, 7));
    case "task.blocked":
      return l10n.t("{0} is blocked: {1}", id, event.reason);
    case "task.skipped":
      return l10n.t("{0} was skipped.", id);
    case "task.hinted":
      return l10n.t("{0} was given a hint: {1}", id, event.text);
    case "waiting":
      return isRoutine(event.wait) ? undefined : `${id}: ${wordWait(event.wait)}`;
    case "refused":
      return l10n.t("Refused: {0}", event.what);
    case "plan.written":
      return event.archived && l10n.t("The earlier plan is kept in {0}.", event.archived);
    default:
      return undefined;
  }
}
