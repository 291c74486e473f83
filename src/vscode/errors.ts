import * as vscode from "vscode";
import { messageOf, UserError } from "../user-error.ts";
import { showLogButton } from "./messages.ts";
import type { Ralph } from "./ralph.ts";

/** A mistake whose remedy is a click away. */
export class ActionableError extends UserError {
  readonly remedies: vscode.Command[];

  constructor(message: string, ...remedies: vscode.Command[]) {
    super(message);
    this.remedies = remedies;
  }
}

/** The user closed a picker. There is nothing to tell them. */
export class Cancelled extends UserError {
  constructor() {
    super(vscode.l10n.t("Cancelled."));
  }
}

/** What to tell the user of an error. A fault of our own leaves its stack in the log. */
export function explain({ log }: Ralph, error: unknown): { text: string; buttons: vscode.Command[] } {
  if (error instanceof UserError)
    return { text: error.message, buttons: error instanceof ActionableError ? error.remedies : [] };
  log.error(error instanceof Error ? error : String(error));
  return { text: messageOf(error), buttons: [showLogButton()] };
}
