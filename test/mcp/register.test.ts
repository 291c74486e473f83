import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { parse } from "jsonc-parser";
import { registerServer } from "../../src/app/mcp/register.ts";
import { folderWith, read } from "../support/folders.ts";
import { withEnv } from "./servers.ts";

const FILE = "mcp-config.json";

function register(home: string, { agrees = true, force = false, env = {} } = {}) {
  return withEnv({ COPILOT_HOME: home, ...env }, () =>
    registerServer(["copilot-ralph"], { agrees: async () => agrees, force }),
  );
}

describe("registering Ralph with Copilot CLI", () => {
  const files = {
    "an empty file": "",
    "only a comment": "// Mine",
    "no servers": '{"theme":1}',
    "an empty list": '{\n  "mcpServers": {}\n}\n',
    "one line": '{"mcpServers":{"a":{"command":"a"}}}',
    "a BOM, CRLF, tabs and comments":
      '\uFEFF{\r\n\t"mcpServers": { // Mine\r\n\t\t"a":   {"command":"a"},\r\n\t}\r\n}',
  };
  for (const [what, before] of Object.entries(files)) {
    it(`only inserts into a file with ${what}`, async () => {
      const home = folderWith({ [FILE]: before });
      assert.equal((await register(home)).result, "written");
      const after = read(home, FILE);
      let same = 0;
      while (same < before.length && before[same] === after[same]) same++;
      assert.ok(after.endsWith(before.slice(same)));
      assert.deepEqual(parse(after).mcpServers["copilot-ralph"].args, ["mcp"]);
      assert.equal((await register(home)).result, "current");
    });
  }

  it("writes nothing without the user's word, or into a file that is broken", async () => {
    const { result, path } = await register(folderWith(), { agrees: false });
    assert.deepEqual([result, existsSync(path)], ["declined", false]);
    for (const broken of ['{"mcpServers":', '{"mcpServers":[]}']) {
      const home = folderWith({ [FILE]: broken });
      await assert.rejects(register(home), { name: "UserError" });
      assert.equal(read(home, FILE), broken);
    }
  });

  it("replaces the user's own entry only when forced", async () => {
    const home = folderWith({ [FILE]: '{"mcpServers":{"copilot-ralph":{"command":"mine"} , "a":1}}' });
    assert.equal((await register(home)).result, "kept");
    await register(home, { force: true });
    assert.match(read(home, FILE), /^{"mcpServers":{"copilot-ralph":{\s+"type"[^]*} , "a":1}}$/);
  });

  it("passes on the user's provider, and never writes its key", async () => {
    const home = folderWith();
    const env = {
      COPILOT_PROVIDER_BASE_URL: "http://127.0.0.1:1/v1",
      COPILOT_PROVIDER_API_KEY: "sk-never-written",
    };
    assert.equal((await register(home, { env })).needsKey, true);
    assert.deepEqual(JSON.parse(read(home, FILE)).mcpServers["copilot-ralph"].env, {
      ...env,
      COPILOT_PROVIDER_API_KEY: "${RALPH_PROVIDER_KEY:-}",
    });
  });
});
