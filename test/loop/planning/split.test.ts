import assert from "node:assert/strict";
import { startSplit } from "../../../src/app/runs.ts";
import { folderWith, read } from "../../support/folders.ts";
import { planText, projectWith, run, statuses } from "../../support/project.ts";
import { finish, writeFile } from "../../support/script.ts";
import { plan, submit, task } from "./planning.ts";

describe("splitting a task", () => {
  it("shows the Planner what went wrong, and reopens the task after its parts", async () => {
    const cwd = projectWith([{ id: "BIG-1", criteria: ["All of it works"] }]);
    await run(cwd, () => [writeFile("app.txt", "broken\n"), finish()], { attempts: 1 });
    assert.deepEqual(statuses(cwd), { "BIG-1": "blocked" });

    const script = [submit([task("BIG-1")]), submit([task("PART-1"), task("PART-2")])];
    const { reason, requests } = await plan(cwd, "BIG-1", script, {}, startSplit);
    assert.equal(reason, "Put 2 tasks before BIG-1.");
    assert.match(requests[0]?.brief ?? "", /What went wrong[^]*app.txt:broken/);
    assert.match(requests[1]?.results[0] ?? "", /BIG-1 is taken/);
    assert.equal(Object.entries(statuses(cwd)).join(" "), "PART-1,pending PART-2,pending BIG-1,pending");
    assert.match(read(cwd, "PRD.md"), /All of it works/);
  });

  it("refuses a finished or an unknown task before any request", async () => {
    const cwd = folderWith({ "PRD.md": planText(["A-1"]), "PROGRESS.md": "- [x] A-1: Write part a-1\n" });
    for (const id of ["A-1", "Z-9"]) {
      const { exitCode, reason, requests } = await plan(cwd, id, [], {}, startSplit);
      assert.deepEqual([exitCode, reason.includes(id), requests], [1, true, []]);
    }
  });
});
