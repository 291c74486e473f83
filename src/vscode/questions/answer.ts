import * as vscode from "vscode";
import { answerIn, giveAnswer, type OpenQuestion } from "../../app/wording/open-questions.ts";
import { UserError } from "../../user-error.ts";
import { prepareRetry } from "../blocked/branch.ts";
import type { Target } from "../board/choose.ts";
import type { WatchedRun } from "../board/watched-run.ts";
import { inertLine } from "../inert.ts";
import { button, press } from "../messages.ts";
import { inputText, onlyOrPicked, required } from "../prompts.ts";
import type { Ralph } from "../ralph.ts";
import { answerButtons } from "./buttons.ts";
import { showQuestion, whileOpen } from "./show.ts";

/** Gives the answer in `text`, or else puts the whole question to the user. */
export async function answer(ralph: Ralph, target: Target): Promise<string | undefined> {
  const question = await chooseQuestion(ralph, target);
  if (target.text === undefined) {
    await press(await required(showQuestion(ralph, question, answerButtons(question))));
    return undefined;
  }
  const given = answerIn(target.text, question);
  if (given === undefined) {
    const labels = question.choices.map(({ label }) => label).join(", ");
    throw new UserError(vscode.l10n.t("That is not one of the answers: {0}.", labels));
  }
  await beforeRetry(question, given);
  if (!(await giveAnswer(question, given))) throw noLongerOpen();
  return vscode.l10n.t("Answered.");
}

export async function typeAnswer(ralph: Ralph, target: Target): Promise<string | undefined> {
  const question = await chooseQuestion(ralph, target);
  const options = { title: question.freeText, prompt: inertLine(question.text, 2000) };
  const text = await whileOpen(ralph, question, (token) => inputText(options, token));
  return text.trim() ? answer(ralph, { question: question.ref, text }) : undefined;
}

/** For an answer that a model passes on: the user sees the whole question, and that answer alone. */
export async function confirm(ralph: Ralph, { ref }: OpenQuestion, given: string): Promise<boolean> {
  const question = await chooseQuestion(ralph, { question: ref });
  const label = question.choices.find((choice) => choice.answer === given)?.label ?? given;
  const grant = button(inertLine(label), "ralph.answer");
  // This comes up unbidden, so the button that a stray Enter presses must grant nothing.
  const wait = button(vscode.l10n.t("Keep Waiting"), "ralph.answer");
  return (await showQuestion(ralph, question, [wait, grant])) === grant;
}

async function beforeRetry({ run, asked }: OpenQuestion<WatchedRun>, given: string): Promise<void> {
  if (asked.kind !== "blocked" || given === "skip" || given === "leave") return;
  const shown = run.project.planOf(run.state);
  if (shown) await prepareRetry(shown, ({ key }) => key === asked.task);
}

async function chooseQuestion(
  { board }: Ralph,
  { question: ref }: Target,
): Promise<OpenQuestion<WatchedRun>> {
  const open = board.questions.filter((question) => ref === undefined || question.ref === ref);
  if (open.length === 0) throw ref ? noLongerOpen() : new UserError(vscode.l10n.t("No question is waiting."));
  const items = open.map((question) => ({ label: inertLine(question.text), question }));
  return (await onlyOrPicked(items, vscode.l10n.t("Which question?"))).question;
}

export function noLongerOpen(): UserError {
  return new UserError(vscode.l10n.t("That question is no longer open."));
}
