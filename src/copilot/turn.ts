import type {
  AssistantMessageData,
  AssistantUsageData,
  CopilotSession,
  SessionEvent,
} from "@github/copilot-sdk";
import prettyMs from "pretty-ms";
import type { ConversationSetup, Ending, Failure, ToolResult } from "../agent/backend.ts";
import { Calls } from "./calls.ts";
import { withDeadline } from "./deadline.ts";
import { failureOf, type RequestError } from "./failure.ts";
import type { Provider } from "./provider.ts";

/** The runtime's loop from one message to its ending, followed by its events. */
export class Turn {
  readonly #session: CopilotSession;
  readonly #setup: ConversationSetup;
  readonly #provider: Provider | undefined;
  readonly #stallTimer: NodeJS.Timeout;
  #calls: Calls;
  #text = "";
  #streamed = false;
  #contextTokens = 0;
  #runningTools = 0;
  #retry: "unused" | "waiting" | "used" = "unused";
  /** Set by the first thing that cuts the turn short. */
  #earlyEnding: Ending | undefined;
  #stopWaiting = (): void => {};
  #loop: Promise<unknown> = Promise.resolve();

  constructor(session: CopilotSession, setup: ConversationSetup, provider: Provider | undefined) {
    this.#session = session;
    this.#setup = setup;
    this.#provider = provider;
    this.#calls = new Calls(setup.tools);
    this.#stallTimer = setTimeout(() => this.#onStall(), setup.stallMs);
  }

  /** With no prompts, the model goes on from its history. Throws when the runtime is lost. */
  async run(prompts: string[]): Promise<Ending> {
    const { signal } = this.#setup;
    const abort = (): void => this.#endEarly({ kind: "aborted" });
    const unsubscribe = this.#session.on((event) => this.#onEvent(event));
    signal.addEventListener("abort", abort);
    try {
      await this.#sendAndWait(prompts);
    } finally {
      signal.removeEventListener("abort", abort);
      unsubscribe();
      await this.#calls.settled();
      clearTimeout(this.#stallTimer);
    }
    if (this.#calls.finished) return { kind: "finished" };
    return this.#earlyEnding ?? { kind: "replied", text: this.#text };
  }

  get finished(): boolean {
    return this.#calls.finished;
  }

  /** `run` ends with the terminal tool, a moment before the runtime has put the turn away. */
  get over(): Promise<unknown> {
    return this.#loop;
  }

  async runTool(id: string, args: unknown): Promise<ToolResult> {
    this.#runningTools++;
    const result = await this.#calls.run(id, args);
    this.#runningTools--;
    this.#stallTimer.refresh();
    if (this.finished) this.#stopWaiting();
    return result;
  }

  async #sendAndWait(prompts: string[]): Promise<void> {
    const waited = new Promise<void>((resolve) => (this.#stopWaiting = resolve));
    const messages = prompts.map((prompt) => ({ prompt }));
    this.#loop = this.#session.rpc.sendMessages({ messages, wait: true });
    await Promise.race([this.#loop, waited]);
    if (this.#earlyEnding)
      await withDeadline(Promise.all([this.#session.abort(), this.#loop]), this.#setup.signal);
  }

  #onEvent(event: SessionEvent): void {
    this.#stallTimer.refresh();
    switch (event.type) {
      case "assistant.turn_start":
        return this.#onNewReply();
      case "assistant.message_delta":
        this.#streamed = true;
        return this.#setup.onEvent({ type: "text", text: event.data.deltaContent });
      case "session.usage_info":
        return this.#onRequest(event.data.currentTokens);
      case "assistant.usage":
        return this.#onUsage(event.data);
      case "assistant.message":
        return this.#onMessage(event.data);
      case "tool.execution_complete":
        return this.#calls.close(event.data.toolCallId);
      case "model.call_failure": {
        const { statusCode, errorCode, errorType, errorMessage = "no reason given" } = event.data;
        return this.#onFailedRequest({
          status: statusCode,
          codes: [errorType, errorCode],
          text: errorMessage,
        });
      }
      case "session.error": {
        const { statusCode, errorType, errorCode, providerErrorCode, message } = event.data;
        const codes = [errorType, errorCode, providerErrorCode];
        return this.#fail(this.#failureOf({ status: statusCode, codes, text: message }));
      }
      case "session.compaction_start":
      case "session.truncation":
        // Making room would lose the brief's exact words. A stored conversation has no other way to go on.
        if (this.#setup.sessionId) return;
        return this.#fail({ kind: "context-overflow", message: "The conversation has outgrown the model." });
      default:
    }
  }

  #onNewReply(): void {
    this.#calls = new Calls(this.#setup.tools);
    this.#text = "";
    this.#streamed = false;
  }

  #onRequest(contextTokens: number): void {
    this.#contextTokens = contextTokens;
    if (this.#retry === "waiting") this.#retry = "used";
  }

  #onUsage({ inputTokens, cacheReadTokens = 0, outputTokens = 0, copilotUsage }: AssistantUsageData): void {
    this.#retry = "unused";
    // Some servers report no usage, and the limits on tokens must still hold.
    const input = inputTokens || this.#contextTokens;
    const usage = { requests: 1, inputTokens: input, cachedTokens: cacheReadTokens, outputTokens };
    const cost = copilotUsage && { credits: copilotUsage.totalNanoAiu / 1e9 };
    this.#setup.onEvent({ type: "usage", usage: { ...usage, ...cost } });
  }

  #onMessage({ content, toolRequests = [] }: AssistantMessageData): void {
    this.#text += content;
    if (content && !this.#streamed) this.#setup.onEvent({ type: "text", text: content });
    for (const { toolCallId, name } of toolRequests) this.#calls.expect(toolCallId, name);
  }

  /**
   * The runtime would try five more times, unseen and whatever the cause. It gets one try where it knows more
   * than we do: only it sees Retry-After, and only it can renew a Copilot token.
   */
  #onFailedRequest(report: RequestError): void {
    const failure = this.#failureOf(report);
    const runtimeMayRetry = failure.kind === "rate-limit" || (failure.kind === "sign-in" && !this.#provider);
    if (!runtimeMayRetry || this.#retry !== "unused") return this.#fail(failure);
    this.#retry = "waiting";
    this.#setup.onEvent({ type: "retrying", failure });
  }

  #onStall(): void {
    if (this.#runningTools > 0 || this.#retry === "waiting") this.#stallTimer.refresh();
    else this.#fail({ kind: "stall", message: `The model was silent for ${prettyMs(this.#setup.stallMs)}.` });
  }

  #failureOf(report: RequestError): Failure {
    return failureOf(report, this.#setup.model, this.#provider);
  }

  #fail(failure: Failure): void {
    this.#endEarly({ kind: "failed", failure });
  }

  #endEarly(ending: Ending): void {
    this.#earlyEnding ??= ending;
    this.#stopWaiting();
  }
}
