import assert from "node:assert/strict";
import { resolve } from "node:path";
import { choosePlan, findPlans } from "../../src/app/find-plans.ts";
import { folderWith } from "../support/folders.ts";

const PLAN = "- [ ] Do it\n";

describe("finding plans", () => {
  const several = { "specs/001/tasks.md": PLAN, ".kiro/specs/x/tasks.md": PLAN, "tasks.md": "Only prose." };

  it("lists PRD.md first, and leaves out files with no task", () => {
    const plans = findPlans(folderWith({ ...several, "PRD.md": PLAN }));
    assert.deepEqual(
      plans.map(({ name }) => name),
      ["PRD.md", "specs/001/tasks.md", ".kiro/specs/x/tasks.md"],
    );
  });

  it("takes the named plan, else PRD.md, else the only one", async () => {
    const cwd = folderWith({ ...several, "PRD.md": PLAN });
    assert.equal((await choosePlan(cwd, "mine.md")).name, "mine.md");
    assert.equal((await choosePlan(cwd, undefined)).name, "PRD.md");
    assert.equal((await choosePlan(cwd, "specs/001")).name, "specs/001/tasks.md");
    assert.equal((await choosePlan(folderWith({ "Fix_Plan.md": PLAN }), undefined)).name, "Fix_Plan.md");
  });

  it("names a plan from the project's folder, unless it lies outside", async () => {
    const cwd = folderWith();
    assert.equal((await choosePlan(cwd, "..draft.md")).name, "..draft.md");
    assert.equal((await choosePlan(cwd, "../PRD.md")).name, resolve(cwd, "../PRD.md"));
  });

  it("asks which of several, and with no answer lists them", async () => {
    const cwd = folderWith(several);
    assert.equal(
      (await choosePlan(cwd, undefined, async (plans) => plans[1])).name,
      ".kiro/specs/x/tasks.md",
    );
    await assert.rejects(choosePlan(cwd, undefined), /several plans.*\n {2}specs\/001\/tasks\.md/);
  });

  it("names a folder further up that has a plan, within the repository", async () => {
    const cwd = folderWith({ "PRD.md": "", "a/b/c.txt": "", "own/.git/HEAD": "" });
    await assert.rejects(choosePlan(`${cwd}/a/b`, undefined), ({ message }) =>
      message.includes(`one in ${cwd}.`),
    );
    await assert.rejects(choosePlan(`${cwd}/own`, undefined), /copilot-ralph plan/);
  });

  it("takes a folder named PRD.md for the plan, so that reading it tells what is wrong", async () => {
    assert.equal((await choosePlan(folderWith({ "PRD.md/a": "" }), "PRD.md")).name, "PRD.md");
  });

  it("says what to do when there is none", async () => {
    await assert.rejects(choosePlan(folderWith(), undefined), /no PRD\.md.*Have the Planner write one/);
  });
});
