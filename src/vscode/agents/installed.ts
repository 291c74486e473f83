import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import * as vscode from "vscode";
import { personalAgents, projectAgents } from "../../agent/agent-folders.ts";

const ROLES = ["planner", "coordinator", "executor", "reviewer"];
export const LOCATIONS = "agentFilesLocations";

/** An installed agent file would stand beside ours in the picker, so a context key hides ours. */
export function hideInstalledAgents(): vscode.Disposable[] {
  const watcher = vscode.workspace.createFileSystemWatcher("**/ralph-*.agent.md", false, true);
  const update = (): void => void setKeys(isInstalled);
  update();
  return [
    watcher,
    watcher.onDidCreate(update),
    watcher.onDidDelete(update),
    vscode.workspace.onDidChangeWorkspaceFolders(update),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration(`chat.${LOCATIONS}`) && update(),
    ),
  ];
}

/** VS Code does not watch a folder that is new, but lists the agents again when a key changes. */
export async function listAgentsAgain(): Promise<void> {
  await setKeys(() => false);
  await setKeys(isInstalled);
}

function isInstalled(role: string): boolean {
  const roots = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
  const listed = Object.entries(vscode.workspace.getConfiguration("chat").get<object>(LOCATIONS) ?? {});
  const further = listed.flatMap(([path, isOn]) => {
    if (!isOn) return [];
    return path.startsWith("~/")
      ? [join(homedir(), path.slice(2))]
      : roots.map((root) => resolve(root, path));
  });
  return [...roots.map(projectAgents), personalAgents(), ...further].some((folder) =>
    existsSync(join(folder, `ralph-${role}.agent.md`)),
  );
}

async function setKeys(valueOf: (role: string) => boolean): Promise<void> {
  for (const role of ROLES)
    await vscode.commands.executeCommand("setContext", `ralph.installed.${role}`, valueOf(role));
}
