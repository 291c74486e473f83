import assert from "node:assert/strict";
import { read, write } from "../support/folders.ts";
import { commitAll, diligent, landed, projectWith, run, statuses } from "../support/project.ts";

const taskOf = (id: string, passes: boolean, work = "Do it.") =>
  `### ${id}: Work\n\n${work}\n\n- owner: ann\n- passes: ${passes}\n\n`;

/** As version 0.1.0 left it: the first two tasks have landed, each with its tick in the plan and no PROGRESS.md. */
function stored() {
  const planAfter = (count: number) => [1, 2, 3].map((n) => taskOf(`T-${n}`, n <= count)).join("");
  const cwd = projectWith([], { "PRD.md": planAfter(0) });
  for (const n of [1, 2]) commitAll(cwd, { "PRD.md": planAfter(n) }, `feat: work\n\nRalph-Task: T-${n}`);
  return cwd;
}

describe("a tick on a line that only looks like a status", () => {
  it("holds where the task landed with it", async () => {
    const cwd = stored();
    assert.equal((await run(cwd, diligent)).exitCode, 0);
    assert.deepEqual(landed(cwd), ["T-1", "T-2", "T-3"]);
    assert.deepEqual(Object.values(statuses(cwd)), ["done", "done", "done"]);
  });

  it("does not close another task that has taken the id", async () => {
    const cwd = stored();
    commitAll(cwd, { "PRD.md": taskOf("T-1", true, "Add the order.") });
    await run(cwd, diligent);
    assert.deepEqual(landed(cwd), ["T-1", "T-2", "T-1"]);
  });

  it("does not close a task that was reopened in PROGRESS.md", async () => {
    const cwd = stored();
    await run(cwd, diligent);
    write(cwd, { "PROGRESS.md": read(cwd, "PROGRESS.md").replace("[x] T-2", "[ ] T-2") });
    await run(cwd, diligent);
    assert.deepEqual(landed(cwd), ["T-1", "T-2", "T-3", "T-2"]);
  });
});
