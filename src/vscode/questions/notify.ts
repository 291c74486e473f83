import * as vscode from "vscode";
import { openQuestion } from "../../app/wording/open-questions.ts";
import { button, notify } from "../messages.ts";
import type { Ralph } from "../ralph.ts";
import { answerButtons, needsReading } from "./buttons.ts";

/** Beyond this, a notification cuts its buttons' labels short. */
const MAX_BUTTONS_LENGTH = 44;

/** Says that a person is needed. Dismissing that answers nothing: the question stays in the view. */
export function notifyOfQuestions({ board }: Ralph): vscode.Disposable {
  return board.onEvent(({ run, event }) => {
    if (event.type !== "question.asked" || run.inChat || run.elsewhere) return;
    const question = openQuestion(run, event.question);
    const buttons = answerButtons(question);
    const open = (title: string): vscode.Command[] => [
      button(title, "ralph.answer", { question: question.ref }),
    ];
    if (needsReading(question)) return notify("Warning", question.text, open(vscode.l10n.t("Review…")));
    const fit = buttons.map(({ title }) => title).join("").length <= MAX_BUTTONS_LENGTH;
    notify("Warning", question.text, fit ? buttons : open(vscode.l10n.t("Answer…")));
  });
}
