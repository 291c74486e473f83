import assert from "node:assert/strict";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { ElicitRequestSchema, type ElicitResult } from "@modelcontextprotocol/sdk/types.js";
import { serve } from "../../src/app/mcp/serve.ts";
import type { Options } from "../../src/app/settings.ts";
import { lockHolder } from "../../src/repo/lock.ts";
import { folderWith } from "../support/folders.ts";
import { begin, diligent, landed, projectWith } from "../support/project.ts";
import { call, type Script } from "../support/script.ts";
import { scriptedBackend } from "../support/scripted-backend.ts";
import { until } from "../support/until.ts";

const silent: Script = () => ({ trouble: "silent" });
const sessions: (() => Promise<void>)[] = [];

/** `user` holds what the person does with each form. Without it, the client has no forms. */
async function connect(options: Options, script: Script, user?: ElicitResult[]) {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const served = serve({
    options: { allowAllCommands: true, ...options },
    newBackend: () => scriptedBackend(script),
    version: "1",
    input,
    output,
    signal: new AbortController().signal,
  });
  const client = new Client(
    { name: "test", version: "1" },
    { capabilities: user ? { elicitation: {} } : {} },
  );
  const forms: string[] = [];
  if (user) {
    client.setRequestHandler(ElicitRequestSchema, ({ params }) => user[forms.push(params.message) - 1] ?? {});
  }
  await client.connect(new StdioServerTransport(output, input));
  const leave = () => (input.end(), served);
  sessions.push(leave);
  const use = async (name: string, args = {}) => {
    const { content } = await client.callTool({ name: `ralph_${name}`, arguments: args });
    return (content as { text: string }[])[0]?.text ?? "";
  };
  return { client, use, forms, leave };
}

describe("copilot-ralph mcp", () => {
  afterEach(() => Promise.all(sessions.splice(0).map((leave) => leave())));

  it("plans, passes on a question, and runs the plan to its end", async () => {
    const cwd = projectWith([], { "PRD.md": "" });
    const tasks = [{ id: "A-1", title: "Write it", description: "Write it.", criteria: ["It is there"] }];
    const script: Script = (seen) => {
      if (seen.role !== "planner") return diligent(seen);
      if (seen.step === 0) return call("ask_user", { question: "Which colour?" });
      return call("submit_plan", { title: "Paint", overview: `Colour: ${seen.results[0]}`, tasks });
    };
    const { client, use } = await connect({ cwd }, script);
    const names = (await client.listTools()).tools.map(({ name }) => name);
    assert.deepEqual(names, ["ralph_plan", "ralph_start", "ralph_status", "ralph_stop"]);

    assert.match(await use("plan", { goal: "Paint it" }), /Which colour\?/);
    assert.match(await use("start", { answer: "Teal" }), /A-1 \[pending\]/);
    assert.match(await use("start", { wait: true }), /Every task is done/);
    assert.deepEqual(landed(cwd), ["A-1"]);
    assert.match(await use("status"), /A-1 \[done\][^]*The last run ended: Every task is done/);
  });

  it("lets only the user approve", async () => {
    const cwd = projectWith(["A-1", "A-2"]);
    const user: ElicitResult[] = [
      { action: "cancel" },
      { action: "accept", content: { confirmed: false } },
      { action: "accept", content: { confirmed: true } },
      { action: "decline" },
    ];
    const { use, forms } = await connect({ cwd, approveLandings: true }, diligent, user);
    assert.match(await use("start", { wait: true }), /A-1 has passed.*Land it\?/);
    assert.match(await use("start", { answer: "yes" }), /still waits/);
    assert.match(await use("start", { answer: "yes" }), /still waits/);
    assert.deepEqual(landed(cwd), []);
    assert.match(await use("start", { answer: "yes", wait: true }), /A-2 has passed/);
    assert.match(await use("start", { answer: "yes" }), /nothing was granted/);
    assert.match(await use("status", { wait: true }), /The last run ended/);
    assert.deepEqual(landed(cwd), ["A-1"]);
    assert.match(forms[0] ?? "", /A-1 has passed[^]*your answer is: Land It/);
  });

  it("reads no goal from outside the project, and writes no plan to a file of another kind", async () => {
    const { use } = await connect({ cwd: projectWith(["A-1"], { "README.md": "Hello.\n" }) }, silent);
    assert.match(await use("plan", { goal: join(folderWith({ "a.txt": "Mine" }), "a.txt") }), /is outside/);
    for (const plan of ["../PRD.md", "AGENTS.md", "README.md", "specs/../../tasks.md"])
      assert.match(await use("plan", { goal: "Paint it", plan }), /is not a plan of this project/, plan);
    assert.match(
      await use("plan", { goal: "absent.md", plan: "specs/a/tasks.md" }),
      /absent\.md does not exist/,
    );
  });

  it("lets only the user skip a blocked task", async () => {
    const giveUp: Script = () => call("finish_task", { status: "blocked", summary: "I cannot." });
    const user: ElicitResult[] = [{ action: "cancel" }, { action: "accept", content: { confirmed: true } }];
    const { use } = await connect({ cwd: projectWith(["A-1"]) }, giveUp, user);
    assert.match(await use("start", { wait: true }), /A-1 is blocked/);
    assert.match(await use("start", { answer: "Skip It" }), /still waits/);
    assert.match(await use("start", { answer: "skip", wait: true }), /done or skipped/);
  });

  it("takes the safe answer when the client cannot ask its user", async () => {
    const cwd = projectWith(["A-1"]);
    const { use } = await connect({ cwd, approveLandings: true }, diligent);
    assert.match(await use("start", { wait: true }), /Not done: A-1/);
    assert.deepEqual(landed(cwd), []);
  });

  it("returns while the loop goes on, and stops it when the client leaves", async () => {
    const cwd = projectWith(["A-1"]);
    const { use, leave } = await connect({ cwd }, silent);
    assert.match(await use("start"), /goes on by itself[^]*when this session ends/);
    assert.match(await use("start"), /running already/);
    assert.ok(await lockHolder(join(cwd, ".git/ralph")));
    await leave();
    assert.equal(await lockHolder(join(cwd, ".git/ralph")), undefined);
  });

  it("shows and stops a run that another face began", async () => {
    const cwd = projectWith(["A-1"]);
    const other = begin(cwd, silent);
    const { use } = await connect({ cwd }, silent);
    await until("the task shows", async () => /A-1 \[running\]/.test(await use("status")));
    assert.match(await use("stop"), /Stopped/);
    assert.equal((await other.finished).outcome, "cancelled");
  });
});
