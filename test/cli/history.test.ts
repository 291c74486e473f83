import assert from "node:assert/strict";
import { join } from "node:path";
import { recordedRuns } from "../../src/loop/run/journal.ts";
import { diligent, projectWith, run, statuses } from "../support/project.ts";
import { ralph } from "./launch.ts";

describe("log, report and undo", () => {
  it("show what a run did, and take a task back", async () => {
    const cwd = projectWith(["A-1", "A-2"]);
    await run(cwd, diligent, { task: "9" });
    assert.deepEqual(await recordedRuns(join(cwd, ".git", "ralph")), []);
    await run(cwd, diligent);

    const [log, report] = await Promise.all([ralph(cwd, ["log", "A-1", "--diff"]), ralph(cwd, ["report"])]);
    assert.match(log.stdout, /✓ It is there[^]*✓ sh check\.sh[^]*\n\+A-1\n$/);
    assert.doesNotMatch(log.stdout, /PROGRESS\.md/);
    assert.match(report.stdout, /^# Sample\n[^]*## Timeline[^]*## Cost/);
    assert.doesNotMatch(report.stdout, /\d\\\./);

    const undo = await ralph(cwd, ["undo", "A-1"]);
    assert.match(undo.stdout, /Reopened +A-1.*\nBuilt on it +A-2/);
    assert.deepEqual([undo.code, statuses(cwd)], [0, { "A-1": "pending", "A-2": "done" }]);
  });
});
