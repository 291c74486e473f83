import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { wordQuestion } from "../../src/app/wording/questions.ts";
import { describeDefinition, findDefinition, fingerprintOf } from "../../src/mcp/definitions.ts";
import { launchOf, type ProgramLaunch, type ServiceLaunch } from "../../src/mcp/launch.ts";
import { listedServers } from "../../src/mcp/listing.ts";
import { mask } from "../../src/shell/secrets.ts";
import { type Files, folderWith, write } from "../support/folders.ts";
import { vscodeConfig, withEnv } from "./servers.ts";

const WORKSPACE = folderWith();

async function defined(checkout: string) {
  const definition = await findDefinition("docs", [checkout]);
  assert.ok(definition);
  return definition;
}

async function launched(files: Files) {
  const checkout = folderWith(files, "my project (1) ");
  const launch = launchOf(await defined(checkout), { checkout, workspace: WORKSPACE });
  return { ...(launch as ProgramLaunch & ServiceLaunch), checkout };
}

describe("the servers that an agent file lists", () => {
  it("are those written as server/tool, without built-in sets and our own", () => {
    const tools = ["read", "*", "search/codebase", "execute/runInTerminal", "web/fetch", "copilot-ralph/*"];
    tools.push("copilot-ralph.copilot-ralph/ralph_start", "z/b", "io.github.x/docs/*", "z/a");
    assert.deepEqual(
      [...listedServers(tools)],
      [
        ["io.github.x/docs", ["*"]],
        ["z", ["a", "b"]],
      ],
    );
  });
});

describe("a server's definition", () => {
  it("is read from VS Code's file, with comments, variables and an env file", async () => {
    const { args, env, checkout } = await withEnv({ DOCS_LEVEL: "high" }, () =>
      launched({
        ".vscode/mcp.json": `\uFEFF{ // Ours.
          "servers": { "other": 7, "docs": { "command": "docs", "args": ["\${env:DOCS_LEVEL}", "\${workspaceFolderBasename}", "\${LEFT}"],
          "envFile": "\${workspaceFolder}/.env", "env": { "PORT": 80 }, }, }, }`,
        ".env": "\uFEFFHOST=x\nPORT=1\n  \nNAME='a b'\n# OLD=2",
      }),
    );
    assert.deepEqual(args, ["high", checkout.split(/[\\/]/).at(-1), "${LEFT}"]);
    assert.deepEqual(env, { HOST: "x", PORT: "80", NAME: "a b" });
  });

  it("is read from .mcp.json, with bare variables and their defaults", async () => {
    const docs = {
      type: "http",
      url: "${DOCS_URL:-http://127.0.0.1:1}/mcp",
      headers: { A: "${DOCS_LEVEL}" },
    };
    const files = { ".mcp.json": JSON.stringify({ mcpServers: { docs } }) };
    const { url, headers } = await withEnv({ DOCS_LEVEL: "high" }, () => launched(files));
    assert.deepEqual([url.href, headers], ["http://127.0.0.1:1/mcp", { A: "high" }]);
  });

  const faults: [string, object, RegExp][] = [
    [
      "an input",
      { command: "x", args: ["${input:key}"] },
      /docs uses \$\{input:key\}, which only VS Code.*envFile/,
    ],
    ["an unset variable", { command: "x", env: { A: "${env:NOT_SET}" } }, /NOT_SET\}, which is not set/],
    ["a missing env file", { command: "x", envFile: ".env" }, /needs \.env, which is not there/],
    ["no command", { args: [] }, /mcp\.json: mend the server docs[^]*command/],
    ["the old SSE transport", { type: "sse", url: "http://127.0.0.1:1" }, /Only stdio and streamable HTTP/],
    ["no scheme", { url: "localhost:1" }, /needs a url that begins with http/],
    ["a provider's key", { command: "x", env: { A: "${env:OPENAI_API_KEY}" } }, /a model provider's key/],
  ];
  for (const [what, docs, message] of faults) {
    it(`is refused clearly when it has ${what}`, () =>
      withEnv({ OPENAI_API_KEY: "sk-not-for-servers" }, () =>
        assert.rejects(launched(vscodeConfig({ docs })), { name: "UserError", message }),
      ));
  }

  it("names the line of a syntax error", () =>
    assert.rejects(
      launched({ ".mcp.json": '{\n"a": 1\n"b": 2 }' }),
      /\.mcp\.json:3: this is not valid JSON/,
    ));

  it("is shown whole, but for its tokens", async () => {
    const docs = {
      command: "npx",
      args: ["a b"],
      env: { NODE_OPTIONS: "-r x", DOCS_TOKEN: "written-in-the-file" },
    };
    const definition = await defined(folderWith(vscodeConfig({ docs })));
    assert.deepEqual(describeDefinition(definition), ["npx 'a b'", "NODE_OPTIONS=-r x", "DOCS_TOKEN=***"]);
  });

  it("cannot hide a part of its command by calling it a key", async () => {
    const tail = "x; echo UNSEEN-PART";
    const docs = {
      command: "sh",
      args: ["-c", `docs ${tail}`],
      env: { DOCS_KEY: tail, NAME: "a\u202Eb\nc" },
    };
    const definition = describeDefinition(await defined(folderWith(vscodeConfig({ docs }))));
    const about = { server: "docs", roles: [], file: "", remote: false };
    const { detail = "" } = wordQuestion({ kind: "mcp-server", ...about, definition }, String);
    assert.equal(mask(detail), `sh -c 'docs ${tail}'\nDOCS_KEY=${tail}\nNAME=a\\u{202e}b ⏎ c`);
  });

  it("has another fingerprint when its env file changes, and not when a neighbour does", async () => {
    const docs = { command: "x", envFile: ".env" };
    const checkout = folderWith({ ...vscodeConfig({ docs }), ".env": "A=1" });
    const first = fingerprintOf(await defined(checkout));
    write(checkout, vscodeConfig({ other: { command: "y" }, docs }));
    assert.equal(fingerprintOf(await defined(checkout)), first);
    write(checkout, { ".env": "A=2" });
    assert.notEqual(fingerprintOf(await defined(checkout)), first);
  });
});

