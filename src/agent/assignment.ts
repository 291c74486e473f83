import { mask } from "../shell/secrets.ts";
import type { Backend, Conversation, Ending, Failure, ModelEvent } from "./backend.ts";
import type { Pacer } from "./pacer.ts";
import { asksQuestion } from "./question.ts";
import { Sender } from "./sender.ts";
import { Toolbox } from "./toolbox.ts";
import { ASK_USER } from "./tools/ask-user.ts";
import type { ServerTools, TerminalTool, ToolDefinition } from "./tools/tool.ts";
import { WorkLimits } from "./work-limits.ts";
import { WorkLog } from "./work-log.ts";

/** One role's piece of work. It usually takes one conversation, and more when it outgrows its model. */
export interface Assignment<Result> {
  model: string;
  /**
   * The same from task to task, so that providers cache it. `room` starts at 1 and halves when the model proves too
   * small: scale all but the task itself by it.
   */
  instructions: (room: number) => string;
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

/** The part of an assignment that can wait until its conversation is open. */
export interface Briefing {
  brief: (room: number) => string | Promise<string>;
  /** Every tool but the terminal one waits for this. */
  beforeTools?: (() => Promise<unknown>) | undefined;
}

/** How a run reaches its models, and hears of their work. */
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

const MAX_RECAP_CHARS = 24_000;
const SMALLEST_ROOM = 1 / 32;
/** A conversation that overflows within this many replies was too large from the start. */
const FEW_REPLIES = 4;

/**
 * Sees an assignment through provider trouble, overflow, prose in place of a result, and going in circles, in as many
 * conversations as that takes. The first one opens at once, which asks nothing of the model.
 */
export class Supervisor<Result> {
  readonly #assignment: Assignment<Result>;
  readonly #access: ModelAccess;
  readonly #limits = new WorkLimits();
  readonly #log = new WorkLog();
  readonly #sender: Sender;
  readonly #toolbox: Toolbox<Result>;
  /** Ends the conversation, but not the tools that its last reply called. */
  #shedding = new AbortController();
  /** The first conversation, until it is used. */
  #unused: Promise<Conversation> | undefined;
  #room = 1;
  #replies = 0;
  /** How much work the model had done when it was last told to call its terminal tool. */
  #remindedAt: number | undefined;

  constructor(assignment: Assignment<Result>, access: ModelAccess) {
    this.#assignment = assignment;
    this.#access = { ...access, signal: AbortSignal.any([access.signal, this.#limits.signal]) };
    this.#sender = new Sender(this.#access);
    this.#toolbox = new Toolbox(assignment, this.#access, this.#sender, this.#limits, this.#log);
    this.#unused = this.#open(assignment.sessionId);
    // `carryOut` tries again, and throws.
    this.#unused.catch(() => {});
  }

  carryOut({ brief, beforeTools }: Briefing): Promise<Conclusion<Result>> {
    this.#toolbox.beforeTools = beforeTools;
    return this.#conclude(brief).finally(() => this.close());
  }

  /** `carryOut` ends with this. A further call does nothing. */
  async close(): Promise<void> {
    const unused = this.#unused;
    this.#unused = undefined;
    await (await unused?.catch(() => undefined))?.close();
    await this.#assignment.serverTools?.end();
  }

  async #conclude(brief: Briefing["brief"]): Promise<Conclusion<Result>> {
    // Only the first conversation can be a stored one.
    for (let isStored = Boolean(this.#assignment.sessionId); ; isStored = false) {
      const ending = await this.#converse(await brief(this.#room));
      if (this.#toolbox.submitted) return { kind: "finished", ...this.#toolbox.submitted };
      if (this.#limits.signal.aborted) return { kind: "gave-up", reason: String(this.#limits.signal.reason) };
      if (this.#shedding.signal.aborted && !this.#access.signal.aborted) continue;
      if (ending.kind === "finished") throw new Error("The back end ended without a terminal tool's result.");
      if (ending.kind !== "failed" || ending.failure.kind !== "context-overflow") return ending;

      if (this.#replies === 0 && this.#room === SMALLEST_ROOM) {
        const reason = `The task does not fit ${this.#assignment.model}. ${ending.failure.message}`;
        return { kind: "gave-up", reason };
      }
      if (this.#replies < FEW_REPLIES && !isStored) this.#room = Math.max(this.#room / 2, SMALLEST_ROOM);
    }
  }

  async #converse(brief: string): Promise<Ending> {
    const unseen = this.#shedding.signal.aborted ? this.#log.unseenChars : 0;
    const opening = brief + this.#log.recap(MAX_RECAP_CHARS * this.#room, unseen);
    this.#log.began();
    this.#replies = 0;
    // What kept the first from opening may have passed since.
    const conversation = await (this.#unused?.catch(() => this.#open(this.#assignment.sessionId)) ??
      this.#open());
    this.#unused = undefined;
    return this.#talk(conversation, opening).finally(() => conversation.close());
  }

  async #open(sessionId?: string): Promise<Conversation> {
    const { model, instructions, streaming } = this.#assignment;
    const { backend, stallMs, signal } = this.#access;
    this.#shedding = new AbortController();
    return backend.open({
      model,
      instructions: mask(instructions(this.#room)),
      tools: this.#toolbox.toolsFor(this.#room, this.#shedding),
      stallMs,
      signal: AbortSignal.any([signal, this.#shedding.signal]),
      onEvent: (event) => this.#observe(event),
      sessionId,
      streaming,
    });
  }

  async #talk(conversation: Conversation, message: string): Promise<Ending> {
    const ending = await this.#sender.send(conversation, message);
    const response = ending.kind === "replied" ? await this.#responseTo(ending.text.trim()) : undefined;
    return response === undefined ? ending : this.#talk(conversation, response);
  }

  /** Prose, where a terminal tool is due, gets an answer if it asks for one, and else one reminder. */
  async #responseTo(prose: string): Promise<string | undefined> {
    const { terminal, ask, mayReply } = this.#assignment;
    if (!terminal || this.#access.signal.aborted) return undefined;
    if (ask && asksQuestion(prose)) {
      const answer = await ask(prose);
      this.#log.called(ASK_USER, prose, { ok: true, text: answer });
      return answer;
    }
    if (this.#remindedAt === this.#limits.newCalls || (mayReply && prose)) return undefined;
    this.#remindedAt = this.#limits.newCalls;
    return `Nobody reads prose. Carry on, and end with ${terminal.name}.`;
  }

  #observe(event: ModelEvent): void {
    const { onEvent } = this.#access;
    if (event.type === "retrying") return this.#sender.retrying(event.failure);
    onEvent(event);
    if (event.type === "text") return this.#log.said(event.text);
    this.#replies++;
    this.#sender.answered();
    this.#log.replied();
    this.#limits.replied(event.usage);
  }
}
