import { setImmediate as nextTurn } from "node:timers/promises";
import { clip } from "../shell/clip.ts";
import { pause } from "../shell/pause.ts";
import { mask } from "../shell/secrets.ts";
import { messageOf } from "../user-error.ts";
import type { Backend, Conversation, Ending, Failure, ModelEvent, Tool, ToolResult } from "./backend.ts";
import { type Pacer } from "./pacer.ts";
import { WorkLimits } from "./work-limits.ts";
import { asksQuestion } from "./question.ts";
import { ASK_USER } from "./tools/ask-user.ts";
import { defineTool, type ServerTools, type TerminalTool, type ToolDefinition } from "./tools/tool.ts";
import { WorkLog } from "./work-log.ts";

/** One role's piece of work. It usually takes one conversation, and more when it outgrows its model. */
export interface Assignment<Result> {
  model: string;
  /** `room` starts at 1 and halves when the model proves too small: scale all but the task itself by it. */
  prompt: (room: number) => Promise<Prompt>;
  tools: readonly ToolDefinition[];
  serverTools?: ServerTools | undefined;
  /** Without one, the work ends with the model's prose. */
  terminal?: TerminalTool<Result> | undefined;
  /** Prose ends the work too, although there is a terminal tool. */
  mayReply?: boolean | undefined;
  /** Gets the answer to a question that the model puts in prose. */
  ask?: ((question: string) => Promise<string>) | undefined;
  /** Text that has come for the model since its last step. */
  news?: (() => string | undefined) | undefined;
  /** Once old output weighs on every request, the work goes on in a fresh conversation without it. */
  sheds?: boolean | undefined;
  sessionId?: string | undefined;
  streaming?: boolean | undefined;
}

export interface Prompt {
  /** The same from task to task, so that providers cache it. */
  instructions: string;
  brief: string;
}

export interface ModelAccess {
  backend: Backend;
  pacer: Pacer;
  stallMs: number;
  signal: AbortSignal;
  onEvent: (event: AgentEvent) => void;
}

export type AgentEvent =
  | Exclude<ModelEvent, { type: "retrying" }>
  | { type: "tool-started"; tool: string; subject: string }
  | { type: "tool-finished"; tool: string; subject: string; ok: boolean; output: string }
  | { type: "waiting"; failure: Failure; forMs?: number };

export type Conclusion<Result> =
  | { kind: "finished"; result: Result }
  | { kind: "gave-up"; reason: string }
  | Exclude<Ending, { kind: "finished" }>;

const MAX_RESULT_CHARS = 50_000;
const MAX_RECAP_CHARS = 24_000;
const SMALLEST_ROOM = 1 / 32;
/** A conversation that overflows within this many replies was too large from the start. */
const FEW_REPLIES = 4;

/** Sees an assignment through provider trouble, overflow, prose in place of a result, and going in circles. */
export function carryOut<Result>(
  assignment: Assignment<Result>,
  access: ModelAccess,
): Promise<Conclusion<Result>> {
  return new Supervision(assignment, access).run().finally(() => assignment.serverTools?.end());
}

class Supervision<Result> {
  readonly #assignment: Assignment<Result>;
  readonly #access: ModelAccess;
  readonly #limits = new WorkLimits();
  readonly #log = new WorkLog();
  readonly #limit = new AbortController();
  readonly #signal: AbortSignal;
  readonly #failuresInARow = new Map<Failure["kind"], number>();
  /** Ends the conversation, but not the tools that its last reply called. */
  #shedding = new AbortController();
  #room = 1;
  #replies = 0;
  /** The model has been told to call its terminal tool, and has done no work since. */
  #reminded = false;
  #submitted: { result: Result } | undefined;

  constructor(assignment: Assignment<Result>, access: ModelAccess) {
    this.#assignment = assignment;
    this.#access = access;
    this.#signal = AbortSignal.any([access.signal, this.#limit.signal]);
  }

