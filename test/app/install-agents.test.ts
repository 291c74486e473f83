import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { projectAgents } from "../../src/agent/agent-folders.ts";
import { loadRoles } from "../../src/agent/roles.ts";
import { installAgents } from "../../src/app/install-agents.ts";
import { folderWith, read, write } from "../support/folders.ts";

const EXECUTOR = "ralph-executor.agent.md";

async function install(folder: string, agrees: boolean) {
  const asked: string[] = [];
  const installed = await installAgents(folder, async (path) => (asked.push(basename(path)), agrees));
  return { asked, result: installed.find(({ path }) => path.endsWith(EXECUTOR))?.result };
}

describe("installing agents", () => {
  it("writes four files that give the built-in roles", async () => {
    const root = folderWith();
    await install(projectAgents(root), false);
    assert.equal(readdirSync(projectAgents(root)).length, 4);
    assert.deepEqual(await loadRoles([root]), await loadRoles([]));
  });

  it("knows its own copy, also with CRLF", async () => {
    const folder = folderWith();
    await install(folder, false);
    write(folder, { [EXECUTOR]: read(folder, EXECUTOR).replaceAll("\n", "\r\n") });
    assert.deepEqual(await install(folder, false), { asked: [], result: "current" });
  });

  it("updates an older version's untouched copy without asking", async () => {
    const seal = createHash("sha256").update("---\n---\nOld.\n").digest("hex").slice(0, 12);
    const folder = folderWith({ [EXECUTOR]: `---\n# copilot-ralph ${seal}: a note\n---\nOld.\n` });
    assert.deepEqual(await install(folder, false), { asked: [], result: "written" });
  });

  it("replaces a changed file only when the user agrees", async () => {
    const folder = folderWith();
    await install(folder, false);
    write(folder, { [EXECUTOR]: `${read(folder, EXECUTOR)}Mine.\n` });
    assert.deepEqual(await install(folder, false), { asked: [EXECUTOR], result: "kept" });
    assert.match(read(folder, EXECUTOR), /Mine/);
    await install(folder, true);
    assert.doesNotMatch(read(folder, EXECUTOR), /Mine/);
  });
});
