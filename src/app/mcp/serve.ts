import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import {
  CallToolRequestSchema,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  type ServerNotification,
  type ServerRequest,
  type Tool,
} from "@modelcontextprotocol/sdk/types.js";
import type { Backend } from "../../agent/backend.ts";
import { OUR_SERVER } from "../../mcp/listing.ts";
import { plainText } from "../../shell/plain-text.ts";
import { mask } from "../../shell/secrets.ts";
import { UserError } from "../../user-error.ts";
import { hasEndedOrAsks, RALPH_TOOLS, type RalphTool, type ToolHost, until } from "../ralph-tools.ts";
import type { Options } from "../settings.ts";
import { describeRun } from "../tool-replies.ts";
import { giveAnswer } from "../wording/open-questions.ts";
import { askThrough, confirmWithUser } from "./approvals.ts";
import { ServedRuns } from "./served-runs.ts";

export interface ServeOptions {
  options: Options;
  /** Called for each run, so that a fault in the provider's settings reaches the caller. */
  newBackend: () => Backend;
  version: string;
  input: Readable;
  output: Writable;
  signal: AbortSignal;
}

type Call = RequestHandlerExtra<ServerRequest, ServerNotification>;

/** Clients give up on a call that shows no sign of life. */
const PROGRESS_MS = 2000;
const TOOLS = new Map<string, RalphTool>(Object.entries(RALPH_TOOLS));
const WAIT = {
  type: "boolean",
  description:
    "Return only when the loop has ended or asks something. The loop stops when this session ends, so set it if the session ends with your reply.",
};
const ENDS_WITH_SESSION =
  "The loop stops, keeping its work, when this session ends. If the session ends with your reply, first call ralph_status with wait.";

/** Serves the four `ralph_` tools until the client leaves or the signal fires, and then stops its runs. */
export async function serve({
  options,
  newBackend,
  version,
  input,
  output,
  signal,
}: ServeOptions): Promise<void> {
  const { server } = new McpServer({ name: OUR_SERVER, version }, { capabilities: { tools: {} } });
  const runs = new ServedRuns(options, newBackend, askThrough(server));
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [...TOOLS].map(listed) }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, call) => {
    const progress = reportProgress(runs, call);
    const text = await callTool(
      params.name,
      params.arguments ?? {},
      runs,
      hostFor(runs, server, call),
      call.signal,
    ).finally(() => clearInterval(progress));
    return { content: [{ type: "text", text: mask(plainText(text)) }] };
  });

  await server.connect(new StdioServerTransport(input, output));
  await once(input, "end", { signal }).catch(() => {});
  await server.close();
  await runs.close();
}

function listed([name, { description, inputSchema }]: [string, RalphTool]): Tool {
  const waits = name === "ralph_start" || name === "ralph_status";
  const properties = { ...Object(inputSchema["properties"]), ...(waits && { wait: WAIT }) };
  const annotations = { readOnlyHint: name === "ralph_status" };
  return { name, description, inputSchema: { ...inputSchema, type: "object", properties }, annotations };
}

/** No notification can reach the user here, so a caller may wait for the end, and a status tells how the last loop ended. */
async function callTool(
  name: string,
  input: Record<string, unknown>,
  runs: ServedRuns,
  host: ToolHost,
  signal: AbortSignal,
): Promise<string> {
  const tool = TOOLS.get(name);
  if (!tool) throw new McpError(ErrorCode.InvalidParams, `There is no tool ${name}.`);
  const waits = input["wait"] === true || input["wait"] === "true";
  if (name !== "ralph_status") return tool.call({ ...host, waits, goesOn: ENDS_WITH_SESSION }, input, signal);

  const hasNews = async (): Promise<boolean> => {
    const underWay = await runs.runs();
    return underWay.length === 0 || underWay.some(hasEndedOrAsks);
  };
  if (waits) await until(hasNews, signal);
  const status = await tool.call(host, input, signal);
  return runs.latest?.state.outcome ? `${status}\n\nThe last run ended: ${describeRun(runs.latest)}` : status;
}

function hostFor(runs: ServedRuns, server: McpServer["server"], { signal, requestId }: Call): ToolHost {
  return {
    folders: async () => [runs.cwd],
    plan: (request) => runs.plan(request),
    start: (request) => runs.start(request),
    statuses: (plan) => runs.statuses(plan),
    runs: () => runs.runs(),
    async confirm(question, words) {
      const said = await confirmWithUser(server, question, words, { signal, relatedRequestId: requestId });
      if (said !== "declined" || !runs.owns(question.run)) return said === "confirmed";
      await giveAnswer(question, "");
      throw new UserError(
        "The user declined, or is not there, so nothing was granted and Ralph took the safe answer. ralph_status tells what followed.",
      );
    },
  };
}

function reportProgress(runs: ServedRuns, { _meta, sendNotification }: Call): NodeJS.Timeout | undefined {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let progress = 0;
  return setInterval(() => {
    const state = runs.latest?.state;
    const tasks = state && !state.outcome ? [...state.tasks.values()] : [];
    const done = tasks.filter((task) => task.state === "done").length;
    const message = tasks.length > 0 ? `${done} of ${tasks.length} tasks are done` : undefined;
    const params = { progressToken, progress: ++progress, message };
    sendNotification({ method: "notifications/progress", params }).catch(() => {});
  }, PROGRESS_MS);
}
