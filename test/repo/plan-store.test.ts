import assert from "node:assert/strict";
import { chmodSync, readdirSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { readPlanFiles, writePlanFiles } from "../../src/repo/plan-store.ts";
import { folderWith, read } from "../support/folders.ts";

describe("plan files on disk", () => {
  it("are read exactly, and written only where they differ", async () => {
    const root = folderWith({ "PRD.md": "\uFEFF# 计划\r\n", "progress.md": "old" });
    const path = join(root, "PRD.md");
    chmodSync(join(root, "progress.md"), 0o600);
    const inode = statSync(path).ino;

    const files = readPlanFiles(path, "PRD.md");
    assert.deepEqual(files, { name: "PRD.md", plan: "\uFEFF# 计划\r\n", progress: "old" });
    await writePlanFiles(path, { ...files, progress: "new" });

    assert.deepEqual([readdirSync(root), read(root, "progress.md")], [["PRD.md", "progress.md"], "new"]);
    assert.deepEqual([statSync(path).ino, statSync(join(root, "progress.md")).mode & 0o777], [inode, 0o600]);
  });

  it("are refused when missing, a folder, not UTF-8 or huge", () => {
    const root = folderWith({ "folder/x": "", "latin.md": Uint8Array.of(0xe9, 0x20), "huge.md": "" });
    truncateSync(join(root, "huge.md"), 2 ** 25);
    const expected = {
      "none.md": /no plan at none/,
      folder: /a folder/,
      "latin.md": /not UTF-8/,
      "huge.md": /larger/,
    };
    for (const [name, message] of Object.entries(expected)) {
      assert.throws(() => readPlanFiles(join(root, name), name), { name: "UserError", message });
    }
  });

  it("are not written into a folder that has vanished", async () => {
    const writing = writePlanFiles(join(folderWith(), "gone", "PRD.md"), { name: "gone/PRD.md", plan: "" });
    await assert.rejects(writing, { name: "UserError", message: /does not exist/ });
  });
});
