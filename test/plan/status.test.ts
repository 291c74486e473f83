import assert from "node:assert/strict";
import { renderDraft } from "../../src/plan/draft.ts";
import { applyMarks } from "../../src/plan/marks.ts";
import { parsePlan, planOf } from "../../src/plan/parse.ts";

const name = "PRD.md";
const statuses = (files) => planOf(files).tasks.map(({ status }) => status);
const doneIn = (plan, progress) =>
  parsePlan(plan, { progress })
    .tasks.flatMap(({ status }, index) => (status === "done" ? [index + 1] : []))
    .join();
const warningsOf = (plan, progress) => parsePlan(plan, { progress }).problems.map(({ message }) => message);

/** Any task takes any status, twice over, while every other task and all the texts stay as they were. */
function assertMarkable(files) {
  const { tasks } = planOf(files);
  for (const { key } of tasks) {
    for (const status of ["done", "pending", "blocked", "skipped"]) {
      const marked = applyMarks(files, [{ key, status }]);
      assert.deepEqual(
        planOf(marked).tasks.map((task) => [task.key, task.text, task.status]),
        tasks.map((task) => [task.key, task.text, task.key === key ? status : task.status]),
      );
      assert.deepEqual(applyMarks(marked, [{ key, status }]), marked);
    }
  }
}

