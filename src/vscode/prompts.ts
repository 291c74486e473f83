// Ways to ask the user. Each rejects with `Cancelled` when it is closed unanswered.
import * as vscode from "vscode";
import { Cancelled } from "./errors.ts";
import { inert, inertLine } from "./inert.ts";

export async function required<T>(answer: Thenable<T | undefined>): Promise<T> {
  const value = await answer;
  if (value === undefined) throw new Cancelled();
  return value;
}

export function pick<Item extends vscode.QuickPickItem>(items: Item[], placeHolder: string): Promise<Item> {
  return required(vscode.window.showQuickPick(items, { placeHolder, ignoreFocusOut: true }));
}

export async function onlyOrPicked<Item extends vscode.QuickPickItem>(
  items: Item[],
  placeHolder: string,
): Promise<Item> {
  const [first, second] = items;
  return first && !second ? first : pick(items, placeHolder);
}

export function inputText(
  options: vscode.InputBoxOptions,
  token?: vscode.CancellationToken,
): Promise<string> {
  return required(vscode.window.showInputBox({ ...options, ignoreFocusOut: true }, token));
}

/** Takes no empty answer. */
export function askForText(title: string, prompt: string): Promise<string> {
  const validateInput = (text: string): string | undefined =>
    text.trim() ? undefined : vscode.l10n.t("Type something, or press Escape.");
  return inputText({ title, prompt, validateInput });
}

/** Resolves to the button that was clicked. */
export function askInDialog(
  level: "Information" | "Warning",
  question: string,
  paragraphs: string[],
  ...buttons: string[]
): Promise<string> {
  const options = { modal: true, detail: inert(paragraphs.join("\n\n")) };
  return required(vscode.window[`show${level}Message`](inertLine(question), options, ...buttons));
}
