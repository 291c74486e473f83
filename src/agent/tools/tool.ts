import * as z from "zod";
import type { ToolResult } from "../backend.ts";

/** A tool before it is given to a conversation. */
export interface ToolDefinition {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
  /** Throws when the arguments do not fit. */
  prepare(args: unknown): PreparedCall;
}

/** The tools of servers that run for one assignment, and are ended with it. */
export interface ServerTools {
  tools: readonly ToolDefinition[];
  end(): Promise<void>;
}

export interface PreparedCall {
  /** What the call is about, for a person: a path, a command, a pattern. */
  subject: string;
  /** Text is success. What it throws reaches the model as a failure. */
  run(context: CallContext): Promise<string | ToolResult>;
}

export interface CallContext {
  signal: AbortSignal;
  /** How long a result the model has room for. */
  maxChars: number;
}

export function defineTool<Args>(tool: {
  name: string;
  description: string;
  schema: z.ZodType<Args>;
  subject: (args: Args) => string;
  run: (args: Args, context: CallContext) => Promise<string | ToolResult>;
}): ToolDefinition {
  const { $schema: _dialect, ...parameters } = z.toJSONSchema(tool.schema, { io: "input" });
  return {
    name: tool.name,
    description: tool.description,
    parameters,
    prepare(raw) {
      const parsed = tool.schema.safeParse(asMeant(raw, parameters));
      if (!parsed.success) {
        throw new Error(`The arguments were malformed or cut off.\n${z.prettifyError(parsed.error)}`);
      }
      return { subject: tool.subject(parsed.data), run: (context) => tool.run(parsed.data, context) };
    },
  };
}

/** The tool that ends a conversation, with the value that it carries. */
export interface TerminalTool<Result> {
  name: string;
  description: string;
  schema: z.ZodType<Result>;
  /** What the model must mend before the value is accepted. */
  faults?: (result: Result) => string[] | Promise<string[]>;
}

/** Many models send null for an argument that they mean to leave out, or a number or a list as JSON in a string. */
function asMeant(args: unknown, { properties = {} }: z.core.JSONSchema.BaseSchema): unknown {
  const entries = Object.entries(args ?? {}).map(([name, value]: [string, unknown]) => {
    const wanted = properties[name];
    const isQuoted = typeof value === "string" && typeof wanted === "object" && wanted.type !== "string";
    return [name, isQuoted ? unquoted(value) : value];
  });
  return JSON.parse(
    JSON.stringify(Object.fromEntries(entries), (_key, value: unknown) => value ?? undefined),
  );
}

function unquoted(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
