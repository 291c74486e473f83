import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { launchProgram } from "../cli/launch.ts";
import { folderWith, git, read } from "../support/folders.ts";
import { landed } from "../support/project.ts";

describe("the demo", () => {
  it("says that its model is scripted, mends a failed check and a failed review, and ends on the git log", async () => {
    const root = fileURLToPath(new URL("../..", import.meta.url));
    const demo = launchProgram(root, process.execPath, ["--import=tsx", "test/demo/demo.ts"], {
      TMPDIR: folderWith({}, "t"),
    });
    const { code, stdout, stderr } = await demo.ended;

    assert.equal(code, 0, stdout + stderr);
    assert.match(stdout, /^No provider is configured, so the model is a script/);
    assert.match(
      stdout,
      /HEALTH-001 sent back: The check[^]*HEALTH-002 sent back: RalphReviewer[^]*\$ git log\n\w+ .*HEALTH-002/,
    );
    const cwd = /is in (.*)/.exec(stdout)?.[1] ?? "";
    assert.deepEqual([landed(cwd), git(cwd, "status", "--short")], [["HEALTH-001", "HEALTH-002"], ""]);
    assert.match(read(cwd, "src/app.js"), /toISOString/);
  });
});
