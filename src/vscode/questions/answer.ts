import * as vscode from "vscode";
import { answerIn, giveAnswer, type OpenQuestion } from "../../app/wording/open-questions.ts";
import { UserError } from "../../user-error.ts";
import { settleHandWork } from "../blocked/branch.ts";
import { onlyOrPicked, type Target } from "../board/choose.ts";
import type { WatchedRun } from "../board/watched-run.ts";
import { inert, inertLine } from "../inert.ts";
import { button, required } from "../messages.ts";
import type { Ralph } from "../ralph.ts";
import { answerButtons, isAboutChange } from "./buttons.ts";

/** A dialog cannot be relied on to show more than this. */
const DIALOG = { characters: 900, lines: 14 };

/** Gives the answer in `text`, or else puts the whole question to the user. */
export async function answer(ralph: Ralph, target: Target): Promise<string | undefined> {
  const question = await chooseQuestion(ralph, target);
  if (target.text === undefined) {
    const chosen = await required(put(ralph, question, answerButtons(question)));
    return vscode.commands.executeCommand<undefined>(chosen.command, ...(chosen.arguments ?? []));
  }
  const given = answerIn(target.text, question);
  if (given === undefined) {
    const labels = question.choices.map(({ label }) => label).join(", ");
    throw new UserError(vscode.l10n.t("That is not one of the answers: {0}.", labels));
  }
  await beforeRetry(question, given);
  if (!(await giveAnswer(question, given))) throw closed();
  return vscode.l10n.t("Answered.");
}

export async function typeAnswer(ralph: Ralph, target: Target): Promise<string | undefined> {
  const question = await chooseQuestion(ralph, target);
  const options = { title: question.freeText, prompt: inertLine(question.text, 2000), ignoreFocusOut: true };
  const text = await required(
    whileOpen(ralph, question, (token) => vscode.window.showInputBox(options, token)),
  );
  return text.trim() ? answer(ralph, { question: question.ref, text }) : undefined;
}

/** For an answer that a model passes on: the user sees the whole question, and that answer alone. */
export async function confirm(ralph: Ralph, { ref }: OpenQuestion, given: string): Promise<boolean> {
  const question = await chooseQuestion(ralph, { question: ref });
  const label = question.choices.find((choice) => choice.answer === given)?.label ?? given;
  const grant = button(inertLine(label), "ralph.answer");
  // This comes up unbidden, so the button that a stray Enter presses must grant nothing.
  const wait = button(vscode.l10n.t("Keep Waiting"), "ralph.answer");
  return (await put(ralph, question, [wait, grant]))?.title === grant.title;
}

async function beforeRetry({ run, asked }: OpenQuestion<WatchedRun>, given: string): Promise<void> {
  if (asked.kind !== "blocked" || given === "skip" || given === "leave") return;
  const shown = run.project.plans.find(({ path }) => path === run.state.planPath);
  if (shown) await settleHandWork(shown, ({ key }) => key === asked.task);
}

async function chooseQuestion(
  { board }: Ralph,
  { question: ref }: Target,
): Promise<OpenQuestion<WatchedRun>> {
  const open = board.questions.filter((question) => ref === undefined || question.ref === ref);
  if (open.length === 0) throw ref ? closed() : new UserError(vscode.l10n.t("No question is waiting."));
  const items = open.map((question) => ({ label: inertLine(question.text), question }));
  return (await onlyOrPicked(items, vscode.l10n.t("Which question?"))).question;
}

/** A dialog where all of it fits in one. Otherwise an editor holds the text, beside a list of the answers. */
async function put(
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
async function whileOpen<T>(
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

function closed(): UserError {
  return new UserError(vscode.l10n.t("That question is no longer open."));
}
