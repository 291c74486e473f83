import * as vscode from "vscode";
import { messageOf, UserError } from "../user-error.ts";
import { inert } from "./inert.ts";
import type { Ralph } from "./ralph.ts";

/** A mistake whose remedy is a click away. */
export class Obstacle extends UserError {
  readonly remedies: vscode.Command[];

  constructor(message: string, ...remedies: vscode.Command[]) {
    super(message);
    this.remedies = remedies;
  }
}

/** The user closed a picker. There is nothing to tell them. */
export class Declined extends UserError {
  constructor() {
    super(vscode.l10n.t("Cancelled."));
  }
}

export async function required<T>(picked: Thenable<T | undefined>): Promise<T> {
  const value = await picked;
  if (value === undefined) throw new Declined();
  return value;
}

export function askForText(title: string, prompt: string): Promise<string> {
  const validateInput = (text: string): string | undefined =>
    text.trim() ? undefined : vscode.l10n.t("Type something, or press Escape.");
  return required(vscode.window.showInputBox({ title, prompt, validateInput, ignoreFocusOut: true }));
}

export function button(title: string, command: string, ...args: unknown[]): vscode.Command {
  return { title, command, arguments: args };
}

export function showLogButton(): vscode.Command {
  return button(vscode.l10n.t("Show Log"), "ralph.showLog");
}

/** Does not wait for the user: a notification may stay unanswered for good. */
export function notify(
  level: "Information" | "Warning" | "Error",
  text: string,
  buttons: vscode.Command[] = [],
): void {
  void vscode.window[`show${level}Message`](inert(text), ...buttons).then(
    (chosen) => chosen && vscode.commands.executeCommand(chosen.command, ...(chosen.arguments ?? [])),
  );
}

/** What to tell the user of an error. A fault of our own leaves its stack in the log. */
export function explain({ log }: Ralph, error: unknown): { text: string; buttons: vscode.Command[] } {
  if (error instanceof UserError)
    return { text: error.message, buttons: error instanceof Obstacle ? error.remedies : [] };
  log.error(error instanceof Error ? error : String(error));
  return { text: messageOf(error), buttons: [showLogButton()] };
}