describe("a status in the plan", () => {
  const withNext = (task) => `### ${task}\n\n### Task 2: Write\n`;

  it("closes its task when it is set apart from the title", () => {
    for (const task of [
      "Task 1: Read — DONE (1a2b3c4)",
      "Task 1: Read ✅ 2026-01-02",
      "Task 1: Read (completed in v2)",
      "Task 1: Read **Done**",
      "Task 1: Read【已完成】",
      "Task 1: Read ✅ ERLEDIGT",
      "Task 1: [x] Read",
      "DONE: Task 1: Read",
      "~~Task 1: Read~~",
      "Task 1: Read\n**Status: Complete**",
      "Task 1: Read\n> ✅ Finished",
      "Task 1: Read\nSize: small | Status: done",
      "Task 1: Read\n**Situação**: Concluída",
      "Task 1: Read\n| Field | Value |\n|--|--|\n| Status | Done |",
      "Task 1: Read\n**Completed**: 2026-01-02",
    ]) {
      const plan = withNext(task);
      assert.deepEqual([doneIn(plan), parsePlan(plan).tasks[0].title], ["1", "Read"], task);
      assertMarkable({ name, plan });
    }
  });

  it("closes nothing when it is part of the title, is hedged, or is about something else", () => {
    for (const task of [
      "Task 1: Mark as done",
      "Task 1: Complete",
      "Task 1: Read - complete rewrite",
      "Task 1: Filter by state (done, open)",
      "Task 1: Read (implemented in Rust)",
      "Task 1: Read\n**Status**: Done except for the tests",
      "Task 1: 导出\n**状态**：完成 50%",
      "Task 1: Read\n**Status**: done | blocked",
      "Task 1: Read\nResponse:\n- Status: success",
      "Task 1: Read\n#### Step 1\n**Status**: Done\n#### Step 2",
      "Task 1: Read\n## Before release\n- Task 1 complete",
    ]) {
      assert.equal(doneIn(withNext(task)), "", task);
      assertMarkable({ name, plan: withNext(task) });
    }
  });

  it("is not a line of the description, which stays there and is never rewritten", () => {
    for (const body of [
      "- state: closed",
      "Add the ticket.\n\n- owner: ann\n- status: closed",
      "- title: Milk\n- completed: true",
      "The page of an order that has been paid for and delivered shows these lines, in this order, at its top:\n- Status: Completed",
      "The card shows:\n- **Owner**: Ann\n- **Status**: Done",
      "It prints:\n\nStatus: success",
      "It prints:\n> ✅ Done",
      "**Example**:\n\n**Status**: Done",
      "**Expected**: **Status**: Done",
      "**Goal**: The card says **Status**: Done",
      "A sample:\n\n| Field | Value |\n|--|--|\n| Status | Done |",
      "- Status:\n  - completed\n  - refunded",
      "#### State\nclosed",
      "#### Sample response\n**Status**: Success",
      "#### Orders\n- Status: shipped",
      "#### Server\n**Status**: Done\n#### Client\nA form.",
    ]) {
      const files = { name, plan: withNext(`Task 1: Read\n${body}`) };
      const { tasks, problems } = planOf(files);
      assert.deepEqual(statuses(files), ["pending", "pending"], body);
      assert.ok(tasks[0].description.includes(body.split("\n").at(-1).replace("> ", "")), body);
      assert.match(problems.map(({ message }) => message).join(), /looks like a status/, body);
      const marked = applyMarks(files, [{ key: "Task 1", status: "done" }]);
      assert.deepEqual([marked.plan, planOf(marked).problems], [files.plan, []], body);
      assertMarkable(files);
    }
  });

  it("is not a criterion, a detail of an item, or a date in a sample", () => {
    for (const plan of [
      "### T-1: Read\n**Acceptance Criteria**:\n- **Status**: Done",
      "### T-1: Read\n- [ ] Completed: 2026-01-02 is shown",
      "### T-1: Read\n```yaml\ncompleted: 2026-01-02\n```",
      "### T-1: Read\nThe receipt has:\n- Completed: 2026-01-02",
      "- [ ] Add the order\n  - status: completed",
      "- [ ] Answer with:\n  - Status: success",
      "- [ ] Show the badge **Status**: Done on the card",
    ]) {
      assert.deepEqual(statuses({ name, plan }), ["pending"], plan);
      assertMarkable({ name, plan });
    }
  });

  it("is nothing that the Planner puts in a description", () => {
    for (const description of ["Completed: 2026-01-02", "- state: closed", "Status: done"]) {
      const tasks = [{ id: "T-1", title: "Read", description, criteria: ["It is there"] }];
      const { plan } = renderDraft({ title: "Orders", overview: "", tasks }, name);
      assert.deepEqual([doneIn(plan), warningsOf(plan)], ["", []], description);
    }
  });

  it("counts among the task's fields, after its prose or criteria, and under Metadata", () => {
    for (const body of [
      "- status: done\n- size: small",
      "**State**: Closed",
      "- size: small\n- state: done",
      "- completed: true",
      "Read it.\n\n- Status: done",
      "The files are:\n- a.js\n\n**Status**: Done",
      "**Acceptance Criteria**:\nIt is read\n**Status**: Done",
      "**Size**: small **Status**: Done",
      "#### Metadata\n- status: done\n#### Approach\nSlowly.",
      "#### Approach\nSlowly.\n\n**Status**: Done",
      "**Status**: Done\n\nAdd the ticket.\n- state: open",
    ]) {
      const plan = withNext(`Task 1: Read\n${body}`);
      assert.deepEqual([doneIn(plan), warningsOf(plan)], ["1", []], body);
      assertMarkable({ name, plan });
    }
  });

  it("is not presumed where a line may say that the task is open", () => {
    const files = { name, plan: "### T-1: Read\n- [x] Parser\n\nAs of today:\nStatus: in progress\n" };
    assert.deepEqual(statuses(files), ["pending"]);
    assert.deepEqual(statuses(applyMarks(files, [{ key: "T-1", status: "done" }])), ["done"]);
    const progress = "## T-1: Read\n- commit: 1a2b3c4\n\nAfter review:\nStatus: failed\n";
    assert.equal(doneIn("### T-1: Read", progress), "");
    assertMarkable({ name, plan: "### T-1: Read", progress });
  });

  it("gives a warning when it closes a task whose box is empty", () => {
    const plan = "- [ ] Read\n  - **Status**: Done";
    assert.equal(doneIn(plan), "1");
    assert.match(warningsOf(plan).join(), /^"Read" has an empty box/);
  });

  it("is rewritten in its own language and letter case, and its remark stays", () => {
    for (const [before, after] of [
      ["Read — TODO (ask Ann)", "Read — DONE (ask Ann)"],
      ["Read ⏳", "Read ✅"],
      ["Ler\n**Status**: Em andamento", "Ler\n**Status**: Concluído"],
      ["読む\n**状態**: 未着手", "読む\n**状態**: 完了"],
    ]) {
      const marked = applyMarks({ name, plan: `### T-1: ${before}\n` }, [{ key: "T-1", status: "done" }]);
      assert.deepEqual(marked, { name, plan: `### T-1: ${after}\n` });
    }
  });

  it("passes from a phase to its tasks, unless the tick is one picture among others", () => {
    const planWith = (first, second) => `## ${first}\n### T-1: Read\n## ${second}\n### T-2: Write`;
    assert.equal(doneIn(planWith("Phase 1: Base ✅", "Phase 2: Top")), "1");
    assert.equal(doneIn(planWith("🚀 Phase 1: Base", "✅ Phase 2: Checks")), "");
  });

  it("gives only a warning when it is the whole plan's", () => {
    const plan = "# Export\n**Status**: Implemented\n## Tasks\n### T-1: Read";
    assert.equal(doneIn(plan), "");
    assert.match(warningsOf(plan).join(), /says that the plan is finished/);
    assert.match(warningsOf("## Where we are\n- Status: done\n### T-1: Read").join(), /plan is finished/);
  });

  it("follows the plan's legend for a dash", () => {
    const plan = "- [-] Read\n\n## Notes\n\nMark as blocked: `[-]`";
    assert.deepEqual(statuses({ name, plan }), ["blocked"]);
    assertMarkable({ name, plan });
  });

  it("is open in JSON while the flag is false, whatever else is said", () => {
    const plan = '{ "tasks": [{ "id": "T-1", "title": "Read", "status": "implemented", "passes": false }] }';
    assert.equal(doneIn(plan, "Completed: T-1 Read"), "");
    assertMarkable({ name, plan });
  });
});

