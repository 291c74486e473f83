import * as vscode from "vscode";
import { UserError } from "../../user-error.ts";

type Model = vscode.LanguageModelChat;

/** Copilot Chat lists its models again under these vendors, for chats of their own. A request to one gets no reply. */
const CHAT_ONLY_VENDORS = ["copilotcli", "claude-code"];

export function canAnswer({ vendor }: Model): boolean {
  return !CHAT_ONLY_VENDORS.includes(vendor);
}

/** At least one. Copilot's come first, so a name that several vendors share means Copilot's. */
export async function modelsOnOffer(): Promise<Model[]> {
  const models = (await vscode.lm.selectChatModels()).filter(canAnswer);
  if (models.length > 0)
    return models.toSorted((a, b) => Number(b.vendor === "copilot") - Number(a.vendor === "copilot"));
  throw new UserError(
    vscode.l10n.t(
      'No language model is available. Sign in to GitHub Copilot, or add a model with "Chat: Manage Language Models", then try again.',
    ),
  );
}

export function fullId({ vendor, id }: Model): string {
  return `${vendor}/${id}`;
}
