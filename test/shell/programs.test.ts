import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { delimiter, join, relative } from "node:path";
import { programsNamed } from "../../src/shell/programs.ts";
import { folderWith } from "../support/folders.ts";

describe("looking for a program", () => {
  it("finds nothing by way of the current folder", () => {
    const [project, installed] = [folderWith({ "tool.cmd": "" }), folderWith({ "tool.cmd": "" })];
    for (const folder of [project, installed]) chmodSync(join(folder, "tool.cmd"), 0o755);
    const { PATH } = process.env;
    process.env.PATH = [relative(".", project), installed].join(delimiter);
    try {
      assert.deepEqual([...programsNamed("tool.cmd")], [join(installed, "tool.cmd")]);
    } finally {
      process.env.PATH = PATH;
    }
  });
});
