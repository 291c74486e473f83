import assert from "node:assert/strict";
import { briefs, landed, projectWith, run, statuses } from "../../support/project.ts";
import { finish, withLenientReviewer, writeFile } from "../../support/script.ts";

const testsFor = (id: string) => [writeFile(`${id}.txt`, "broken\n"), finish("needs_next")];
const mending = (...ids: string[]) => [...ids.map((id) => writeFile(`${id}.txt`, "fine\n")), finish()];
const byTask = (replies: Record<string, ReturnType<typeof mending>>) =>
  withLenientReviewer(({ task = "" }) => replies[task] ?? "Unplanned.");

describe("tasks that write their tests first", () => {
  it("land with the task that passes them, as one green commit with every tick", async () => {
    const cwd = projectWith(["A-1", "A-2", "A-3"]);
    const result = await run(
      cwd,
      byTask({ "A-1": testsFor("A-1"), "A-2": testsFor("A-2"), "A-3": mending("A-1", "A-2") }),
    );
    assert.deepEqual(
      [landed(cwd), Object.values(statuses(cwd))],
      [["A-1+A-2+A-3"], ["done", "done", "done"]],
    );
    assert.match(briefs(result, "reviewer").join(), /Task A-1[^]*Task A-3[^]*exactly 3 entries/);
    assert.equal(result.requests.length, 4);
  });

  it("are joined from side by side, and carried across a restart with no request repeated", async () => {
    const cwd = projectWith([
      { id: "A-1", after: [] },
      { id: "B-1", after: [] },
      { id: "C-1", after: ["A-1", "B-1"] },
    ]);
    const script = byTask({ "A-1": testsFor("A-1"), "B-1": testsFor("B-1"), "C-1": mending("A-1", "B-1") });
    assert.equal((await run(cwd, script, { maxIterations: 2 })).exitCode, 4);
    const second = await run(cwd, script);
    assert.deepEqual([landed(cwd), second.iterations], [["A-1+B-1+C-1"], 1]);
  });

  it("do not make the next task done when it changes nothing", async () => {
    const cwd = projectWith(["A-1", "A-2"]);
    const result = await run(
      cwd,
      byTask({ "A-1": [writeFile("a", ""), finish("needs_next")], "A-2": [finish()] }),
      { attempts: 1 },
    );
    assert.match(result.blocked[0]?.reason ?? "", /changed nothing/);
    assert.deepEqual(landed(cwd), []);
  });

  it("never land red when no task is left to pass them", async () => {
    const cwd = projectWith(["A-1"]);
    await run(cwd, byTask({ "A-1": testsFor("A-1") }), { attempts: 1 });
    assert.deepEqual([landed(cwd), statuses(cwd)], [[], { "A-1": "blocked" }]);
  });
});
