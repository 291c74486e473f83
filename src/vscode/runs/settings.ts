import * as vscode from "vscode";
import { OPTIONS, type Use } from "../../app/options.ts";
import { type Options, settingsFrom } from "../../app/settings.ts";
import type { Settings } from "../../loop/run/settings.ts";
import { messageOf } from "../../user-error.ts";
import type { Project } from "../board/project.ts";
import { ActionableError } from "../errors.ts";
import { button } from "../messages.ts";

/** The folder's `ralph.` settings, with what is given anew for this run. */
export function settingsFor({ folder, cwd }: Project, use: Use, given: Options): Settings {
  const configuration = vscode.workspace.getConfiguration("ralph", folder);
  const set = Object.entries(OPTIONS)
    .filter(([, option]) => option.setting !== false)
    .map(([name]) => [name, configuration.get<unknown>(name)] as const)
    .filter(([, value]) => value !== null && value !== "");
  try {
    return settingsFrom({ ...Object.fromEntries(set), ...given, cwd }, use, (name) => `ralph.${name}`);
  } catch (error) {
    throw settingsError(messageOf(error));
  }
}

/** A setting that no folder can change. An empty one is unset. */
export function setting<Value = string>(name: string): Value | undefined {
  return vscode.workspace.getConfiguration("ralph").get<Value>(name) || undefined;
}

export function settingsError(message: string): ActionableError {
  return new ActionableError(message, button(vscode.l10n.t("Open Settings"), "ralph.openSettings"));
}
