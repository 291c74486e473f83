// A script behind OpenAI's chat completions API, on loopback. The demo and the benchmark use it too, so it needs no mocha.
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { type Said, type Script, see, type Seen, spell, type Trouble } from "./script.ts";

interface WireMessage {
  role: string;
  content?: string | { text?: string }[] | null;
}

export interface WireRequest {
  model: string;
  stream?: boolean;
  messages: WireMessage[];
  tools?: { function?: { name: string }; custom?: { name: string } }[];
}

const refusals: Partial<Record<Trouble, [status: number, code: string, message: string]>> = {
  "rate-limit": [429, "rate_limit_exceeded", "Rate limit reached for requests."],
  quota: [429, "insufficient_quota", "You exceeded your current quota, please check your plan and billing."],
  "sign-in": [401, "invalid_api_key", "Incorrect API key provided."],
  "context-overflow": [400, "context_length_exceeded", "This model's maximum context length was exceeded."],
  "server-error": [500, "server_error", "The server had an error while processing your request."],
  "unknown-model": [404, "model_not_found", "The model does not exist or you do not have access to it."],
};

/** How many of the latest requests a new one may share a cached prefix with. */
const CACHED_REQUESTS = 64;

/** `requests` and `raw` hold what the model was asked. A script that throws is a 400 with its message. */
export async function startProvider(script: Script) {
  const requests: Seen[] = [];
  const raw: { url: string; headers: IncomingHttpHeaders; body: WireRequest }[] = [];
  const cache: string[] = [];

  const answer = async (request: IncomingMessage, response: ServerResponse) => {
    if (request.method === "GET") return sendJson(response, 200, { data: [{ id: "scripted" }] });
    try {
      const body: WireRequest = JSON.parse(await readText(request));
      const seen = seenIn(body);
      raw.push({ url: request.url ?? "", headers: request.headers, body });
      requests.push(seen);
      // The counting is part of the model's time, and not of the caller's.
      const [said, input] = await Promise.all([script(seen), Promise.resolve(countInput(body, cache))]);
      play(said, { body, input, id: raw.length }, response);
    } catch (error) {
      sendJson(response, 400, { error: { message: `The script failed: ${String(error)}` } });
    }
  };
  const server = createServer((request, response) => void answer(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    raw,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

function seenIn({ model, messages, tools = [] }: WireRequest) {
  const from = (...roles: string[]) =>
    messages
      .filter(({ role }) => roles.includes(role))
      .map(({ content }) => (Array.isArray(content) ? content.map((p) => p.text).join("") : (content ?? "")));
  return see({
    model,
    instructions: from("system", "developer").join("\n"),
    userMessages: from("user"),
    step: from("assistant").length,
    results: from("tool"),
    tools: tools.map((tool) => (tool.function ?? tool.custom)?.name ?? ""),
  });
}

/** Four characters are a token. Providers cache tools first and messages after them. */
function countInput({ tools, messages, ...rest }: WireRequest, cache: string[]) {
  const prompt = JSON.stringify({ tools, messages, ...rest });
  const cached = Math.max(0, ...cache.map((earlier) => commonPrefix(earlier, prompt)));
  if (cache.push(prompt) > CACHED_REQUESTS) cache.shift();
  return {
    prompt_tokens: Math.ceil(prompt.length / 4),
    prompt_tokens_details: { cached_tokens: Math.floor(cached / 4) },
  };
}

function commonPrefix(a: string, b: string) {
  let length = 0;
  while (length < a.length && a.charCodeAt(length) === b.charCodeAt(length)) length++;
  return length;
}

function play(
  said: Said,
  { body, input, id }: { body: WireRequest; input: ReturnType<typeof countInput>; id: number },
  response: ServerResponse,
) {
  const { text, calls, trouble, retryAfterMs } = spell(said);
  const refusal = trouble && refusals[trouble];
  if (refusal) {
    const [status, code, message] = refusal;
    if (retryAfterMs !== undefined) response.setHeader("retry-after", Math.ceil(retryAfterMs / 1000));
    return sendJson(response, status, { error: { message, type: code, code } });
  }

  const toolCalls = calls.map(({ name, args }, index) => ({
    index,
    id: `call_${id}_${index}`,
    type: "function",
    function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) },
  }));
  const message = { role: "assistant", content: text, ...(calls.length > 0 && { tool_calls: toolCalls }) };
  const finish_reason = calls.length > 0 ? "tool_calls" : "stop";
  const output = Math.ceil((text + toolCalls.map((c) => JSON.stringify(c.function)).join("")).length / 4);
  const usage = { ...input, completion_tokens: output, total_tokens: input.prompt_tokens + output };
  const head = { id: `chatcmpl-${id}`, created: 0, model: body.model };
  if (!body.stream && !trouble) {
    const choices = [{ index: 0, message, finish_reason }];
    return sendJson(response, 200, { ...head, object: "chat.completion", choices, usage });
  }

  const chunk = (choice: object, more = {}) =>
    `data: ${JSON.stringify({ ...head, object: "chat.completion.chunk", choices: [{ index: 0, ...choice }], ...more })}\n\n`;
  response.writeHead(200, { "content-type": body.stream ? "text/event-stream" : "application/json" });
  if (trouble === "silent") return response.flushHeaders();
  if (trouble === "dropped") {
    return response.write(chunk({ delta: { role: "assistant", content: "I was about to" } }), () =>
      response.destroy(),
    );
  }
  response.end(
    `${chunk({ delta: message })}${chunk({ delta: {}, finish_reason }, { usage })}data: [DONE]\n\n`,
  );
}

function sendJson(response: ServerResponse, status: number, body: object) {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}
