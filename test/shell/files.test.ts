import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { textIfAny, textOf } from "../../src/shell/files.ts";
import { folderWith } from "../support/folders.ts";

describe("a file's text", () => {
  it("is undefined for a missing file, and an error for what cannot be read", () => {
    const folder = folderWith({ a: "text" });
    const texts = ["a", "b", "a/b"].map((name) => textOf(join(folder, name)));
    assert.deepEqual(texts, ["text", undefined, undefined]);
    assert.throws(() => textOf(folder), /EISDIR/);
  });

  it("is not waited for when a pipe stands in a manifest's place", function () {
    if (process.platform === "win32") this.skip();
    const folder = folderWith({ a: "text" });
    execFileSync("mkfifo", ["package.json"], { cwd: folder });
    const texts = ["a", "package.json", "."].map((name) => textIfAny(join(folder, name)));
    assert.deepEqual(texts, ["text", undefined, undefined]);
  });
});
