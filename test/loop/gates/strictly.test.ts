import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { strictly } from "../../../src/loop/gates/strictly.ts";
import { faultsOf } from "../../../src/plan/draft.ts";
import { diligent, landed, projectWith, run } from "../../support/project.ts";

describe("a check with several commands", () => {
  for (const [check, passes] of [
    ["false; echo ok", false],
    ["false\ntrue", false],
    ["false 2>&1 | tail -5", false],
    ["false; test $? -eq 1", true],
    ["yes | head -1 | cat", true],
    ["false || true", true],
  ] as const) {
    it(`${passes ? "passes" : "fails"} as ${JSON.stringify(check)}`, () => {
      assert.equal(spawnSync("bash", ["-c", strictly(check)]).status === 0, passes);
    });
  }

  it("holds a task back when its assertion fails and its clean-up succeeds", async () => {
    const cwd = projectWith([{ id: "A-1", verify: ["test -f missing.txt; echo cleaned up"] }]);
    await run(cwd, diligent, { attempts: 1 });
    assert.deepEqual(landed(cwd), []);
  });

  it("goes back to the Planner when it cannot fail", () => {
    const task = {
      id: "A-1",
      title: "A",
      description: "",
      criteria: ["B"],
      verification: ["npm test || true"],
    };
    assert.match(faultsOf({ title: "T", overview: "", tasks: [task] }).join(), /cannot fail/);
  });

  it("may stay red in a task's Verification once the user has allowed that", async () => {
    const cwd = projectWith([{ id: "A-1", verify: ["sh check.sh"] }], { "app.txt": "broken\n" });
    const { failingChecks } = await run(cwd, diligent, { allowFailingChecks: true });
    assert.deepEqual([landed(cwd), failingChecks], [["A-1"], ["sh check.sh"]]);
  });
});
