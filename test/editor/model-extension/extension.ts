// Runs inside VS Code: offers the scripted models, and carries out what the test process asks of the editor.
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import * as vscode from "vscode";
import type { Script } from "../../support/script.ts";
import { link } from "../harness/link.ts";
import { provider } from "./provider.ts";
import { ownActivationMs, vitals } from "./vitals.ts";

export function activate(context: vscode.ExtensionContext) {
  const { port, ...offer } = JSON.parse(readFileSync(context.asAbsolutePath("setup.json"), "utf8"));
  let script: Script = (seen) => ask("answer", seen);
  context.subscriptions.push(
    vscode.lm.registerLanguageModelChatProvider(
      "test",
      provider(offer, (seen) => script(seen)),
    ),
  );
  const ask = link(connect(port, "127.0.0.1"), {
    execute: vscode.commands.executeCommand,
    configure: (key: string, value: unknown) => vscode.workspace.getConfiguration().update(key, value, true),
    hasCommand: async (id: string) => (await vscode.commands.getCommands()).includes(id),
    listModels: async () => (await vscode.lm.selectChatModels()).map((model) => model.id),
    openFolder: (path: string) => vscode.commands.executeCommand("vscode.openFolder", vscode.Uri.file(path)),
    countFolders: () => vscode.workspace.workspaceFolders?.length ?? 0,
    diagnostics: () =>
      vscode.languages
        .getDiagnostics()
        .flatMap(([, all]) => all.map(({ range, message }) => `${range.start.line + 1}: ${message}`)),
    openFile,
    activeFile,
    invokeTool,
    vitals,
    ownActivationMs,
    clipboard: () => vscode.env.clipboard.readText(),
  });
  return {
    /** For a suite that runs in the extension host, and so has its script at hand. */
    play: (local: Script) => void (script = local),
  };
}

async function openFile(path: string) {
  await vscode.window.showTextDocument(vscode.Uri.file(path));
}

function activeFile() {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return undefined;
  const { document, selection } = editor;
  return { path: document.uri.fsPath, line: selection.start.line + 1, text: document.getText() };
}

async function invokeTool(name: string, input: object) {
  const { content } = await vscode.lm.invokeTool(name, { input, toolInvocationToken: undefined });
  return content.map((part) => (part instanceof vscode.LanguageModelTextPart ? part.value : "")).join("");
}
