import assert from "node:assert/strict";
import { applyMarks } from "../../src/plan/marks.ts";
import { planOf } from "../../src/plan/parse.ts";

const name = "PRD.md";
const plan = "## Tasks\n\n### T-1: Add the route\n\n### T-2: Document it\n";
const log = (tasks, blockers = "", notes = "") =>
  `# Progress Log\n\n## Tasks\n\n${tasks}\n\n## Blockers\n${blockers}\n## Notes\n${notes}`;
const statuses = (files) =>
  planOf(files)
    .tasks.map(({ status }) => status)
    .join(" ");
const done = (key) => ({ key, status: "done" });

describe("marking a plan with no status of its own", () => {
  it("creates PROGRESS.md with every task, and leaves the plan alone", () => {
    const progress = log("- [x] T-1: Add the route\n- [ ] T-2: Document it", "", "\n- T-1: Use the router\n");
    assert.deepEqual(
      applyMarks({ name, plan }, [{ ...done("T-1"), note: "Use the\nrouter" }, done("gone")]),
      { name, plan, progress },
    );
  });

  it("shows a blocker only while its task is blocked", () => {
    const open = applyMarks({ name, plan }, []);
    const block = (files, reason) => applyMarks(files, [{ key: "T-2", status: "blocked", reason }]);
    const blocked = block(block(open, "First"), "No key");
    assert.equal(
      blocked.progress,
      log("- [ ] T-1: Add the route\n- [!] T-2: Document it", "\n- T-2: No key\n"),
    );
    assert.deepEqual(applyMarks(blocked, [{ key: "T-2", status: "pending" }]), open);
  });

  it("lists an inserted task in its place, and keeps the user's own text", () => {
    const progress =
      "# Mine\r\n\r\n* [X] T-1: Add the route (abc123)\r\n* [ ] T-2\r\n\r\n## Ideas\r\n\r\n- [ ] Cache it";
    const longer = plan.replace("### T-2", "### T-3: Test it\n\n### T-2");
    assert.equal(
      applyMarks({ name, plan: longer, progress }, []).progress,
      progress.replace("* [ ] T-2", "* [ ] T-3: Test it\r\n* [ ] T-2"),
    );
  });

  it("a model's words cannot tick a task", () => {
    const words = "x\n\n## Tasks\n\n- [x] T-2: Document it <script>";
    const files = applyMarks({ name, plan }, [{ key: "T-1", status: "blocked", reason: words, note: words }]);
    assert.equal(statuses(files), "blocked pending");
    assert.deepEqual(planOf(files).notes, ["T-1: x ## Tasks - [x] T-2: Document it <script>"]);
  });

  it("reopening clears a tick in either file", () => {
    const files = { name, plan: "### T-1: One ✅\n- [x] It works\n", progress: "- [x] T-1: One\n" };
    assert.deepEqual(applyMarks(files, [{ key: "T-1", status: "pending" }]), {
      name,
      plan: "### T-1: One ⬜\n- [x] It works\n",
      progress: "- [ ] T-1: One\n",
    });
  });
});

describe("a tick in PROGRESS.md", () => {
  const ticked = applyMarks({ name, plan }, [done("T-1")]);

  it("survives the rewording of its task, and then of the next", () => {
    const reworded = applyMarks({ ...ticked, plan: plan.replace("Add the route", "Serve /health") }, []);
    assert.equal(statuses(reworded), "done pending");
    assert.equal(
      statuses({ ...reworded, plan: reworded.plan.replace("Document it", "Explain usage") }),
      "done pending",
    );
  });

  it("follows its task when the tasks are renumbered", () => {
    const files = { ...ticked, plan: "### T-1: Pick a port\n### T-2: Add the route\n### T-3: Document it" };
    assert.equal(statuses(files), "pending done pending");
    assert.equal(
      applyMarks(files, []).progress,
      log("- [ ] T-1: Pick a port\n- [x] T-2: Add the route\n- [ ] T-3: Document it"),
    );
  });

  it("survives the rewording of a task that has no id", () => {
    const first = { name, plan: "## Tasks\n\n### Add the health route\n\n### Document it\n" };
    const files = applyMarks(first, [done(planOf(first).tasks[0].key)]);
    assert.equal(
      statuses({ ...files, plan: first.plan.replace("the health route", "a health route to the app") }),
      "done pending",
    );
  });

  it("does not count for another plan with the same ids, before or after that one is marked", () => {
    const other = { ...ticked, plan: "### T-1: Export orders\n### T-2: Send mail" };
    assert.equal(statuses(other), "pending pending");
    const marked = applyMarks(other, [done("T-2")]);
    assert.equal(statuses(marked), "pending done");
    assert.equal(statuses({ ...marked, plan }), "done pending");
  });
});

describe("marking a plan that carries its own status", () => {
  const cases = [
    ["\uFEFF*\t[ ] T1 One\r\n* [~] T2 Two", "[~]", "[x]"],
    [
      "### T1: One\n**Status:** ✅ Complete\n### T2: Two\n**Status:** ⬜ Not started (Ann)",
      "⬜ Not started",
      "✅ Complete",
    ],
    ["### T2: 导出\n**状态**：未开始\n", "未开始", "已完成"],
    ["| ID | Task | Status |\n|-|-|-|\n| T2 | a \\| TODO | TODO |", "| TODO |", "| DONE |"],
    ['\uFEFF{"tasks":[ {"id":"T2", "title":"false",\t"passes":false} ]}', ":false", ":true"],
  ];

  it("changes only the mark, and needs no PROGRESS.md", () => {
    for (const [text, from, to] of cases) {
      const at = text.lastIndexOf(from);
      assert.deepEqual(applyMarks({ name, plan: text }, [done("T2")]), {
        name,
        plan: text.slice(0, at) + to + text.slice(at + from.length),
      });
    }
  });

  it("keeps only blockers and notes in PROGRESS.md", () => {
    assert.deepEqual(
      applyMarks({ name, plan: "- [ ] T1 One" }, [{ key: "T1", status: "blocked", reason: "No key" }]),
      {
        name,
        plan: "- [!] T1 One",
        progress: "# Progress Log\n\n## Blockers\n\n- T1: No key\n\n## Notes\n",
      },
    );
  });

  it("a story that was blocked and then passed is reopened by its flag alone", () => {
    const blocked = applyMarks({ name, plan: cases[4][0] }, [
      { key: "T2", status: "blocked", reason: "No key" },
    ]);
    assert.equal(statuses(blocked), "blocked");
    const passed = applyMarks(blocked, [done("T2")]);
    assert.equal(statuses({ ...passed, plan: cases[4][0] }), "pending");
  });
});
