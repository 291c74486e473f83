/** A source of models. Back ends differ only in how they reach one: the tools and the rules are ours. */
export interface Backend {
  /** The model that the back end was built with. It ranks like `--model`. */
  readonly model?: string | undefined;
  /**
   * The first of these models that is on offer, or the back end's default when none is named.
   * Throws a UserError when there is none to use.
   */
  pickModel(wanted: readonly string[], signal: AbortSignal): Promise<string>;
  /** Begins a conversation with a fresh context. Throws a UserError when the back end cannot start. */
  open(setup: ConversationSetup): Promise<Conversation>;
  /** Ends every process that the back end started. A later `open` starts them again. */
  close(): Promise<void>;
}

export interface ConversationSetup {
  /** A name that `pickModel` gave. */
  model: string;
  instructions: string;
  tools: readonly Tool[];
  /** Silence from the model for this long is a stall. Time spent in a tool is not silence. */
  stallMs: number;
  signal: AbortSignal;
  onEvent: (event: ModelEvent) => void;
  /** Continues this stored conversation, creating it if new, on a back end that stores them. */
  sessionId?: string | undefined;
  /** When false, a reply's text may come in one piece. */
  streaming?: boolean | undefined;
}

/** Each call lasts until a terminal tool succeeds or the model stops calling tools. No tool outlives it. */
export interface Conversation {
  send(message: string): Promise<Ending>;
  /** Goes on after a failure, with all that was said and done before it. */
  retry(): Promise<Ending>;
  close(): Promise<void>;
}

export interface Tool {
  name: string;
  description: string;
  /** A JSON schema with a plain object at the root. */
  parameters: Record<string, unknown>;
  terminal: boolean;
  /** Checks its own arguments, and never throws. */
  run(args: unknown): Promise<ToolResult>;
}

export interface ToolResult {
  ok: boolean;
  text: string;
}

export type ModelEvent =
  | { type: "text"; text: string }
  /** One for each reply, before that reply's tools have finished. */
  | { type: "usage"; usage: Usage }
  /** The back end is trying a failed request again by itself. */
  | { type: "retrying"; failure: Failure };

export interface Usage {
  requests: number;
  /** Cached tokens included. */
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
  /** Copilot's AI credits, where it tells them. */
  credits?: number | undefined;
}

export type Ending =
  | { kind: "finished" }
  /** `text` is the last reply alone. */
  | { kind: "replied"; text: string }
  | { kind: "aborted" }
  | { kind: "failed"; failure: Failure };

export interface Failure {
  kind:
    | "rate-limit"
    | "quota"
    | "sign-in"
    | "context-overflow"
    | "stall"
    /** A server error or a dropped stream. */
    | "outage"
    /** Nothing answers at the provider's address. */
    | "unreachable"
    /** Trying again will not help, as with an unknown model. */
    | "other";
  /** The cause and, for those that stop a run, the remedy. */
  message: string;
  retryAfterMs?: number | undefined;
}