  async run(): Promise<Conclusion<Result>> {
    let sessionId = this.#assignment.sessionId;
    for (;;) {
      const ending = await this.#converse(sessionId);
      if (this.#submitted) return { kind: "finished", ...this.#submitted };
      if (this.#limit.signal.aborted) return { kind: "gave-up", reason: String(this.#limit.signal.reason) };
      if (this.#shedding.signal.aborted && !this.#signal.aborted) continue;
      if (ending.kind === "finished") throw new Error("The back end ended without a terminal tool's result.");
      if (ending.kind !== "failed" || ending.failure.kind !== "context-overflow") return ending;

      if (this.#replies === 0 && this.#room === SMALLEST_ROOM) {
        const reason = `The task does not fit ${this.#assignment.model}. ${ending.failure.message}`;
        return { kind: "gave-up", reason };
      }
      if (this.#replies < FEW_REPLIES && !sessionId) this.#room = Math.max(this.#room / 2, SMALLEST_ROOM);
      sessionId = undefined;
    }
  }

  async #converse(sessionId: string | undefined): Promise<Ending> {
    const { model, prompt, streaming } = this.#assignment;
    const { instructions, brief } = await prompt(this.#room);
    const unseen = this.#shedding.signal.aborted ? this.#log.unseenChars : 0;
    const opening = brief + this.#log.recap(MAX_RECAP_CHARS * this.#room, unseen);
    this.#log.began();
    this.#shedding = new AbortController();
    this.#replies = 0;
    const conversation = await this.#access.backend.open({
      model,
      instructions: mask(instructions),
      tools: this.#tools(),
      stallMs: this.#access.stallMs,
      signal: AbortSignal.any([this.#signal, this.#shedding.signal]),
      onEvent: (event) => this.#observe(event),
      sessionId,
      streaming,
    });
    try {
      return await this.#insist(conversation, await this.#send(conversation, opening));
    } finally {
      await conversation.close();
    }
  }

  async #insist(conversation: Conversation, first: Ending): Promise<Ending> {
    let ending = first;
    while (ending.kind === "replied") {
      const response = await this.#responseTo(ending.text.trim());
      if (response === undefined) break;
      ending = await this.#send(conversation, response);
    }
    return ending;
  }

  /** Prose, where a terminal tool is due, gets an answer if it asks for one, and else one reminder. */
  async #responseTo(prose: string): Promise<string | undefined> {
    const { terminal, ask, mayReply } = this.#assignment;
    if (!terminal || this.#signal.aborted) return undefined;
    if (ask && asksQuestion(prose)) {
      const answer = await ask(prose);
      this.#log.called(ASK_USER, prose, { ok: true, text: answer });
      return answer;
    }
    if (this.#reminded || (mayReply && prose)) return undefined;
    this.#reminded = true;
    return `Nobody reads prose. Carry on, and end with ${terminal.name}.`;
  }

  async #send(conversation: Conversation, message: string): Promise<Ending> {
    const { pacer, onEvent } = this.#access;
    await pacer.clear(this.#signal);
    if (this.#signal.aborted) return { kind: "aborted" };
    let ending = await conversation.send(mask(message));
    while (ending.kind === "failed") {
      const earlier = this.#failuresInARow.get(ending.failure.kind) ?? 0;
      this.#failuresInARow.set(ending.failure.kind, earlier + 1);
      const forMs = pacer.waitAfter(ending.failure, earlier);
      if (forMs === undefined) break;
      onEvent({ type: "waiting", failure: ending.failure, forMs });
      await pause(forMs, this.#signal);
      await pacer.clear(this.#signal);
      ending = await conversation.retry();
    }
    return ending;
  }

  #observe(event: ModelEvent): void {
    const { pacer, onEvent } = this.#access;
    if (event.type === "retrying") return onEvent({ type: "waiting", failure: event.failure });
    onEvent(event);
    if (event.type === "text") return this.#log.said(event.text);
    pacer.answered();
    this.#replies++;
    this.#log.replied();
    this.#failuresInARow.clear();
    this.#limits.replied(event.usage);
    if (this.#limits.exhausted) this.#limit.abort(this.#limits.exhausted);
  }

  #tools(): Tool[] {
    const { tools, serverTools, terminal } = this.#assignment;
    const ordinary = [...tools, ...(serverTools?.tools ?? [])].map((tool) => this.#bind(tool, false));
    return terminal ? [...ordinary, this.#bind(this.#define(terminal), true)] : ordinary;
  }

  #define(terminal: TerminalTool<Result>): ToolDefinition {
    return defineTool({
      ...terminal,
      subject: () => "",
      run: async (result) => {
        const news = this.#assignment.news?.();
        if (news) throw new Error(`Not yet. Read this, act on it, and call again.\n${news}`);
        const faults = (await terminal.faults?.(result)) ?? [];
        if (faults.length > 0) throw new Error(`Mend this, and call again:\n- ${faults.join("\n- ")}`);
        this.#submitted = { result };
        return "Received.";
      },
    });
  }

  #bind(definition: ToolDefinition, terminal: boolean): Tool {
    const { name, description, parameters } = definition;
    const run = async (args: unknown): Promise<ToolResult> => {
      const isNew = this.#limits.called(name, args);
      if (isNew) this.#reminded = false;
      const { ok, text } = await this.#call(definition, args);
      if (terminal && ok) return { ok, text };
      if (isNew && this.#assignment.sheds && this.#log.isHeavy) await this.#shed();
      // The result sets off the next request, so this is where another conversation's rate limit is waited out.
      await this.#access.pacer.clear(this.#signal);
      const warning =
        this.#limits.circling && "You have made this call before. Try something else, or finish.";
      return { ok, text: [text, warning, this.#assignment.news?.()].filter(Boolean).join("\n\n") };
    };
    return { name, description, parameters, terminal, run };
  }

  /** The back end is given a turn to hear of it, or the result would set off one more request. */
  async #shed(): Promise<void> {
    this.#limits.forget("read_file");
    this.#shedding.abort();
    await nextTurn();
  }

  async #call(definition: ToolDefinition, args: unknown): Promise<ToolResult> {
    const tool = definition.name;
    const maxChars = Math.floor(MAX_RESULT_CHARS * this.#room);
    let subject = "";
    let result: ToolResult;
    try {
      const call = definition.prepare(args);
      subject = call.subject;
      this.#access.onEvent({ type: "tool-started", tool, subject });
      const given = await call.run({ signal: this.#signal, maxChars });
      result = typeof given === "string" ? { ok: true, text: given } : given;
    } catch (error) {
      result = { ok: false, text: clip(messageOf(error), maxChars) };
    }
    result = { ok: result.ok, text: mask(result.text) };
    this.#log.called(tool, subject, result, args);
    this.#access.onEvent({ type: "tool-finished", tool, subject, ok: result.ok, output: result.text });
    return result;
  }
}
