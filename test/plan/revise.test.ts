import assert from "node:assert/strict";
import { format } from "prettier";
import { faultsOf, renderDraft } from "../../src/plan/draft.ts";
import { upTo } from "../../src/plan/graph.ts";
import { applyMarks } from "../../src/plan/marks.ts";
import { planOf } from "../../src/plan/parse.ts";
import { insertBefore, revise } from "../../src/plan/revise.ts";
import { UserError } from "../../src/user-error.ts";

const task = (id, more = {}) => ({
  id,
  title: `Work on ${id}`,
  description: "Do it.",
  criteria: ["It works"],
  ...more,
});
const draft = (...tasks) => ({ title: "", overview: "", tasks });
const idsOf = (files) =>
  planOf(files)
    .tasks.map(({ id }) => id)
    .join(" ");

function started() {
  const tasks = [task("A-1"), task("A-2", { depends_on: ["A-1"] }), task("A-3", { depends_on: ["A-2"] })];
  const files = renderDraft({ title: "Shop", overview: "Sell.", checks: ["npm test"], tasks }, "PRD.md");
  const plan = `${files.plan.replace("on**: A-1", "on**: A-1\n**Model**: gpt-5")}\n## My notes\n\nKeep this.\n`;
  return applyMarks({ ...files, plan }, [{ key: "A-1", status: "done" }]);
}

describe("the faults of a draft", () => {
  it("a sound draft has none, and may lean on the plan that it revises", () => {
    assert.deepEqual(
      faultsOf(draft(task("A-4", { depends_on: ["A-3"], verification: ["npm test"] })), planOf(started())),
      [],
    );
  });

  it("each is named for the Planner to mend", () => {
    const faulty = [
      [draft(), /no task/],
      [draft(task("A-1", { criteria: [" "] })), /A-1 has no criteria/],
      [draft(task("a b")), /"a b" cannot be an id/],
      [draft(task("A-1"), task("a-1")), /More than one task has the id/],
      [draft(task("A-1", { depends_on: ["A-9"] })), /A-1 depends on A-9/],
      [draft(task("A-1", { depends_on: ["A-2"] }), task("A-2", { depends_on: ["A-1"] })), /cycle/],
      [
        draft(task("A-1", { verification: ["npm run dev"] })),
        /"npm run dev" in the verification of A-1 never ends/,
      ],
      [{ ...draft(task("A-1")), checks: ["jest --watch"] }, /in checks never ends/],
    ];
    for (const [given, fault] of faulty) assert.match(faultsOf(given).join(), fault);
  });

  it("every id that passes reads back", () => {
    for (const id of ["1", "1.2", "T1", "task-1", "P1", "M1", "FR-1", "PHASE-1", "API_V2-003b", "Task 1"]) {
      assert.deepEqual(faultsOf(draft(task(id))), []);
      assert.equal(idsOf(renderDraft(draft(task(id)), "PRD.md")), id);
    }
  });
});

describe("revising a plan", () => {
  it("puts new tasks where the draft has them", () => {
    assert.equal(
      idsOf(revise(started(), draft(task("B-1"), task("A-2"), task("B-2"), task("B-3")), [])),
      "A-1 B-1 A-2 B-2 B-3 A-3",
    );
    assert.equal(idsOf(revise(started(), draft(task("B-1")), [])), "A-1 A-2 A-3 B-1");
  });

  it("changes only what differs, and never a finished task", () => {
    const files = started();
    const revised = revise(
      files,
      draft(task("A-1", { title: "Undo" }), task("A-2", { title: "Pay" }), task("A-3")),
      ["A-1"],
    );
    const retitled = (text) => text.replace("Work on A-2", "Pay");
    assert.deepEqual(revised, { ...files, plan: retitled(files.plan), progress: retitled(files.progress) });
  });

  it("hands a removed task's dependencies to those that waited for it", async () => {
    const revised = revise(
      started(),
      { ...draft(task("B-1")), title: "Store", overview: "Sell more.", setup: ["npm ci"], checks: ["make"] },
      ["a-2"],
    );
    const plan = planOf(revised);
    assert.deepEqual([idsOf(revised), plan.tasks[1].dependsOn], ["A-1 A-3 B-1", ["A-1"]]);
    assert.deepEqual([plan.title, plan.setup, plan.checks], ["Store", ["npm ci"], ["make"]]);
    assert.match(plan.context, /Sell more\.[^]*Keep this\./);
    assert.doesNotMatch(revised.progress, /A-2/);
    for (const text of [revised.plan, revised.progress])
      assert.equal(await format(text, { parser: "markdown" }), text);
  });

  it("refuses a revision that would break the plan", () => {
    assert.throws(() => insertBefore(started(), "A-2", [task("A-3")]), UserError);
  });

  const shapes = {
    headings: "## Task 1: One ✅\r\n\r\n## Task 2: Two\r\n**Depends on**: Task 1",
    "a checklist": "- [x] T001 One\n- [ ] T002 [P] Two (depends on T001)",
    "a checklist without ids": "1. [x] One\n2. [ ] Two\n",
    "numbered items":
      "1. **任务ID**: X-1\n   **描述**: One\n   **状态**: 已完成\n\n2. **任务ID**: X-2\n   **描述**: Two\n",
    stages: "## Stage 1: One\n**Status**: Complete\n\n## Stage 2: Two\n**Status**: Not Started\n",
    JSON: JSON.stringify(
      {
        userStories: [
          { id: "S-1", title: "One", passes: true, priority: 1 },
          { id: "S-2", title: "Two", passes: false, priority: 2, dependsOn: ["S-1"] },
        ],
      },
      null,
      2,
    ),
  };
  for (const [shape, text] of Object.entries(shapes)) {
    const files = { name: "plan", plan: text };
    const [first, second] = planOf(files).tasks;
    const part = task("N-1", {
      description: "## Not a heading\n\n- [ ] Nor a task",
      verification: ["npm test"],
    });
    const content = ({ title, description, criteria, checks, status }) => [
      title,
      description,
      criteria,
      checks,
      status,
    ];
    const expected = [
      part.title,
      `${part.title}\n\n${part.description}`,
      part.criteria,
      part.verification,
      "pending",
    ];

    it(`splits a task of ${shape}, which then waits for its parts`, () => {
      const { tasks, problems } = planOf(insertBefore(files, second.key, [part, task("N-2")]));
      assert.deepEqual(
        upTo(tasks, second.key).map(({ key }) => key),
        [first.key, "N-1", "N-2", second.key],
      );
      assert.deepEqual([content(tasks[1]), tasks[0].status, problems], [expected, "done", []]);
    });

    it(`rewrites, adds and removes tasks of ${shape}`, () => {
      const revised = revise(files, draft({ ...part, id: second.id }, task("N-2")), []);
      const { tasks } = planOf(revised);
      assert.deepEqual([tasks.length, tasks[0].text, content(tasks[1])], [3, first.text, expected]);
      assert.equal(planOf(revise(revised, draft(), ["N-2"])).tasks.length, 2);
    });
  }
});
