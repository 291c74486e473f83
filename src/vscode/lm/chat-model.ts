import * as vscode from "vscode";
import * as z from "zod";
import type { AnswerPart, ChatModel, ChatRequest, Message } from "../../agent/tool-loop.ts";
import { failureOf } from "./failure.ts";

const CHARACTERS_PER_TOKEN = 3;

const reportedUsage = z.object({
  prompt_tokens: z.int().positive(),
  completion_tokens: z.int().nonnegative(),
  prompt_tokens_details: z.object({ cached_tokens: z.int().nonnegative().nullish() }).nullish(),
});

/** Gemini refuses the request after a tool call without this part. Its class is not in the stable API. */
const signedThinking = z.object({ metadata: z.object({ signature: z.string() }) });

export function chatModel(model: vscode.LanguageModelChat): ChatModel {
  return {
    maxInputTokens: model.maxInputTokens,
    countTokens: (text) => countTokens(model, text),
    answer: (request, signal) => answer(model, request, signal),
  };
}

/** Counting fails when the model has gone. An estimate lets the request that follows report why. */
async function countTokens(model: vscode.LanguageModelChat, text: string): Promise<number> {
  try {
    return await model.countTokens(text);
  } catch {
    return Math.ceil(text.length / CHARACTERS_PER_TOKEN);
  }
}

async function* answer(
  model: vscode.LanguageModelChat,
  { instructions, messages, tools }: ChatRequest,
  signal: AbortSignal,
): AsyncIterable<AnswerPart> {
  // A chat request's token dies with its handler, and the loop outlives that.
  const cancellation = new vscode.CancellationTokenSource();
  const cancel = (): void => cancellation.cancel();
  signal.addEventListener("abort", cancel, { once: true });
  try {
    const response = await model.sendRequest(
      // The stable API has no system role.
      [vscode.LanguageModelChatMessage.User(instructions), ...messages.map(chatMessage)],
      {
        justification: vscode.l10n.t("Ralph uses the model to plan, write and review your tasks."),
        tools: tools.map(({ name, description, parameters }) => ({
          name,
          description,
          inputSchema: parameters,
        })),
      },
      cancellation.token,
    );
    for await (const part of response.stream) yield answerPart(part);
  } catch (error) {
    yield { type: "failure", failure: failureOf(error, model.name) };
  } finally {
    signal.removeEventListener("abort", cancel);
    cancellation.dispose();
  }
}

function chatMessage(message: Message): vscode.LanguageModelChatMessage {
  switch (message.role) {
    case "user":
      return vscode.LanguageModelChatMessage.User(message.text);
    case "assistant":
      // Copilot keeps only the first text part of a message.
      return vscode.LanguageModelChatMessage.Assistant([
        ...(message.signatures as vscode.LanguageModelDataPart[]),
        ...(message.text ? [new vscode.LanguageModelTextPart(message.text)] : []),
        ...message.calls.map(
          ({ id, name, args }) =>
            new vscode.LanguageModelToolCallPart(id, name, typeof args === "object" && args ? args : {}),
        ),
      ]);
    case "results":
      return vscode.LanguageModelChatMessage.User(
        message.results.map(
          ({ id, text }) =>
            new vscode.LanguageModelToolResultPart(id, [new vscode.LanguageModelTextPart(text)]),
        ),
      );
  }
}

function answerPart(part: unknown): AnswerPart {
  if (part instanceof vscode.LanguageModelTextPart) return { type: "text", text: part.value };
  if (part instanceof vscode.LanguageModelToolCallPart) {
    return { type: "call", call: { id: part.callId, name: part.name, args: part.input } };
  }
  if (part instanceof vscode.LanguageModelDataPart && part.mimeType === "usage") return usagePart(part.data);
  return signedThinking.safeParse(part).success ? { type: "signature", signature: part } : { type: "other" };
}

/** The part is Copilot's convention and no API. When it cannot be read, the tool loop's own count stands. */
function usagePart(data: Uint8Array): AnswerPart {
  try {
    const reported = reportedUsage.parse(JSON.parse(new TextDecoder().decode(data)));
    const usage = {
      requests: 1,
      inputTokens: reported.prompt_tokens,
      cachedTokens: reported.prompt_tokens_details?.cached_tokens ?? 0,
      outputTokens: reported.completion_tokens,
    };
    return { type: "usage", usage };
  } catch {
    return { type: "other" };
  }
}
