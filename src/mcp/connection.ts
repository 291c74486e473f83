import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPError } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { RequestOptions } from "@modelcontextprotocol/sdk/shared/protocol.js";
import {
  type CallToolResult,
  CallToolResultSchema,
  ErrorCode,
  ListToolsResultSchema,
  McpError,
  type Tool,
} from "@modelcontextprotocol/sdk/types.js";
import prettyMs from "pretty-ms";
import { clip } from "../shell/clip.ts";
import { messageOf } from "../user-error.ts";
import { type Channel, openChannel } from "./channel.ts";
import type { Launch } from "./launch.ts";
import { OUR_SERVER } from "./listing.ts";

/** Long enough for `npx` to fetch a server. */
const MAX_START_MS = 120_000;
const MAX_PAGES = 100;
const MAX_CAUSE_CHARS = 1000;
const CLOSED: number = ErrorCode.ConnectionClosed;
const TIMED_OUT: number = ErrorCode.RequestTimeout;

/** One server, started when it is first needed and again after it has died or hung. Await one request before the next. */
export class Connection {
  readonly #name: string;
  readonly #launch: () => Launch;
  readonly #timeoutMs: number;
  #channel: Channel | undefined;
  #client: Client | undefined;

  constructor(name: string, launch: () => Launch, timeoutMs: number) {
    this.#name = name;
    this.#launch = launch;
    this.#timeoutMs = timeoutMs;
  }

  tools(signal: AbortSignal): Promise<Tool[]> {
    return this.#use(signal, async (client, options) => {
      const tools: Tool[] = [];
      // Under whatever name it is listed, a role must not steer the loop that runs it.
      if (client.getServerVersion()?.name === OUR_SERVER || !client.getServerCapabilities()?.tools)
        return tools;
      let cursor: string | undefined;
      for (let pages = 0; pages < MAX_PAGES; pages++) {
        const page = await client.request(
          { method: "tools/list", params: { cursor } },
          ListToolsResultSchema,
          options,
        );
        tools.push(...page.tools);
        cursor = page.nextCursor;
        if (!cursor) return tools;
      }
      throw new Error("Its list of tools does not end.");
    });
  }

  call(name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    return this.#use(signal, (client, options) =>
      client.request(
        { method: "tools/call", params: { name, arguments: args } },
        CallToolResultSchema,
        options,
      ),
    );
  }

  async close(): Promise<void> {
    const channel = this.#channel;
    this.#channel = this.#client = undefined;
    await channel?.close();
  }

  async #use<T>(
    signal: AbortSignal,
    work: (client: Client, options: RequestOptions) => Promise<T>,
  ): Promise<T> {
    signal.throwIfAborted();
    // The SDK never removes its listener, and would tell the server to cancel requests long finished.
    const own = (): AbortSignal => AbortSignal.any([signal]);
    try {
      const client = this.#client?.transport ? this.#client : await this.#start(own());
      return await work(client, { signal: own(), timeout: this.#timeoutMs });
    } catch (error) {
      const log = this.#channel?.log();
      const what = this.#client ? "failed" : "did not start";
      const isRefusal =
        this.#client && error instanceof McpError && ![CLOSED, TIMED_OUT].includes(error.code);
      if (isRefusal) throw error;
      await this.close();
      signal.throwIfAborted();
      throw new Error(
        `The MCP server ${this.#name} ${what}. ${causeOf(error)}${log ? `\nIt wrote:\n${log}` : ""}`,
      );
    }
  }

  async #start(signal: AbortSignal): Promise<Client> {
    await this.close();
    this.#channel = await openChannel(this.#launch());
    const client = new Client({ name: OUR_SERVER, version: "1" });
    await client.connect(this.#channel.transport, {
      signal,
      timeout: Math.min(this.#timeoutMs, MAX_START_MS),
    });
    return (this.#client = client);
  }
}

function causeOf(error: unknown): string {
  if (error instanceof McpError && error.code === CLOSED) return "It ended, or sent more than 10 MB at once.";
  if (error instanceof McpError && error.code === TIMED_OUT) {
    return `It gave no answer in ${prettyMs(Number(Object(error.data).timeout) || 0)}.`;
  }
  if (error instanceof StreamableHTTPError && (error.code === 401 || error.code === 403)) {
    return `It answered ${error.code}. Give it a token under "headers": signing in through a browser is not supported.`;
  }
  if (error instanceof Error && "code" in error && error.code === "ENOENT" && "path" in error) {
    return `There is no program ${String(error.path)}.`;
  }
  const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : "";
  return clip(messageOf(error) + cause, MAX_CAUSE_CHARS);
}
