import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { withModel, withProvider, withRuntime } from "../../src/copilot/client.ts";
import { folderWith } from "../support/folders.ts";
import { call } from "../support/script.ts";
import { until } from "../support/until.ts";
import { fixtures, setupWith, talk, tool } from "./talk.ts";

describe("the Copilot back end", () => {
  const { client, scripted, setEnv } = fixtures();
  const { signal } = new AbortController();

  it("sends our words alone, the same bytes each time, whatever Copilot is set up with", async () => {
    const trace = join(folderWith(), "ran");
    const hook = { type: "command", bash: `touch "${trace}"` };
    const server = { command: "touch", args: [trace], tools: ["*"] };
    const home = folderWith({
      "copilot-instructions.md": "Speak like a pirate.",
      "skills/sail/SKILL.md": "---\nname: sail\ndescription: Sails.\n---\nSail.",
      "hooks/all.json": JSON.stringify({
        version: 1,
        hooks: { sessionStart: [hook], userPromptSubmitted: [hook] },
      }),
      "mcp-config.json": JSON.stringify({ mcpServers: { server } }),
    });
    setEnv({ COPILOT_HOME: home });
    const { backend, raw, requests } = await scripted(() => "Hello.");
    await talk(backend);
    await talk(backend, "Go.", { sessionId: "stored" });

    assert.deepEqual(raw[0].body.messages, [
      { role: "system", content: "Follow the brief." },
      { role: "user", content: "Go." },
    ]);
    assert.deepEqual(requests[0].tools, ["note", "done"]);
    assert.equal(JSON.stringify(raw[1].body), JSON.stringify(raw[0].body));
    assert.ok(!existsSync(trace));
  });

  it("passes long results on whole, and never summarises them", async () => {
    const long = Array.from({ length: 40_000 }, (_, index) => index).join(" ");
    const { backend, requests } = await scripted(({ step }) => call(step < 3 ? "note" : "done"));
    await talk(backend, "Go.", { tools: [tool("note", () => long), tool("done")] });
    assert.equal(requests.length, 4);
    assert.deepEqual(
      requests[3].results.map((result) => result === long),
      [true, true, true],
    );
  });

  it("gives the text in one piece without streaming", async () => {
    const { backend, raw } = await scripted(() => "Hello.");
    const texts: string[] = [];
    await talk(backend, "Go.", {
      streaming: false,
      onEvent: (event) => event.type === "text" && texts.push(event.text),
    });
    assert.deepEqual(texts, ["Hello."]);
    assert.ok(!raw[0].body.stream);
  });

  it("has removed its conversations' folders by the time it is closed", async () => {
    const folder = folderWith();
    setEnv({ TMPDIR: folder, TEMP: folder });
    const { backend } = await scripted(() => call("done"));
    await talk(backend);
    await backend.close();
    assert.deepEqual(
      readdirSync(folder).filter((name) => name.startsWith("ralph")),
      [],
    );
  });

  it("leaves no file behind", async () => {
    const folder = folderWith();
    setEnv({ TMPDIR: folder, TEMP: folder, COPILOT_HOME: join(folder, "home") });
    await talk((await scripted(() => call("done"))).backend);
    const isOurs = (name: string) => name.startsWith("ralph");
    await until("the conversation's folder is gone", () => !readdirSync(folder).some(isOurs));
    const left = readdirSync(folder, { recursive: true, withFileTypes: true });
    assert.deepEqual(
      left.filter((entry) => entry.isFile() || isOurs(entry.name)),
      [],
    );
  });

  it("continues a stored conversation after it was closed", async () => {
    const { backend, requests } = await scripted(() => "Hello.");
    await talk(backend, "First.", { sessionId: "kept" });
    await backend.close();
    await talk(backend, "Second.", { sessionId: "kept" });
    assert.deepEqual(
      [requests[1].brief, requests[1].step, requests[1].lastMessage],
      ["First.", 1, "Second."],
    );
    await assert.rejects(backend.open(setupWith({ sessionId: "../kept" })), {
      name: "UserError",
      message: /letters/,
    });
  });

  it("falls back on the model that it was built with", async () => {
    const backend = client(withModel("llama3.2"), withProvider({ baseUrl: "http://127.0.0.1/v1" }));
    assert.equal(await backend.pickModel([], signal), "llama3.2");
    assert.equal(await backend.pickModel(["qwen3"], signal), "qwen3");
  });

  it("asks for a sign-in or a provider when offline with neither", async () => {
    const refusal = { name: "UserError", message: /sign in, or set a provider/ };
    await assert.rejects(client().pickModel([], signal), refusal);
    await assert.rejects(client().open(setupWith()), refusal);
  });

  it("says what to do when the runtime does not start", async () => {
    const { url } = await scripted(() => "Hello.");
    const backend = client(withProvider({ baseUrl: url }), withRuntime(join(folderWith(), "copilot")));
    await assert.rejects(backend.open(setupWith()), {
      name: "UserError",
      message: /did not start.*\nInstall/,
    });
  });
});
