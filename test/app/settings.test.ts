import assert from "node:assert/strict";
import { join } from "node:path";
import { flagOf } from "../../src/app/options.ts";
import { settingsFrom } from "../../src/app/settings.ts";
import { workingFolder } from "../../src/app/working-folder.ts";
import { folderWith } from "../support/folders.ts";

describe("settings", () => {
  it("bound the classic loop by default, but not a plan", () => {
    const [run, start] = [settingsFrom({}, "run"), settingsFrom({}, "start")];
    assert.deepEqual(
      [run.maxIterations, run.timeout, run.promise, run.streaming],
      [10, 1_800_000, "任務完成！🥇", true],
    );
    assert.deepEqual(
      [start.maxIterations, start.timeout, start.jobs, start.sandbox],
      [undefined, undefined, 3, true],
    );
  });

  it("pass over an option of another kind of run", () => {
    assert.equal(settingsFrom({ force: true }, "start").force, false);
  });

  it("take one value or several for a list", () => {
    assert.deepEqual(settingsFrom({ check: "a" }, "run").check, ["a"]);
    assert.deepEqual(settingsFrom({ check: ["a", "b"] }, "run").check, ["a", "b"]);
  });

  it("read durations with units", () => {
    const seconds = {
      "90s": 90,
      "1h30m": 5400,
      "30M": 1800,
      ".5h": 1800,
      "2 hours": 7200,
      "10 mins": 600,
      "1w": 604_800,
      "1000 msecs": 1,
    };
    for (const [timeout, expected] of Object.entries(seconds))
      assert.equal(settingsFrom({ timeout }, "run").timeout, expected * 1000, timeout);
  });

  const bad = {
    timeout: ["30", "-5m", "0s", "soon", "5m later", "25d", "", -1, Number.NaN],
    maxIterations: [0, -1, 1.5, "3x", "", 1e7, true],
    streaming: ["maybe", 1, "constructor"],
    systemPromptMode: ["prepend"],
    promise: [" ", 3],
    check: [["a", ""]],
  };
  for (const [name, values] of Object.entries(bad)) {
    it(`refuse a bad ${flagOf(name)}, and name it`, () => {
      for (const value of values) {
        const refusal = { name: "UserError", message: new RegExp(`^${flagOf(name)} is .*, but must be`) };
        assert.throws(() => settingsFrom({ [name]: value }, "run"), refusal, String(value));
      }
    });
  }

  it("refuse a working folder that is none", () => {
    const cwd = folderWith({ file: "" });
    assert.throws(() => workingFolder(join(cwd, "file")), /is not a folder/);
    for (const path of ["missing", "file/below"])
      assert.throws(() => workingFolder(join(cwd, path)), /does not exist\. Name/);
  });
});
