import * as vscode from "vscode";
import { inert } from "./inert.ts";

/** The second has the chat follow the run. */
export type StartCommand = "ralph.start" | "ralph.startInChat";

export function button(title: string, command: string, ...args: unknown[]): vscode.Command {
  return { title, command, arguments: args };
}

export function showLogButton(): vscode.Command {
  return button(vscode.l10n.t("Show Log"), "ralph.showLog");
}

export function startButton(command: StartCommand, plan?: string): vscode.Command {
  return button(vscode.l10n.t("Start Ralph Loop"), command, { plan });
}

export async function press({ command, arguments: args = [] }: vscode.Command): Promise<void> {
  await vscode.commands.executeCommand(command, ...args);
}

/** Does not wait for the user: a notification may stay unanswered for good. */
export function notify(
  level: "Information" | "Warning" | "Error",
  text: string,
  buttons: vscode.Command[] = [],
): void {
  void vscode.window[`show${level}Message`](inert(text), ...buttons).then(
    (chosen) => chosen && press(chosen),
  );
}
