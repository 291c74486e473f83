import * as vscode from "vscode";
import type { OpenQuestion } from "../../app/wording/open-questions.ts";
import { inertLine } from "../inert.ts";
import { button } from "../messages.ts";

const MAX_LABEL_LENGTH = 80;

/** Every way to answer. A button names its question, so it is harmless once that has closed. */
export function answerButtons({ ref, choices, freeText, asked, run }: OpenQuestion): vscode.Command[] {
  const buttons = choices.map(({ answer, label }) =>
    button(inertLine(label, MAX_LABEL_LENGTH), "ralph.answer", { question: ref, text: answer }),
  );
  const typed = freeText ? [button(`${freeText}…`, "ralph.typeAnswer", { question: ref })] : [];
  if (asked.kind !== "blocked") return [...buttons, ...typed];
  const task = { plan: run.state.planPath, task: run.state.tasks.get(asked.task)?.id };
  const byHand = asked.branch ? [button(vscode.l10n.t("Open Its Work"), "ralph.openWork", task)] : [];
  return [...typed, ...byHand, button(vscode.l10n.t("Split It"), "ralph.split", task), ...buttons];
}

/** Whether there is something to read before answering, which a notification has no room for. */
export function needsReading(question: OpenQuestion): boolean {
  return isAboutChange(question) || (question.asked.kind !== "blocked" && Boolean(question.detail));
}

export function isAboutChange({ asked }: OpenQuestion): boolean {
  return asked.kind === "landing" || asked.kind === "checkpoint";
}
