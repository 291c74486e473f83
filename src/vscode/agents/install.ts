import { homedir } from "node:os";
import { basename, isAbsolute, relative, sep } from "node:path";
import * as vscode from "vscode";
import { personalAgents, projectAgents } from "../../agent/agent-folders.ts";
import { installAgents as copyAgents } from "../../app/install-agents.ts";
import { UserError } from "../../user-error.ts";
import { chooseProject } from "../board/choose.ts";
import { inert } from "../inert.ts";
import { notify } from "../messages.ts";
import { pick, required } from "../prompts.ts";
import type { Ralph } from "../ralph.ts";
import { requireTrust } from "../trust.ts";
import { listAgentsAgain, LOCATIONS } from "./installed.ts";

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
      folder: chooseFolder,
    },
  ];
  const target = await pick(targets, vscode.l10n.t("Where should Ralph's four agent files go?"));
  const folder = await target.folder();
  const installed = await copyAgents(folder, mayOverwrite);
  await listAgentsAgain();
  const kept = installed.filter(({ result }) => result === "kept").map(({ path }) => basename(path));
  const message = vscode.l10n.t(
    "Ralph's agents are installed in {0}.",
    vscode.workspace.asRelativePath(folder),
  );
  notify(
    "Information",
    kept.length > 0
      ? `${message} ${vscode.l10n.t("Your own {0} stays as it was.", kept.join(", "))}`
      : message,
  );
}

async function inProject({ board }: Ralph): Promise<string> {
  requireTrust();
  return projectAgents((await chooseProject(board)).folder.uri.fsPath);
}

/** The setting takes only paths from a workspace folder or from the home folder. */
async function chooseFolder(): Promise<string> {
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
