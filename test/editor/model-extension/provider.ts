// A provider with Copilot's habits: its errors, its usage part, and its limits on what a request may hold.
import * as vscode from "vscode";
import { type Script, see, spell, type Trouble } from "../../support/script.ts";

export interface TestModel {
  id: string;
  name?: string;
  family?: string;
  maxInputTokens?: number;
  /** Ends each reply with a usage part, in which half of the input is cached. */
  reportsUsage?: boolean;
  /** Signs its tool calls, as Gemini does, and refuses a request that has lost a signature. */
  signsCalls?: boolean;
}

export interface Offer {
  /** The first is the one picked in chat, unless a test picks another. */
  models: TestModel[];
  /** Brings up the real consent dialog at the first request. */
  requiresAuthorization: boolean;
}

type Messages = readonly vscode.LanguageModelChatRequestMessage[];

const { User, Assistant } = vscode.LanguageModelChatMessageRole;
const ThinkingPart: new (text: string, id: undefined, metadata: object) => vscode.LanguageModelTextPart =
  Reflect.get(vscode, "LanguageModelThinkingPart");
const named = (error: Error, name: string) => Object.assign(error, { name });
const tokensIn = (text: string) => Math.ceil(text.length / 4);

const errors: Record<Exclude<Trouble, "silent">, () => Error> = {
  "rate-limit": () => named(new Error("Please wait before trying again."), "ChatRateLimited"),
  quota: () => named(new vscode.LanguageModelError("You have no credits left."), "ChatQuotaExceeded"),
  "sign-in": () => new Error("token expired or invalid: 401"),
  "context-overflow": () => new Error("Message exceeds token limit."),
  "server-error": () => new Error("Server error: 500"),
  "unknown-model": () => new Error('Request Failed: 400 {"error":{"code":"model_not_supported"}}'),
  dropped: () => new Error("terminated"),
};

export function provider(offer: Offer, script: Script) {
  const models = offer.models.map((model, index) => ({
    name: model.id,
    family: model.id,
    version: "1",
    maxInputTokens: 128_000,
    maxOutputTokens: 16_000,
    capabilities: { toolCalling: true },
    isDefault: index === 0,
    isUserSelectable: true,
    requiresAuthorization: offer.requiresAuthorization || undefined,
    ...model,
  }));
  return {
    provideLanguageModelChatInformation: () => models,
    provideTokenCount: async (_model, text) => tokensIn(typeof text === "string" ? text : firstText(text)),
    async provideLanguageModelChatResponse(model, messages, { tools = [] }, progress) {
      checkRequest(messages);
      if (model.signsCalls) checkSignatures(messages);
      const seen = seenIn(model.id, messages, tools);
      const { text, calls, trouble } = spell(await script(seen));
      if (trouble === "silent") return await new Promise<never>(() => {});
      if (trouble === "dropped") progress.report(new vscode.LanguageModelTextPart("I will "));
      if (trouble) throw errors[trouble]();

      for (const word of text.match(/\S+\s*|\s+/g) ?? [])
        progress.report(new vscode.LanguageModelTextPart(word));
      if (model.signsCalls && calls.length > 0)
        progress.report(new ThinkingPart("", undefined, { signature: "signed" }));
      for (const [index, { name, args }] of calls.entries()) {
        progress.report(
          new vscode.LanguageModelToolCallPart(`call_${seen.step}_${index}`, name, inputOf(args)),
        );
      }
      if (model.reportsUsage) progress.report(usagePart(messages, text + JSON.stringify(calls)));
    },
  } satisfies vscode.LanguageModelChatProvider<(typeof models)[number]>;
}

/** code-server turns on every proposed API, so the refusals of stock VS Code have to come from here. */
function checkRequest(messages: Messages) {
  if (messages.some(({ role }) => role !== User && role !== Assistant)) {
    throw new Error("Request Failed: 400 The system role is a proposed API.");
  }
  const calls = partsOf(messages, vscode.LanguageModelToolCallPart).map((part) => part.callId);
  const results = partsOf(messages, vscode.LanguageModelToolResultPart).map((part) => part.callId);
  if (calls.join() !== results.join()) throw new Error("Request Failed: 400 Each tool call needs a result.");
}

function checkSignatures(messages: Messages) {
  const calling = messages.filter(
    (message) => partsOf([message], vscode.LanguageModelToolCallPart).length > 0,
  );
  if (calling.some((message) => Object(message.content[0]).metadata?.signature !== "signed"))
    throw new Error("Request Failed: 400 A function call is missing its thought signature.");
}

function seenIn(model: string, messages: Messages, tools: readonly vscode.LanguageModelChatTool[]) {
  const [instructions = "", ...userMessages] = messages
    .filter((message) => message.role === User && partsOf([message], vscode.LanguageModelTextPart).length > 0)
    .map(firstText);
  return see({
    model,
    instructions,
    userMessages,
    step: messages.filter((message) => message.role === Assistant).length,
    results: partsOf(messages, vscode.LanguageModelToolResultPart).map(firstText),
    tools: tools.map((tool) => tool.name),
  });
}

function partsOf<Part>(
  holders: readonly { content: readonly unknown[] }[],
  kind: new (...args: never[]) => Part,
) {
  return holders.flatMap(({ content }) => content).filter((part): part is Part => part instanceof kind);
}

function firstText(holder: { content: readonly unknown[] }) {
  return partsOf([holder], vscode.LanguageModelTextPart)[0]?.value ?? "";
}

/** Malformed arguments reach an extension as an empty object. */
function inputOf(args: unknown) {
  try {
    return typeof args === "string" ? JSON.parse(args) : args;
  } catch {
    return {};
  }
}

function usagePart(messages: Messages, reply: string) {
  const input = tokensIn(JSON.stringify(messages));
  const usage = {
    prompt_tokens: input,
    completion_tokens: tokensIn(reply),
    prompt_tokens_details: { cached_tokens: Math.floor(input / 2) },
  };
  return vscode.LanguageModelDataPart.json(usage, "usage");
}