describe("a status in PROGRESS.md", () => {
  const plan =
    "### Task 1: Read the config\nLoad YAML settings.\n### Task 2: Write the cache\n### Task 3: Print a report\n";

  it("is read from a log, a table, a list of what is finished, or a sentence", () => {
    for (const progress of [
      "## Iteration 1 - Task 1 Complete\n## ✓ Iteration 2 - Task 2: Write the cache",
      "## Iteration 1\n- Task: Task 1\n- Status: done\n## Iteration 2\n**Task:** Task 2\n**Result:** PASS",
      "| Date | Task | Result |\n|--|--|--|\n| 2026-01-02 | T1 | PASS |\n| 2026-01-03 | T2 | PASS |",
      "**Completed:**\n- Task 1\n- Write the cache\n\n**Next:**\n- Task 3",
      "### 第 1 轮\n- 完成：\n  - Task 1\n  - Task 2\n- 下一轮：Task 3",
      "[2026-01-02 09:48] Completed: Task 1 — Read the config\nTask 2: done (1a2b3c4)",
      "## [2026-01-02 01:20:44 KST] - Task 1\n- Committed: 1a2b3c4\n## Task 2\n- What was implemented: all",
      "Tasks 1-2 are complete. Task 3 is next.",
      "## Task 1: Read the config\n- [x] Loader\n## Task 2\nCompleted: 2026-01-03\n## Task 3\n- [ ] Totals",
      "- [x] Task 1: YAML settings\n- [x] Task 2: Write the cache",
    ]) {
      assert.equal(doneIn(plan, progress), "1,2", progress);
      assertMarkable({ name, plan, progress });
    }
  });

  it("is not read from a hope, a condition or a part", () => {
    for (const progress of [
      "When Task 1 is complete, start Task 2.",
      "## Goal\nTasks 1-3 complete.",
      "## Completed\n- Task 1: partially, the parser is missing",
      "## Completed\n- Wrote the plan\n  - Task 1: Read the config",
      "## Task 1: Read the config\n- commit: 1a2b3c4\n- Status: in progress",
      "## Completed\n- [x] Task 1: Export orders\n\nCompleted Task 2",
    ]) {
      assert.equal(doneIn(plan, progress), "", progress);
    }
  });

  it("is the latest that a log gives, in whichever order it is written", () => {
    const entry = (iteration, status) => `## Iteration ${iteration} - Task 1\nStatus: ${status}\n`;
    assert.equal(doneIn(plan, entry(10, "complete") + entry(9, "failed")), "1");
    const progress = entry(1, "failed") + entry(2, "complete") + entry(3, "failed");
    assert.equal(doneIn(plan, progress), "");
    const marked = applyMarks({ name, plan, progress }, [{ key: "Task 1", status: "done" }]);
    assert.ok(marked.progress.startsWith(entry(1, "failed") + entry(2, "complete") + entry(3, "done")));
  });

  it("closes a task whose box was left empty, with a warning when only its id is given", () => {
    const boxes = "- [ ] T-1: Read\n- [ ] T-2: Write\n- [ ] T-3: Print\n";
    const progress = "Completed: T-1 Read\n\n**Status**: Completed T-2\n";
    assert.equal(doneIn(boxes, progress), "1,2");
    assert.match(warningsOf(boxes, progress).join(), /^Line 3 of PROGRESS.md calls T-2 finished/);
    assertMarkable({ name, plan: boxes, progress });
  });

  it("names a phase by its number, and not by its position", () => {
    const phases = "## Phase 0: Prepare\n## Phase 1: Read\n## Phase 2: Write";
    assert.equal(doneIn(phases, "| Phase | Status |\n|--|--|\n| 1 | Done |"), "2");
    assert.equal(doneIn("## Phase 1\n### T-1: Read\n## Phase 2\n### T-2: Write", "- [x] Phase 1"), "1");
  });

  it("stays believed under a short title when the last task is ticked", () => {
    const progress = "- [x] Task 1: Config\n- [x] Task 2: Storage\n- [ ] Task 3: Totals\n";
    assert.equal(doneIn(plan, progress), "1,2");
    assertMarkable({ name, plan, progress });
  });

  it("gives one warning for many tasks when it only says that all is finished", () => {
    assert.match(
      warningsOf(plan, "All tasks are complete.").join("\n"),
      /^Line 1 .* The same goes for 2 more\.$/,
    );
  });

  it("holds the tasks of a plan that has none, unless it only mirrors another plan", () => {
    const files = { name, plan: "# Shop\n\nSell things.\n", progress: "- [x] Cart\n- [ ] Checkout\n" };
    const { tasks, problems } = planOf(files);
    assert.deepEqual([statuses(files), problems[0].severity], [["done", "pending"], "warning"]);
    assert.deepEqual(applyMarks(files, [{ key: tasks[1].key, status: "done" }]), {
      ...files,
      progress: "- [x] Cart\n- [x] Checkout\n",
    });
    assert.deepEqual(statuses({ ...files, progress: `# Progress Log\n\n${files.progress}` }), []);
  });
});
