import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { applyMarks } from "../../src/plan/marks.ts";
import { parsePlan, planOf } from "../../src/plan/parse.ts";

const fixtures = new URL("fixtures/", import.meta.url);

function fixture(folder) {
  const read = (file) => readFileSync(new URL(`${folder}/${file}`, fixtures), "utf8");
  const expected = JSON.parse(read("expected.json"));
  const hasProgress = readdirSync(new URL(folder, fixtures)).includes("PROGRESS.md");
  const progress = hasProgress ? read("PROGRESS.md") : undefined;
  return { expected, files: { name: expected.plan, plan: read(expected.plan), progress } };
}

const summary = (plan) =>
  plan.tasks.map(({ id, title, status }) => `${status === "done" ? "x " : ""}${id} ${title}`);

const RESAVED = {
  "CRLF and a BOM": (text) => `\uFEFF${text.replace("\uFEFF", "").replaceAll(/\r?\n/g, "\r\n")}`,
  tabs: (text) => text.replaceAll(/^ {2,3}/gm, "\t"),
  "other bullets": (text) => text.replaceAll(/^(\s*)- /gm, "$1+ "),
  "capital ticks": (text) => text.replaceAll("[x]", "[X]"),
  "full-width colons": (text) => text.replaceAll(/(?<=\d|\*\*): /g, "："),
  "non-breaking spaces": (text) => text.replaceAll(/(?<=\S) /g, "\u00A0"),
  "underlined headings": (text) => text.replaceAll(/^## (.*)/gm, "$1\n---"),
  "colour codes": (text) => text.replaceAll(/[^\s\uFEFF]+/g, "\u001B[1;32m\u001B[K$&\u001B(B\u001B[m"),
  "a BOM on later lines": (text) => text.replaceAll(/\n(?=[#-])/g, "\n\uFEFF"),
  "front matter": (text) => `---\ntitle: A plan\ntags:\n  - [ ] none\n---\n\n${text.replace("\uFEFF", "")}`,
  "a title above": (text) => `Team notes, March\n\n${text.replace("\uFEFF", "")}`,
};

describe("plans as people write them", () => {
  for (const folder of readdirSync(fixtures).filter((name) => !name.startsWith("."))) {
    const { expected, files } = fixture(folder);

    it(`${folder} gives its tasks, however it is saved`, () => {
      const plan = planOf(files);
      assert.equal(plan.tasks.length, expected.total);
      assert.equal(plan.tasks.filter(({ status }) => status === "done").length, expected.done);
      if (expected.ids)
        assert.deepEqual(
          plan.tasks.map(({ id }) => id),
          expected.ids,
        );
      assert.match(plan.tasks.find(({ status }) => status !== "done").title, new RegExp(expected.firstOpen));
      for (const [way, resave] of Object.entries(RESAVED)) {
        const resaved = planOf({
          ...files,
          plan: resave(files.plan),
          progress: files.progress && resave(files.progress),
        });
        assert.deepEqual(summary(resaved), summary(plan), way);
      }
    });

    it(`${folder} takes any status on any task, and no other task or text changes`, () => {
      const before = planOf(files);
      for (const { key } of before.tasks) {
        for (const status of ["done", "blocked", "skipped", "pending"]) {
          const marks = [{ key, status, reason: "No key", note: "Mind the cache" }];
          const marked = applyMarks(files, marks);
          const after = planOf(marked);
          const blocker = status === "blocked" ? { blocker: "No key" } : {};
          assert.deepEqual(
            after.tasks,
            before.tasks.map((task) => (task.key === key ? { ...task, status, ...blocker } : task)),
          );
          assert.equal(after.context, before.context);
          assert.deepEqual(applyMarks(marked, marks), marked);
        }
      }
    });
  }

  const shapes = {
    "a track with a letter is numbered as the milestones are": [
      "## M1: Base\n- [x] **M1.1 Read**\n- [x] **M1.2 Write**\n## Web\n- [ ] **W.1 Serve**",
      ["x M1.1 Read", "x M1.2 Write", "W.1 Serve"],
    ],
    "finished work counts, though it was never given an id": [
      "## Next\n- [ ] A-1: Read\n- [ ] A-2: Write\n## Completed\n### Early days\n- [x] Set up",
      ["A-1 Read", "A-2 Write", "x 3 Set up"],
    ],
    "a legend of boxes is no task": ["## Key\n[ ] = nobody has begun it\n\n## Work\n[ ] Read", ["1 Read"]],
    "a title with an id names the plan, and a later table only names its tasks again": [
      "# JOB-7: Export\n## 1 Split\n| Task | Title |\n|-|-|\n| JOB-7-TASK-1 | Read |\n| JOB-7-TASK-2 | Write |\n## 2 Remarks\n| Task | Remark |\n|-|-|\n| JOB-7-TASK-2 | Mind the cache |",
      ["JOB-7-TASK-1 Read", "JOB-7-TASK-2 Write"],
    ],
    "steps under a task heading are not tasks, and close it when all are ticked": [
      "### Task 1: Parse\n- [x] **Step 1: Test**\n- [x] **Step 2: Code**\n### Task 2: Print\n- [x] **Step 1: Test**\n- [ ] **Step 2: Code**",
      ["x Task 1 Parse", "Task 2 Print"],
    ],
    "stages with a status and no boxes": [
      "# Plan\n**Status**: Draft\n## Stage 1: Read\n**Status**: Complete\n## Stage 2: Write\n**Status**: Not Started",
      ["x 1 Stage 1: Read", "2 Stage 2: Write"],
    ],
    "phases with a status and boxes": [
      "## 📌 Phase 1: Read\n**Status**: In progress\n- [x] Open it\n- [ ] Close it\n\n**Success criteria:**\n- [ ] Fast",
      ["x 1 Open it", "2 Close it"],
    ],
    "numbered headings under phases": [
      "## Phase 1: Base\n### 1.1 Install\n- a\n### 1.2 Configure\n## Phase 2: Core\n### 2.1 Roll\n## Environment",
      ["1.1 Install", "1.2 Configure", "2.1 Roll"],
    ],
    "phases of which only some have criteria": [
      "## Phase 0 - Ground\n- Do it\n- Acceptance: it builds\n## Phase 1 - Top\n- Do more\n## Tech stack\n- **Dependencies:** none",
      ["1 Phase 0 - Ground", "2 Phase 1 - Top"],
    ],
    "badges on headings": [
      "### T-1: One ✅ COMPLETE\n### T-2: Two [x]\n### [DONE] T-3: Three\n### T-4: Four (in progress)\n### ⬜ T-5: Five",
      ["x T-1 One", "x T-2 Two", "x T-3 Three", "T-4 Four", "T-5 Five"],
    ],
    "boxes on headings": [
      "## [x] Add login\n- [ ] A criterion\n## [ ] Add logout",
      ["x 1 Add login", "2 Add logout"],
    ],
    "a summary checklist above the task headings": [
      "## Progress\n- [x] US-001: One\n- [ ] US-002: Two\n## Stories\n### US-001: One\n### US-002: Two",
      ["x US-001 One", "US-002 Two"],
    ],
    "a table": [
      "| ID | Task | Status |\n|--|--|--|\n| T1 | One | ✅ |\n| T2 | Two | todo |",
      ["x T1 One", "T2 Two"],
    ],
    "headings moved under Completed": [
      "## Open\n### TASK-002: Two\n## Completed\n### TASK-001: One",
      ["TASK-002 Two", "x TASK-001 One"],
    ],
    "bold lines as headings": [
      "## Work\n**Task 1: One**\n- [x] a\n\n**Task 2: Two**\n- [ ] b\n- [ ] c",
      ["x Task 1 One", "Task 2 Two"],
    ],
    "a group that is not indented above its tasks": [
      "- [ ] 1. Set up\n  - Details\n- [ ] 2. Encrypt\n- [x] 2.1 Service\n- [ ]* 2.2 Tests",
      ["1 Set up", "x 2.1 Service", "2.2 Tests"],
    ],
    "long ids under headings that have ids": [
      "### P003F001 — Store\n- [x] P003F001T001 Test it\n- [ ] P003F001T002 Write it",
      ["x P003F001T001 Test it", "P003F001T002 Write it"],
    ],
    "titles that only start like ids": [
      "- [ ] OAuth2 login\n- [ ] 404 page\n- [ ] E2E: sign in\n- [ ] P1: Fast\n- [ ] P1: Small <!-- next -->",
      ["1 OAuth2 login", "2 404 page", "3 E2E: sign in", "4 Fast", "5 Small"],
    ],
    "numbers that start again in each phase": [
      "## Phase 1\n- [x] 1. One\n- [ ] 2. Two\n## Phase 2\n- [ ] 1. Three",
      ["x 1 One", "2 Two", "3 Three"],
    ],
    "a long item with a bold lead": [
      `- [ ] **Domain model** — ${"and so on ".repeat(8)}\n      ${"and so forth ".repeat(4)}`,
      ["1 Domain model"],
    ],
    "stories that only explain a checklist": [
      "## User Stories\n### US-1: Sign in\nAs a user.\n## Tasks\n- [x] Form\n- [ ] Session",
      ["x 1 Form", "2 Session"],
    ],
    "requirements beside tasks": [
      "### FR-1: Fast\n**Acceptance Criteria**:\n- [ ] Under 1 s\n## Tasks\n### A-1: Cache it",
      ["A-1 Cache it"],
    ],
    "headings in a language whose labels are unknown": [
      "### Opgave 1: Lees\n**Voorwaarden**:\n- [ ] a\n- [ ] b\n### Opgave 2: Schrijf\n**Voorwaarden**:\n- [ ] c",
      ["1 Opgave 1: Lees", "2 Opgave 2: Schrijf"],
    ],
    "numbered items in a language whose labels are unknown": [
      "1. **Tunnus**: VIE-001\n   **Kuvaus**: Lue\n2. **Tunnus**: VIE-002\n   **Kuvaus**: Kirjoita",
      ["VIE-001 Lue", "VIE-002 Kirjoita"],
    ],
    "Traditional Chinese": [
      "### 任務 1：匯出\n**狀態**：已完成\n### 任務 2：測試\n**狀態**：進行中\n**驗收標準**：\n- 通過",
      ["x 任務 1 匯出", "任務 2 測試"],
    ],
    "a JSON list with no ids": [
      '[{ "description": "One", "steps": ["a"], "passes": true }, { "description": "Two", "complete": false }]',
      ["x 1 One", "2 Two"],
    ],
    "JSON tasks inside phases": [
      '{ "phases": [{ "name": "A", "tasks": [{ "id": 1, "title": "One", "status": "done" }, { "id": 2, "name": "Two", "status": "in_progress" }] }] }',
      ["x 1 One", "2 Two"],
    ],
    "JSON with ids that are words, and no status": [
      '{ "tasks": [{ "id": "set-up", "title": "One" }, { "id": "<b>", "title": "Two ✅" }] }',
      ["set-up One", "<b> Two ✅"],
    ],
    "badges after the id, and other emoji before a status": [
      "### Task 1: ✅ One\n### Task 2: Two\n**Status**: 🟢 Done\n### Task 3: Show ✅ marks\n**Status**: 🟡 In review",
      ["x Task 1 One", "x Task 2 Two", "Task 3 Show ✅ marks"],
    ],
    "a table whose titles are not in its second column": [
      "| ID | Rank | Vaihe | Status |\n|--|--|--|--|\n| T1 | 2 | Lue | done |\n| T2 | 1 | Kirjoita | todo |",
      ["x T1 Lue", "T2 Kirjoita"],
    ],
    "phases whose only boxes are success criteria": [
      "## Phase 1: Read\n## Phase 2: Write\n## Success criteria for each phase\n### Phase 1\n- [ ] Fast",
      ["1 Phase 1: Read", "2 Phase 2: Write"],
    ],
    "a plain list of tasks divided by priority": [
      "## Offene Aufgaben\n### Hohe Priorität\n1. Lesen\n   - schnell\n### Low priority\n2. Schreiben\n## Notes\n- Later",
      ["1 Lesen", "2 Schreiben"],
    ],
    "slices that carry out a table of stories": [
      "## User Stories\n| # | Story |\n|--|--|\n| US-1 | Sign in |\n## Work\n### Slice 1: Form\n### Slice 2: Session",
      ["1 Slice 1: Form", "2 Slice 2: Session"],
    ],
    "JSON in the fences of a document": [
      '# Keys\r\n## Phase 1\r\n```json\r\n[{ "title": "One", "passes": true }]\r\n```\r\nThen:\r\n```json\r\n{ "title": "Two", "passes": false }\r\n```',
      ["x 1 One", "2 Two"],
    ],
    "boxes with no bullet": ["## Tasks\n[x] Read\n    - the file\n[ ] Write", ["x 1 Read", "2 Write"]],
    "titles that start with code or a short name": [
      "- [ ] `gray-50` in the header\n- [ ] `gray-50` in the footer\n- [ ] S3 bucket",
      ["1 `gray-50` in the header", "2 `gray-50` in the footer", "3 S3 bucket"],
    ],
    "numbered headings of which only one has a status": [
      "## Tier 1\n### 1. Read\n## Tier 2\n### 2. Write\n**Status**: Later",
      ["1 Read", "2 Write"],
    ],
    "ids that elsewhere number requirements, among those of tasks": [
      "## Server\n### B1: Route\n### R-2: Retry\n## Docs\n### D1: Guide\n## Design decisions\n### D2: Use SQL",
      ["B1 Route", "R-2 Retry", "D1 Guide"],
    ],
    "such ids in a table": [
      "| ID | Title | Status |\n|--|--|--|\n| B1 | Route | done |\n| D1 | Guide | todo |",
      ["x B1 Route", "D1 Guide"],
    ],
    "such an id with a task's fields": ["### R-1: Retry\n**Depends on**: none", ["R-1 Retry"]],
    "a heading with a task's fields and no id, beside tasks": [
      "### A-1: Route\n### Tidy up\n**Depends on**: A-1",
      ["A-1 Route", "2 Tidy up"],
    ],
    "phases of which only the first has steps": [
      "## Phase 1: Read\n### Step 1: Open\n### Step 2: Close\n## Phase 2: Write\n## Phase 3: Print",
      ["1 Phase 1: Read", "2 Phase 2: Write", "3 Phase 3: Print"],
    ],
    "a table of tasks with details for only some": [
      "| ID | Task | Status |\n|--|--|--|\n| T1 | Read | done |\n| T2 | Write | todo |\n\n### T2: Write\nTo disk.",
      ["x T1 Read", "T2 Write"],
    ],
    "a table of finished tasks above the open ones": [
      "## Built\n| # | Name | Status |\n|--|--|--|\n| 1 | Read | Done |\n## Tasks\n### 2. Write\n**Status**: Open",
      ["x 1 Read", "2 Write"],
    ],
    "boxes under a task that start with the numbers of other things": [
      "### T-2: Update the flows\n- [x] 2.9 Import flow\n- [ ] 1.2 Export flow",
      ["T-2 Update the flows"],
    ],
    "a task typed at the wrong level": [
      "## Task 1 Read\n### Task 2.1 Write\n### Task 3 Print\n#### Task 3.1 Preview",
      ["Task 1 Read", "Task 2.1 Write", "Task 3.1 Preview"],
    ],
    "a table that gives the status of task headings by number alone": [
      "| # | Task | Status |\n|--|--|--|\n| 1 | Read | done |\n| 2 | Write | open |\n\n### Task 1: Read\n### Task 2: Write",
      ["x Task 1 Read", "Task 2 Write"],
    ],
    "a plain list of steps, beside a heading that only sounds like a phase": [
      "## Steps\n1. Read\n2. Write\n## Milestones\nSoon.",
      ["1 Read", "2 Write"],
    ],
    "a shorter checklist with no ids after the tasks": [
      "## Build\n- [x] T001 Read\n- [ ] T002 Write\n- [ ] T003 Print\n## Afterwards\n- [ ] It starts\n- [ ] It stops",
      ["x T001 Read", "T002 Write", "T003 Print"],
    ],
    "a priority before an id": [
      "## Bugs\n- [ ] **P0** BUG-1: Crash\n## Phase 1\n- [x] T-1: Read\n- [ ] T-2: Write",
      ["BUG-1 Crash", "x T-1 Read", "T-2 Write"],
    ],
    "numbered headings of which one has a badge": [
      "## 1. Read ✅\n## 2. Write\n## Notes",
      ["x 1 Read", "2 Write"],
    ],
    "a series of headings in any words": [
      "## Passo 1: Ler\n## Passo 2: Gravar\n## Testes",
      ["1 Passo 1: Ler", "2 Passo 2: Gravar"],
    ],
    "plain lists by priority, and what is finished": [
      "## High priority\n- Read\n## Bugs\n- None\n## Completed\n- Open\n## Notes\n- Hurry",
      ["1 Read", "x 2 Open"],
    ],
    "a plan that is one plain list": ["# Plan\n1. ~~Read~~\n2. Write", ["x 1 Read", "2 Write"]],
    "items with badges for boxes": [
      "# Fix plan\n## Server\n- ✅ Read\n- [TODO] Write",
      ["x 1 Read", "2 Write"],
    ],
    "nothing but success criteria": [
      "# Export\n## Success criteria\n- [x] Reads\n### Verification\n- [ ] Writes",
      ["x 1 Reads", "2 Writes"],
    ],
    "a legend and a testing checklist beside the phases": [
      "- [ ] Not started\n- [x] Done\n## Phase 1\n- [ ] Read\n## Testing checklist\n- [ ] It starts",
      ["1 Read"],
    ],
    "verification as one topic among others": [
      "## Server\n- [x] Read\n## Verification\n- [ ] Try it",
      ["x 1 Read", "2 Try it"],
    ],
    "phases as items, or summed up in a checklist": [
      "- [ ] Phase 1: Base\n## Phase 1: Base\n- [x] Read\n## Later\n- [ ] Phase 2: Top\n  - [ ] Write",
      ["x 1 Read", "2 Write"],
    ],
    "a title that starts with an id": [
      "# SHOP-12: Export\n## Tasks\n- [x] Read\n- [ ] Write",
      ["x 1 Read", "2 Write"],
    ],
    "features with ids above the tasks": [
      "## Features\n### F1: Sign in\n## Work\n### Task 1: Form",
      ["Task 1 Form"],
    ],
    "a checklist that gives the status of task headings by title": [
      "- [x] Read\n- [ ] Write\n### Task 1: Read\n### Task 2: Write",
      ["x Task 1 Read", "Task 2 Write"],
    ],
    "the current task shown a second time": [
      "## Phase 1\n- [x] T001 Read\n- [ ] T002 Write\n## Now\n- [ ] T002 Write",
      ["x T001 Read", "T002 Write"],
    ],
    "several items for one story": [
      "- [x] US-1: Read\n- [ ] US-1: Write\n- [ ] US-2: Print",
      ["x 1 Read", "2 Write", "US-2 Print"],
    ],
    "a plan inside a fence, with a folded list": [
      "```markdown\n<details>\n- [x] Read\n</details>\n\n-[ ] Write\n```",
      ["x 1 Read", "2 Write"],
    ],
    "JSON under keys of its own": [
      '{ "main": { "chunks": { "C1": { "summary": "One", "isDone": true }, "C2": { "summary": "Two", "isDone": false } } } }',
      ["x C1 One", "C2 Two"],
    ],
    "stories that pass, with steps that are done": [
      '{ "stories": [{ "title": "One", "passes": false, "tasks": [{ "title": "a", "done": true }] }] }',
      ["1 One"],
    ],
    "a word in place of a box": [
      "## Tasks\n- [x] Read\n- [BLOCKED] Write\n- Ask Ann first",
      ["x 1 Read", "2 Write"],
    ],
    "a document with no task": [
      "# Idea\n## Document status\n- Status: Draft\n## Features\n### P0 — Must have\n1. Speed\n## Open questions\n- [ ] Why?",
      [],
    ],
  };
  for (const [name, [text, expected]] of Object.entries(shapes)) {
    it(name, () => {
      const files = { name: "plan", plan: text };
      const { tasks } = planOf(files);
      assert.deepEqual(summary({ tasks }), expected);
      for (const status of ["done", "pending", "blocked", "skipped"]) {
        const marked = planOf(
          applyMarks(
            files,
            tasks.map(({ key }) => ({ key, status })),
          ),
        );
        assert.deepEqual(
          marked.tasks.map((task) => [task.key, task.status, task.text]),
          tasks.map((task) => [task.key, status, task.text]),
        );
      }
    });
  }

  it("a dash is a started task in Kiro's plans, which are skipped in PROGRESS.md", () => {
    const files = { name: "tasks.md", plan: "- [-] 1. Lend\n  - _Requirements: 1.2_\n" };
    assert.equal(planOf(files).tasks[0].status, "pending");
    assert.equal(parsePlan("- [-] 1. Lend").tasks[0].status, "skipped");
    const skipped = applyMarks(files, [{ key: "1", status: "skipped" }]);
    assert.deepEqual([skipped.plan, planOf(skipped).tasks[0].status], [files.plan, "skipped"]);
    assert.equal(applyMarks(skipped, [{ key: "1", status: "done" }]).plan, files.plan.replace("[-]", "[x]"));
  });

  it("a log tells what is done, and a task that it only names stays open with a warning", () => {
    const files = {
      name: "PRD.md",
      plan: "### T-1: Read\n### T-2: Write\n### T-3: Print",
      progress:
        "## Completed\n- T-1: Read\n## Iteration 2 - T-2: Write\n**Status**: Done\n## 2026-03-04 - T-3\nTried it.",
    };
    const plan = planOf(files);
    assert.deepEqual(summary(plan), ["x T-1 Read", "x T-2 Write", "T-3 Print"]);
    assert.match(plan.problems.map(({ message }) => message).join(), /^Line 5 of PROGRESS.md names T-3/);
    const reopened = applyMarks(
      files,
      ["T-1", "T-2"].map((key) => ({ key, status: "pending" })),
    );
    assert.deepEqual(summary(planOf(reopened)), ["T-1 Read", "T-2 Write", "T-3 Print"]);
  });

  it("a log's entry that names its commit closes the task", () => {
    const progress = "## 2026-03-04 - T-1 Read\n- commit: 1a2b3c4\n## 2026-03-05 - T-2 Write\n- commit: none";
    const plan = parsePlan("### T-1: Read\n### T-2: Write", { progress });
    assert.deepEqual(summary(plan), ["x T-1 Read", "T-2 Write"]);
  });

  it("a reworded tick counts among ticks that fit the plan", () => {
    const progress = "- [x] T-1: Read\n- [x] T-2: Write\n- [x] T-3: Paper output\n- [x] T-4: Close";
    const plan = parsePlan("### T-1: Read\n### T-2: Write\n### T-3: Print\n### T-4: Close", { progress });
    assert.deepEqual(summary(plan), ["x T-1 Read", "x T-2 Write", "x T-3 Print", "x T-4 Close"]);
  });

  it("an issue's number in a remark is not a task's position", () => {
    const { tasks, problems } = parsePlan("- [x] Close issue #2\n- [ ] Close issue #3 (depends on #2)");
    assert.deepEqual([tasks[1].dependsOn, problems], [[], []]);
  });

  it("a tick among colour codes changes only the mark", () => {
    const planWith = (mark, word) =>
      `\uFEFF\u001B[1m### [\u001B[32m${mark}\u001B[0m] T-1\u001B[0m: Read\n### T-2: Write\nStatus: \u001B[33m${word}\u001B[0m\n`;
    const marks = ["T-1", "T-2"].map((key) => ({ key, status: "done" as const }));
    assert.equal(
      applyMarks({ name: "plan", plan: planWith(" ", "todo") }, marks).plan,
      planWith("x", "done"),
    );
  });

  it("names a task that Markdown hides", () => {
    const hiddenAt = (text) =>
      parsePlan(text).problems.flatMap(({ message, line }) =>
        /^"(T-2: )?Write" .* Markdown reads/.test(message) ? line : [],
      );
    for (const [rest, line] of [
      ["###T-2: Write", 3],
      ["    ### T-2: Write", 3],
      ["\u200B### T-2: Write", 3],
      ["\u200B- [ ] Write", 3],
      ["<br>\n### T-2: Write", 4],
      ["<!-- later\n\n### T-2: Write", 5],
      ["```sh\nnpm test\n\n### T-2: Write\n```sh\nnpm test\n```", 6],
      ["- Detail\n\n  ###T-2: Write", 5],
    ])
      assert.deepEqual(hiddenAt(`### T-1: Read\n\n${rest}`), [line], rest);
    for (const rest of [
      "<!--\n### T-2: Write\n-->",
      "```md\n### T-2: Write\n```",
      "```sh\n# T-1 needs it\n```",
    ])
      assert.deepEqual(parsePlan(`### T-1: Read\n\n${rest}`).problems, [], rest);
  });

  it("says so when a task may repeat others, or may be several", () => {
    const warningOf = (text) =>
      parsePlan(text)
        .problems.map(({ line, message }) => `${line} ${message}`)
        .join();
    for (const text of [
      "- [ ] 1. Read\n## Current task\n- [ ] 1. Read",
      "| ID | Task | Status |\n|--|--|--|\n| 4 | Files | open |\n| 4a | Read | open |",
      "- [ ] Read\n## Stop condition\n- [ ] All is read",
    ])
      assert.match(warningOf(text), /^3 .* seems to repeat or sum up others/, text);
    const boxes = ["Open", "Read", "Sort", "Write", "Close"].map((title) => `- [ ] ${title}\n`).join("");
    assert.match(warningOf(`### FILE-1: Files\n${boxes}`), /^1 "FILE-1: Files" was taken as one task/);
    assert.equal(warningOf(`### Task 1: Files\n${boxes}`), "");
  });

  it("says so when it had to guess, or passed over what looks like a task", () => {
    const warnings = (text) => parsePlan(text).problems.map(({ severity, line }) => `${severity} ${line}`);
    assert.deepEqual(warnings("## Tasks\n\n1. Read\n2. Write"), ["warning 3"]);
    assert.deepEqual(warnings("### T-1: Read\n\n## Later\n\n- [ ] Write"), ["warning 5"]);
    assert.deepEqual(warnings("### T-1: Read\n### Tidy up\n### T-2: Write\n### Notes"), ["warning 2"]);
    assert.deepEqual(warnings("### T-1: Read\n## Later\n#### G-1: Write"), ["warning 3"]);
    assert.deepEqual(warnings("## Phase 1\n### T-1: Read\n## Phase 2\nWrite it."), ["warning 3"]);
    const table = "| # | Task |\n|--|--|\n| 1 | Read |\n| 2 | Write |";
    assert.deepEqual(warnings(`${table}\n\n### Task 7: Print`), ["warning 3"]);
  });
});
