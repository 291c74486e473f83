import * as vscode from "vscode";
import { wordAction } from "../../app/wording/activity.ts";
import { wordMilestone } from "../../app/wording/events.ts";
import { openQuestion } from "../../app/wording/open-questions.ts";
import { type Row, wordOutcome, wordPreflight } from "../../app/wording/summaries.ts";
import type { RunEvent } from "../../loop/run/events.ts";
import type { WatchedRun } from "../board/watched-run.ts";
import type { Ralph } from "../ralph.ts";

/** Writes each run's events to the Ralph output channel. */
export function logRuns({ board, log }: Ralph): vscode.Disposable {
  // The classic loop has no tasks to show, so its model's words are logged, a whole reply at a time.
  const replies = new WeakMap<WatchedRun, string>();
  return board.onEvent(({ run, event }) => {
    if (event.type === "model.text") {
      if (run.kind === "run") replies.set(run, (replies.get(run) ?? "") + event.text);
      return;
    }
    const reply = replies.get(run)?.trim();
    replies.delete(run);
    for (const entry of [reply, entryFor(run, event)]) if (entry) log.info(entry);
  });
}

function entryFor(run: WatchedRun, event: RunEvent): string | undefined {
  const who = ("task" in event && event.task && run.state.tasks.get(event.task)?.id) || "Ralph";
  switch (event.type) {
    case "run.preflight":
      return lines(vscode.l10n.t("What will happen:"), ...rowLines(wordPreflight(event.preflight)));
    case "run.finished":
      return lines(event.reason, ...rowLines(wordOutcome(event)), event.stack);
    case "tool.started":
      return `${who}: ${wordAction(event.tool, event.subject) ?? event.tool}`;
    case "check.finished":
      return event.ok
        ? vscode.l10n.t("{0}: {1} passed.", who, event.command)
        : lines(vscode.l10n.t("{0}: {1} failed.", who, event.command), event.output);
    case "question.asked": {
      const { text, detail } = openQuestion(run, event.question);
      return lines(text, detail);
    }
    case "question.closed":
      return event.answer && vscode.l10n.t("Answered: {0}", event.answer);
    default:
      return wordMilestone(event, run.state);
  }
}

function rowLines(rows: readonly Row[]): string[] {
  return rows.flatMap(({ label, items }) => items.map((item) => `  ${label}: ${item}`));
}

function lines(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join("\n");
}
