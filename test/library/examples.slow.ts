import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { LLMock } from "@copilotkit/aimock";
import { type Env, launchProgram, PROMISE, providers } from "../cli/launch.ts";
import { folderWith, read, write } from "../support/folders.ts";
import { diligent, landed, projectWith } from "../support/project.ts";
import { call } from "../support/script.ts";

const root = fileURLToPath(new URL("../..", import.meta.url));

/** The code on the page, by the heading above it. */
const examples = Object.fromEntries(
  read(root, "docs/library.md")
    .split(/^#+ /m)
    .flatMap((section) => {
      const code = /```js\n([^]*?)```/.exec(section)?.[1];
      return code ? [[section.split("\n", 1)[0], code]] : [];
    }),
);

const KEYS = {
  AZURE_OPENAI_API_KEY: "azure",
  OPENAI_API_KEY: "openai",
  ANTHROPIC_API_KEY: "anthropic",
  GATEWAY_TOKEN: "token",
};

const expected: Record<string, [url: string, credentials: object]> = {
  "Azure OpenAI": [
    "/openai/deployments/my-deployment/chat/completions?api-version=2024-10-21",
    { "api-key": "azure" },
  ],
  "Azure OpenAI with the responses API": ["/openai/responses?api-version=2024-10-21", { "api-key": "azure" }],
  OpenAI: ["/v1/chat/completions", { authorization: "Bearer openai" }],
  Anthropic: ["/v1/messages", { "x-api-key": "anthropic" }],
  "A bearer token": ["/v1/chat/completions", { authorization: "Bearer token" }],
  "Ollama, or another local server": ["/v1/chat/completions", {}],
};

/** Runs an example as a program that depends on the package, with each address in it turned to this origin. */
function runExample(name: string, origin: string, cwd = folderWith(), env: Env = {}) {
  const home = folderWith({ "example.mjs": examples[name].replaceAll(/https?:\/\/[^/"]+/g, origin) });
  mkdirSync(join(home, "node_modules"));
  symlinkSync(root, join(home, "node_modules", "copilot-ralph"), "junction");
  return launchProgram(cwd, process.execPath, [join(home, "example.mjs")], env).ended;
}

describe("the examples in docs/library.md", () => {
  const serve = providers();
  const model = new LLMock({ port: 0, host: "127.0.0.1" });
  before(() => model.on({ userMessage: "Fix the typos" }, { content: PROMISE }).start());
  after(() => model.stop());

  async function arrivalsFrom(name: string) {
    const arrived: unknown[] = [];
    const relay = async (request: IncomingMessage, response: ServerResponse) => {
      const credentials = Object.entries(request.headers).filter(([header]) =>
        /authorization|key/.test(header),
      );
      arrived.push([request.url, Object.fromEntries(credentials)]);
      const route = /chat\/completions|responses|messages/.exec(request.url ?? "")?.[0];
      const answer = await fetch(`${model.url}/v1/${route}`, { method: "POST", body: await text(request) });
      response.writeHead(answer.status, { "content-type": "text/event-stream" }).end(await answer.text());
    };
    const server = createServer((request, response) => void relay(request, response));
    await once(server.listen(0, "127.0.0.1"), "listening");
    const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const { stdout, stderr } = await runExample(name, origin, undefined, KEYS).finally(() => server.close());
    assert.match(stdout, /^complete /, `${name}: ${stdout}${stderr}`);
    return arrived;
  }

  it("reach each provider at its URL, with its key alone", async () => {
    assert.deepEqual(Object.keys(examples), ["The library", "GitHub Copilot", ...Object.keys(expected)]);
    await Promise.all(
      Object.entries(expected).map(async ([name, request]) =>
        assert.deepEqual(await arrivalsFrom(name), [request]),
      ),
    );
  });

  it("give a remedy when GitHub Copilot is out of reach", async () => {
    assert.match((await runExample("GitHub Copilot", "")).stdout, /^failed .*sign in/);
  });

  it("plan a feature and land it", async () => {
    const task = { id: "H-1", title: "Add it", description: "Add it.", criteria: ["It is there"] };
    const { url } = await serve((seen) =>
      seen.role === "planner"
        ? call("submit_plan", { title: "Health", overview: "Up?", tasks: [task] })
        : diligent(seen),
    );
    const cwd = projectWith([], { "PRD.md": "" });
    const { code, stdout } = await runExample("The library", new URL(url).origin, cwd);
    assert.deepEqual([code, landed(cwd)], [0, ["H-1"]]);
    assert.match(stdout, /^H-1 landed as \w+\nEvery task is done/);
  });

  it("compile under strict tsc with only this package and Node's types", async () => {
    const compilerOptions = {
      strict: true,
      noEmit: true,
      module: "nodenext",
      types: ["node"],
      typeRoots: [join(root, "node_modules/@types")],
    };
    const home = folderWith({
      ...Object.fromEntries(Object.values(examples).map((code, index) => [`${index}.mts`, code])),
      "wrong.mts":
        'import { runPlan } from "copilot-ralph";\n// @ts-expect-error\nawait runPlan({ jobs: "many" });\n',
      "tsconfig.json": JSON.stringify({ compilerOptions }),
    });
    write(home, { "node_modules/copilot-ralph/package.json": read(root, "package.json") });
    cpSync(join(root, "dist/types"), join(home, "node_modules/copilot-ralph/dist/types"), {
      recursive: true,
    });
    const { code, stdout } = await launchProgram(home, process.execPath, [
      join(root, "node_modules/typescript/bin/tsc"),
    ]).ended;
    assert.deepEqual([code, stdout], [0, ""]);
  });
});
