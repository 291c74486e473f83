import { resolve } from "node:path";
import * as vscode from "vscode";
import { wordAction, wordDoing } from "../../app/wording/activity.ts";
import { wordMilestone } from "../../app/wording/events.ts";
import { openQuestion } from "../../app/wording/open-questions.ts";
import { wordOutcome, wordPreflight } from "../../app/wording/summaries.ts";
import type { RunEvent } from "../../loop/run/events.ts";
import type { Outcome } from "../../loop/run/outcome.ts";
import type { AskedQuestion } from "../../loop/run/questions.ts";
import type { RunState } from "../../loop/run/state.ts";
import type { WatchedRun } from "../board/watched-run.ts";
import { button } from "../messages.ts";
import { answerButtons, needsReading } from "../questions/buttons.ts";
import type { Ralph } from "../ralph.ts";
import { nextSteps } from "../runs/next-steps.ts";
import { nameOf, tasksUnderWay } from "../tasks.ts";
import type { Reply } from "./reply.ts";

const ICONS: Partial<Record<RunEvent["type"], string>> = {
  "iteration.started": "play",
  "task.sent-back": "discard",
  "task.landed": "pass",
  "task.blocked": "error",
  waiting: "watch",
};

/** One message to a participant, and the response to it. */
export interface Turn {
  request: vscode.ChatRequest;
  context: vscode.ChatContext;
  reply: Reply;
  token: vscode.CancellationToken;
}

/** Shows a run's events as they happen, until it ends, the user moves on, or `isOver`. Cancelling stops only a Planner. */
export async function narrate(
  ralph: Ralph,
  watched: WatchedRun,
  { reply, context, token }: Turn,
  isOver: (event: RunEvent) => boolean = () => false,
): Promise<void> {
  let listeners: vscode.Disposable[] = [];
  let step: string | undefined;
  await new Promise<void>((end) => {
    listeners = [
      token.onCancellationRequested(() => end()),
      ralph.board.onEvent(({ run, event }) => {
        if (run !== watched) return;
        if (event.type === "run.finished" || isOver(event)) end();
        else if (showEvent(run, event, reply)) step = undefined;
      }),
      ralph.board.onChange(({ runs }) => {
        if (!runs.includes(watched)) return end();
        if (watched.kind === "plan") return;
        // VS Code holds the user's next message back until this response ends, and says so only in this way.
        if ("yieldRequested" in context && context.yieldRequested) return end();
        const now = stepOf(watched.state);
        if (now && now !== step) reply.progress(now);
        step = now;
      }),
    ];
  });
  for (const listener of listeners) listener.dispose();
  const { outcome } = watched.state;
  if (token.isCancellationRequested && watched.kind === "plan") await watched.steer({ type: "stop" });
  else if (outcome && !token.isCancellationRequested) await showOutcome(ralph, watched, outcome, reply);
}

/** Chat has no room for a diff, so a landing is reviewed in the editor. */
export function ask(run: WatchedRun, asked: AskedQuestion, reply: Reply): void {
  const question = openQuestion(run, asked);
  const review = button(vscode.l10n.t("Review…"), "ralph.answer", { question: question.ref });
  reply.question(question, needsReading(question) && !question.detail ? [review] : answerButtons(question));
}

/** Whether the event was worth showing. */
function showEvent(run: WatchedRun, event: RunEvent, reply: Reply): boolean {
  if (event.type === "run.preflight") {
    reply.rows(wordPreflight(event.preflight));
  } else if (event.type === "question.asked") {
    ask(run, event.question, reply);
  } else if (event.type === "tool.finished" && run.kind === "plan") {
    if (event.ok && event.tool === "read_file")
      reply.reference(run.project.uriOf(resolve(run.project.cwd, event.subject)));
  } else if (event.type === "tool.started" && run.kind === "plan") {
    reply.progress(wordAction(event.tool, event.subject) ?? vscode.l10n.t("writing the plan"));
  } else {
    // A blocked task is told of by the question that follows.
    const milestone = event.type === "task.blocked" ? undefined : wordMilestone(event, run.state);
    if (!milestone) return false;
    reply.say(milestone, ICONS[event.type] ?? "info");
  }
  return true;
}

/** Leaves each task's step to the view, since chat would keep a line for every change. */
function stepOf(state: RunState): string | undefined {
  const asking = [...state.questions.values()].map((asked) => "task" in asked && asked.task);
  const working = tasksUnderWay(state).filter(({ key }) => !asking.includes(key));
  const parts = [
    working.length > 0 && `${working.map(({ id }) => id).join(", ")}: ${vscode.l10n.t("under way")}`,
    asking.length > 0 && vscode.l10n.t("waiting for your answer"),
  ];
  return parts.filter(Boolean).join(" · ") || wordDoing(state);
}

async function showOutcome({ board }: Ralph, run: WatchedRun, outcome: Outcome, reply: Reply): Promise<void> {
  await board.refresh();
  reply.say(outcome.reason, outcome.outcome === "complete" ? "check-all" : "info");
  if (run.kind !== "plan") {
    reply.rows(wordOutcome(outcome));
  } else if (outcome.outcome === "complete") {
    const tasks = run.project.planOf(run.state)?.plan.tasks ?? [];
    reply.list(tasks.map(nameOf));
    reply.say(vscode.l10n.t("Read it and edit it as you like, or ask RalphPlanner for a change."));
  }
  reply.buttons(nextSteps(run, outcome, { start: "ralph.startInChat", review: "ralph.reviewInChat" }));
}
