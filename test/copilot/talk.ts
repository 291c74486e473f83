import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import type { Backend, ConversationSetup, Ending, Tool } from "../../src/agent/backend.ts";
import { type ClientOption, newCopilotClient, withProvider } from "../../src/copilot/client.ts";
import { startProvider } from "../support/provider-server.ts";
import type { Script } from "../support/script.ts";

export const tool = (name: string, work: () => unknown = () => `Ran ${name}.`): Tool => ({
  name,
  description: `The ${name} tool.`,
  parameters: { type: "object", properties: {} },
  terminal: name === "done",
  run: async () => ({ ok: true, text: String(await work()) }),
});

export const setupWith = (changes: Partial<ConversationSetup> = {}): ConversationSetup => ({
  model: "some-model",
  instructions: "Follow the brief.",
  tools: [tool("note"), tool("done")],
  stallMs: 50_000,
  signal: new AbortController().signal,
  onEvent: () => {},
  ...changes,
});

/** One message in a conversation of its own. */
export async function talk(backend: Backend, message = "Go.", changes: Partial<ConversationSetup> = {}) {
  const conversation = await backend.open(setupWith(changes));
  return conversation.send(message).finally(() => conversation.close());
}

export function failureIn(ending: Ending) {
  if (ending.kind !== "failed") throw new Error(`Expected a failure, and got ${JSON.stringify(ending)}.`);
  return ending.failure;
}

/** Makers of back ends, servers and variables, all undone after each test of the calling suite. */
export function fixtures() {
  const undo: (() => unknown)[] = [];
  afterEach(async () => {
    for (const step of undo.splice(0).reverse()) await step();
  });

  function client(...options: ClientOption[]) {
    const backend = newCopilotClient(...options);
    undo.push(() => backend.close());
    return backend;
  }

  async function scripted(script: Script) {
    const server = await startProvider(script);
    undo.push(() => server.close());
    return { ...server, backend: client(withProvider({ baseUrl: server.url })) };
  }

  async function serve(listener: RequestListener) {
    const server = createServer(listener);
    await once(server.listen(0, "127.0.0.1"), "listening");
    undo.push(() => server.close().closeAllConnections());
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  }

  function setEnv(variables: Record<string, string>) {
    for (const [name, value] of Object.entries(variables)) {
      const before = process.env[name];
      undo.push(() => (before === undefined ? delete process.env[name] : (process.env[name] = before)));
      process.env[name] = value;
    }
  }

  return { client, scripted, serve, setEnv };
}
