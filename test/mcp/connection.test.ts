import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import { Connection } from "../../src/mcp/connection.ts";
import type { Launch } from "../../src/mcp/launch.ts";
import { toolFrom } from "../../src/mcp/tools.ts";
import { folderWith } from "../support/folders.ts";
import { until } from "../support/until.ts";
import { oddServer, withEnv } from "./servers.ts";

const never = new AbortController().signal;
const opened: Connection[] = [];

function connect(launch: Partial<Launch>, patienceMs = 30_000) {
  const connection = new Connection("odd", () => launch as Launch, patienceMs);
  opened.push(connection);
  return connection;
}

async function use(connection: Connection, name: string, signal = never) {
  const tool = toolFrom("odd", { name, inputSchema: { type: "object" } }, connection);
  return (await tool.prepare({}).run({ signal, maxChars: 50_000 })) as { ok: boolean; text: string };
}

describe("a connection to an MCP server", () => {
  afterEach(() => Promise.all(opened.splice(0).map((connection) => connection.close())));

  it("starts it in a scratch folder, without provider keys, and bounds what it says", async () => {
    const connection = connect(oddServer().entry);
    const { content } = await withEnv({ COPILOT_PROVIDER_API_KEY: "sk-ours-alone" }, () =>
      connection.call("look", {}, never),
    );
    assert.doesNotMatch(JSON.stringify(content), /sk-ours-alone/);
    assert.equal((await connection.tools(never)).length, 6);
    assert.match((await use(connection, "flood")).text, /^.{20000}…\n\[Cut: 499999 characters/);
    assert.match((await use(connection, "picture")).text, /Left out: image\/png/);

    const { cwd } = JSON.parse((content[0] as { text: string }).text);
    await use(connection, "litter");
    assert.ok(existsSync(`${cwd}/litter.txt`));
    await connection.close();
    assert.ok(!existsSync(cwd));
  });

  it("says why a server did not start", async () => {
    await assert.rejects(
      connect(oddServer("broken").entry).tools(never),
      /odd did not start\. It ended[^]*No database/,
    );
    await assert.rejects(
      connect({ command: "no-such-server" }).tools(never),
      /There is no program no-such-server/,
    );
    await assert.rejects(
      connect(oddServer("mute").entry, 100).tools(never),
      /did not start\. It gave no answer in 100ms/,
    );
  });

  it("reports a server that dies, and starts it again for the next call", async () => {
    const connection = connect(oddServer().entry);
    const died = await use(connection, "die");
    assert.equal(died.ok, false);
    assert.match(died.text, /odd failed\. It ended[^]*Out of memory/);
    assert.equal((await use(connection, "look")).ok, true);
  });

  it("ends a hung server, and its children, on a stop", async () => {
    const server = oddServer("stubborn");
    const connection = connect(server.entry);
    await connection.tools(never);
    assert.equal(await server.alive(), 2);
    const stop = new AbortController();
    const hung = use(connection, "hang", stop.signal);
    stop.abort();
    assert.equal((await hung).ok, false);
    assert.equal(await server.alive(), 0);
  });

  it("leaves no process when we are killed", async () => {
    const server = oddServer("stubborn");
    const script = `const { Connection } = await import("${new URL("../../src/mcp/connection.ts", import.meta.url).href}");
      await new Connection("odd", () => (${JSON.stringify(server.entry)}), 30000).tools(new AbortController().signal);
      console.log("connected");`;
    const owner = spawn(process.execPath, ["--import=tsx", "--input-type=module", "-e", script], {
      env: { ...process.env, TMPDIR: folderWith() },
    });
    await once(owner.stdout, "data");
    assert.equal(await server.alive(), 2);
    owner.kill("SIGKILL");
    await until("the server is gone", async () => (await server.alive()) === 0);
  });

  it("takes no tools from Ralph's own server, whatever it is called", async () => {
    assert.deepEqual(await connect(oddServer("copilot-ralph").entry).tools(never), []);
  });

  it("speaks streamable HTTP with the definition's headers", async () => {
    const http = createServer((request, response) => {
      if (request.headers.authorization !== "Bearer right") return void response.writeHead(401).end();
      const server = new McpServer({ name: "remote", version: "1" });
      server.registerTool("hello", {}, () => ({ content: [{ type: "text", text: "Hello." }] }));
      const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
      void server.connect(transport).then(() => transport.handleRequest(request, response));
    });
    await once(http.listen(0, "127.0.0.1"), "listening");
    try {
      const url = new URL(`http://127.0.0.1:${(http.address() as AddressInfo).port}`);
      const right = connect({ url, headers: { Authorization: "Bearer right" } });
      assert.deepEqual(await use(right, "hello"), { ok: true, text: "Hello." });
      await assert.rejects(connect({ url, headers: {} }).tools(never), /It answered 401\. Give it a token/);
    } finally {
      http.close().closeAllConnections();
    }
  });
});

describe("a server's tool", () => {
  const offered = (server: string, name: string, inputSchema: Tool["inputSchema"] = { type: "object" }) =>
    toolFrom(server, { name, inputSchema }, new Connection(server, () => ({}) as Launch, 0));

  it("has a name that providers take, and that no other tool has", () => {
    const long = "x".repeat(70);
    const pairs = ["a|b_c", "a_b|c", "a|b.c", "a|b c", "io.github/文件|查詢", `a|${long}1`, `a|${long}2`];
    const names = pairs.map((pair) => offered(...(pair.split("|") as [string, string])).name);
    assert.equal(names[0], "mcp_a_b_c");
    assert.equal(new Set(names).size, pairs.length);
    for (const name of names) assert.match(name, /^[\w-]{1,64}$/);
  });

  it("has a plain object at its schema's root, and items on each array", () => {
    const oneOf = [{ properties: { id: { type: "string" } } }, { properties: { ids: { type: "array" } } }];
    assert.deepEqual(offered("a", "b", { type: "object", $schema: "draft-07", oneOf }).parameters, {
      type: "object",
      properties: { id: { type: "string" }, ids: { type: "array", items: {} } },
    });
  });
});
