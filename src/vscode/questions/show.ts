import * as vscode from "vscode";
import type { OpenQuestion } from "../../app/wording/open-questions.ts";
import type { WatchedRun } from "../board/watched-run.ts";
import { inert, inertLine } from "../inert.ts";
import type { Ralph } from "../ralph.ts";
import { isAboutChange } from "./buttons.ts";

/** A dialog cannot be relied on to show more than this. */
const DIALOG = { characters: 900, lines: 14 };

/** A dialog where all of it fits in one. Otherwise an editor holds the text, beside a list of the answers. */
export async function showQuestion(
  ralph: Ralph,
  question: OpenQuestion<WatchedRun>,
  buttons: vscode.Command[],
): Promise<vscode.Command | undefined> {
  const { text, detail = "", asked } = question;
  const whole = `${text}\n\n${detail}`.trim();
  const fits = whole.length <= DIALOG.characters && whole.split("\n").length <= DIALOG.lines;
  // The list hangs over the editor's first lines.
  const margin = "\n".repeat(buttons.length + 2);
  const showsChange =
    isAboutChange(question) && (await (await import("../history/changes.ts")).showAskedChange(question));
  if (!fits) {
    await ralph.documents.show(`${vscode.l10n.t("Question")}.ralph`, margin + whole);
  } else if (!showsChange && asked.kind !== "model" && asked.kind !== "blocked") {
    return vscode.window.showWarningMessage(inert(text), { modal: true, detail }, ...buttons);
  }
  const items = buttons.map((command) => ({ label: command.title, command }));
  const options = {
    title: inertLine(text, 400),
    placeHolder: vscode.l10n.t("Choose an answer"),
    ignoreFocusOut: true,
  };
  return (await whileOpen(ralph, question, (token) => vscode.window.showQuickPick(items, options, token)))
    ?.command;
}

/** Closes a picker when its question is answered somewhere else, or is no longer asked. */
export async function whileOpen<T>(
  { board }: Ralph,
  { ref }: OpenQuestion,
  show: (token: vscode.CancellationToken) => Thenable<T>,
): Promise<T> {
  const closing = new vscode.CancellationTokenSource();
  const listener = board.onChange(
    ({ questions }) => questions.some((each) => each.ref === ref) || closing.cancel(),
  );
  try {
    return await show(closing.token);
  } finally {
    listener.dispose();
    closing.dispose();
  }
}
