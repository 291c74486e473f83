import assert from "node:assert/strict";
import { execa } from "execa";
import { globSync } from "tinyglobby";
import which from "which";
import { root } from "./package.ts";

describe("the workflows", () => {
  it("pass actionlint", async function () {
    if (!which.sync("actionlint", { nothrow: true })) this.skip();
    const workflows = globSync(".github/workflows/*.yml", { cwd: root });
    const { exitCode, all } = await execa("actionlint", workflows, { cwd: root, reject: false, all: true });
    assert.deepEqual([exitCode, all], [0, ""]);
  });
});