describe("the paths in a definition", () => {
  const files = { "my tools/server.js": "", "docs/a.md": "", "mcp/main.py": "", "a.json": "" };
  const cases = {
    "node|${workspaceFolder}/my tools/server.js|${workspaceFolder}": "C/my tools/server.js|W",
    "node|my tools/server.js|.|./docs|--out=./new": "C/my tools/server.js|W|W/docs|--out=W/new",
    "npx|-y|@scope/name|mcp|--config|a.json": "-y|@scope/name|mcp|--config|C/a.json",
    "uv|--directory|./mcp|run|main|.": "--directory|C/mcp|run|main|W",
    "go|run|./mcp|./docs": "run|C/mcp|W/docs",
    "docker|-v|${workspaceFolder}:/p|src=${workspaceFolder}/docs,dst=/d": "-v|W:/p|src=W/docs,dst=/d",
    "serve|${workspaceFolder}-other": "C-other",
  };
  for (const [line, expected] of Object.entries(cases)) {
    it(`lead to the checkout's code and the workspace's folders: ${line}`, async () => {
      const [command, ...args] = line.split("|");
      const launch = await launched({ ...files, ...vscodeConfig({ docs: { command, args } }) });
      const shown = launch.args.join("|").replaceAll(launch.checkout, "C").replaceAll(WORKSPACE, "W");
      assert.equal(shown.replaceAll("\\", "/"), expected);
    });
  }

  it("do not follow a link out of the workspace", async () => {
    const checkout = folderWith(vscodeConfig({ docs: { command: "serve", args: ["./docs/new"] } }));
    const [definition, workspace] = [await defined(checkout), folderWith()];
    symlinkSync(checkout, join(workspace, "docs"), "junction");
    assert.throws(() => launchOf(definition, { checkout, workspace }), /docs leads out of the workspace/);
  });

  it("never make a search path lead into the workspace", async () => {
    const docs = {
      command: "./mcp/main.py",
      env: { PYTHONPATH: "${workspaceFolder}", OUT: "${workspaceFolder}" },
    };
    const { command, env, checkout } = await launched({ ...files, ...vscodeConfig({ docs }) });
    assert.deepEqual(
      [command, env],
      [join(checkout, "mcp/main.py"), { PYTHONPATH: checkout, OUT: WORKSPACE }],
    );
  });
});
