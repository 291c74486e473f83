import * as vscode from "vscode";
import { ActionableError } from "./errors.ts";
import { button } from "./messages.ts";

export function requireTrust(): void {
  if (vscode.workspace.isTrusted) return;
  throw new ActionableError(
    vscode.l10n.t("Ralph runs nothing in a folder that is not trusted. Trust this one to plan or run in it."),
    button(vscode.l10n.t("Manage Trust"), "workbench.trust.manage"),
  );
}
