import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, isAbsolute, join, relative, resolve, sep } from "node:path";
import * as vscode from "vscode";
import { personalAgents, projectAgents } from "../agent/agent-folders.ts";
import { UserError } from "../user-error.ts";
import { chooseProject, requireTrust } from "./board/choose.ts";
import { inert } from "./inert.ts";
import { notify, required } from "./messages.ts";
import type { Ralph } from "./ralph.ts";

const ROLES = ["planner", "coordinator", "executor", "reviewer"];
const LOCATIONS = "agentFilesLocations";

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

export async function installAgents(ralph: Ralph): Promise<void> {
  const targets = [
    { label: vscode.l10n.t("This Project"), description: ".github/agents", folder: () => inProject(ralph) },
    {
      label: vscode.l10n.t("All My Projects"),
      description: "~/.copilot/agents",
      folder: async () => personalAgents(),
    },
    {
      label: vscode.l10n.t("Another Folder…"),
      description: `chat.${LOCATIONS}`,
      detail: vscode.l10n.t("For chat only. The loop reads agent files from the two folders above."),
      folder: elsewhere,
    },
  ];
  const placeHolder = vscode.l10n.t("Where should Ralph's four agent files go?");
  const folder = await (await required(vscode.window.showQuickPick(targets, { placeHolder }))).folder();
  const installed = await (await import("../app/install-agents.ts")).installAgents(folder, mayOverwrite);

  // VS Code does not watch a folder that is new, but lists the agents again when a key changes.
  await setKeys(() => false);
  await setKeys(isInstalled);
  const kept = installed.filter(({ result }) => result === "kept").map(({ path }) => basename(path));
  const told = vscode.l10n.t("Ralph's agents are installed in {0}.", vscode.workspace.asRelativePath(folder));
  notify(
    "Information",
    kept.length > 0 ? `${told} ${vscode.l10n.t("Your own {0} stays as it was.", kept.join(", "))}` : told,
  );
}

async function inProject({ board }: Ralph): Promise<string> {
  requireTrust();
  return projectAgents((await chooseProject(board)).folder.uri.fsPath);
}

/** The setting takes only paths from a workspace folder or from the home folder. */
async function elsewhere(): Promise<string> {
  const [uri] = await required(
    vscode.window.showOpenDialog({
      canSelectFiles: false,
      canSelectFolders: true,
      openLabel: vscode.l10n.t("Install Here"),
    }),
  );
  const folder = uri?.fsPath ?? "";
  const root = uri && vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath;
  const path = relative(root ?? homedir(), folder).replaceAll(sep, "/");
  if (!path || path.split("/")[0] === ".." || isAbsolute(path)) {
    throw new UserError(
      vscode.l10n.t(
        "VS Code looks for agents only in folders inside the workspace or your home folder. Choose one of those.",
      ),
    );
  }
  if (root) requireTrust();
  const chat = vscode.workspace.getConfiguration("chat");
  const known = chat.inspect<object>(LOCATIONS)?.[root ? "workspaceValue" : "globalValue"];
  await chat.update(LOCATIONS, { ...known, [root ? path : `~/${path}`]: true }, !root);
  return folder;
}

async function mayOverwrite(path: string): Promise<boolean> {
  const replace = { title: vscode.l10n.t("Replace It") };
  const keep = { title: vscode.l10n.t("Keep Mine"), isCloseAffordance: true };
  const message = vscode.l10n.t("You have changed {0}. Replace it with Ralph's own?", basename(path));
  return (
    (await vscode.window.showWarningMessage(inert(message), { modal: true, detail: path }, replace, keep)) ===
    replace
  );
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
