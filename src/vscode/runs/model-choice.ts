// The model for roles that name none: the one last picked in chat, else the one that the user was asked for once.
import * as vscode from "vscode";
import { inertLine } from "../inert.ts";
import { fullId, modelsOnOffer } from "../lm/models.ts";
import type { Ralph } from "../ralph.ts";

type Model = vscode.LanguageModelChat;

const KEY = "model";

export async function rememberModel({ context }: Ralph, model: Model): Promise<void> {
  await context.globalState.update(KEY, fullId(model));
}

export async function modelAmong(ralph: Ralph, models: readonly Model[]): Promise<Model | undefined> {
  const remembered = models.find((model) => fullId(model) === ralph.context.globalState.get(KEY));
  return remembered ?? (models.length === 1 ? models[0] : askForModel(ralph, models));
}

export async function chooseModel(ralph: Ralph): Promise<void> {
  await askForModel(ralph, await modelsOnOffer());
}

async function askForModel(ralph: Ralph, models: readonly Model[]): Promise<Model | undefined> {
  const picked = await vscode.window.showQuickPick(
    models.map((model) => ({ label: inertLine(model.name), description: inertLine(fullId(model)), model })),
    {
      title: vscode.l10n.t("Which model should Ralph use?"),
      placeHolder: vscode.l10n.t("Your choice is remembered. Ralph: Choose Model changes it."),
      matchOnDescription: true,
      ignoreFocusOut: true,
    },
  );
  if (picked) await rememberModel(ralph, picked.model);
  return picked?.model;
}
