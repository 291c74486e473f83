import assert from "node:assert/strict";
import { LIMITS } from "../../src/plan/limits.ts";
import { parsePlan } from "../../src/plan/parse.ts";
import { describeProblem, requireSound } from "../../src/plan/problems.ts";
import { UserError } from "../../src/user-error.ts";

const PLAN = `# Feature: Health endpoint

## Request

Add /health please

## Overview

Monitors need it.

## Setup

\`\`\`sh
npm ci
\`\`\`

## Checks

- \`npm test\`

## Tasks

### HEALTH-001: Add the route

**Depends on**: none
**Approval**: required

Change \`src/app.js\` and README.md, as Node.js allows.

**Acceptance Criteria**:

- [ ] GET /health answers 200

**Verification**:

\`\`\`sh
node --test test/health.test.js
npm run dev
\`\`\`

### HEALTH-002: Document it

**Depends on**: health-1 (for its name)
**Model**: gpt-5

## Constraints

No new packages.
`;

const problemsOf = (text, options = {}) => {
  const { name, problems } = parsePlan(text, options);
  return problems.map((problem) => describeProblem(name, problem)).join("\n");
};

describe("reading the Planner's format", () => {
  const plan = parsePlan(PLAN);

  it("gives each task's fields", () => {
    const [first, second] = plan.tasks;
    assert.equal(first.description, "Add the route\n\nChange `src/app.js` and README.md, as Node.js allows.");
    assert.deepEqual(first.criteria, ["GET /health answers 200"]);
    assert.deepEqual([first.checks, first.manual], [["node --test test/health.test.js"], ["npm run dev"]]);
    assert.deepEqual(first.files, ["src/app.js", "README.md", "test/health.test.js"]);
    assert.deepEqual([first.needsApproval, first.line], [true, 23]);
    assert.deepEqual(
      [second.dependsOn, second.model, second.needsApproval],
      [["HEALTH-001"], "gpt-5", false],
    );
    assert.deepEqual(
      [plan.title, plan.setup, plan.checks, plan.problems],
      ["Health endpoint", ["npm ci"], ["npm test"], []],
    );
  });

  it("keeps the request and the tasks out of the context", () => {
    assert.equal(plan.request, "Add /health please");
    assert.match(plan.context, /^## Overview\n\nMonitors need it\.[^]*## Constraints\n\nNo new packages\.$/);
    assert.doesNotMatch(plan.context, /please|HEALTH|src\/app/);
  });

  it("gives the same context for 2 phases as for 200", () => {
    const phase = (_, index) => `## Phase ${index}\n\nGoal ${index}\n\n- [ ] Do ${index}\n`;
    const contextOf = (length) =>
      parsePlan(`# Plan\n\nBe brief.\n\n${Array.from({ length }, phase).join("\n")}`).context;
    assert.deepEqual([contextOf(2), contextOf(200)], ["Be brief.", "Be brief."]);
  });

  it("reads Chinese labels, and fields in the middle of a line", () => {
    const [first, second] = parsePlan(
      "- [ ] T001 设计\n  - **审批**：需要\n- [ ] T002 Build it. **Verification**: `make test`. **Depends on**: T001.",
    ).tasks;
    assert.equal(first.needsApproval, true);
    assert.deepEqual([second.title, second.checks, second.dependsOn], ["Build it.", ["make test"], ["T001"]]);
  });

  it("a task without an id keeps its key when others are inserted or moved", () => {
    const keysOf = (text) =>
      Object.fromEntries(parsePlan(text).tasks.map(({ group, title, key }) => [group + title, key]));
    const before = keysOf("## A\n- [ ] Test\n- [ ] Ship\n## B\n- [ ] Test");
    const { ANew, ...after } = keysOf("## B\n- [ ] Test\n## A\n- [ ] New\n- [ ] Ship\n- [x] Test");
    assert.deepEqual(after, before);
    assert.equal(new Set([ANew, ...Object.values(after)]).size, 4);
  });
});

describe("reading a plan again", () => {
  it("shows nothing of what a caller did to an earlier reading", () => {
    const text = `${PLAN}\n### HEALTH-003: Ship\n**Depends on**: a server`;
    const progress = "- [x] HEALTH-001: Add the route\n## Notes\n- Mind the cache";
    const spoil = (value) => {
      for (const [key, inner] of Object.entries(value)) {
        if (inner && typeof inner === "object") spoil(inner);
        else value[key] = "spoilt";
      }
      if (Array.isArray(value)) value.push("spoilt");
    };
    const expected = structuredClone(parsePlan(text, { progress }));
    spoil(parsePlan(text, { progress }));
    assert.deepEqual(parsePlan(text, { progress }), expected);
  });

  it("follows PROGRESS.md and the name while the plan's text stays the same", () => {
    const text = "### A-1: Read\n**Depends on**: a server";
    const summary = (options) => {
      const { title, tasks, problems } = parsePlan(text, options);
      return [title, tasks[0]?.status, tasks[0]?.blocker, problems.length];
    };
    const blocked = "- [!] A-1: Read\n## Blockers\n- A-1: No key";
    assert.deepEqual(summary({ progress: blocked }), ["PRD.md", "blocked", "No key", 1]);
    assert.deepEqual(summary({ progress: "- [x] A-1: Read" }), ["PRD.md", "done", undefined, 0]);
    assert.deepEqual(summary({}), ["PRD.md", "pending", undefined, 1]);
    assert.deepEqual(summary({ name: "plan.md" }), ["plan.md", "pending", undefined, 1]);
    assert.deepEqual(summary({ name: "prd.json" }), ["prd.json", undefined, undefined, 1]);
  });
});

describe("a broken plan", () => {
  it("names the file, the line, the cause and the remedy", () => {
    assert.match(
      problemsOf(PLAN.replace("health-1", "HEALTH-009")),
      /^PRD\.md:41: HEALTH-002 depends on HEALTH-009, which is not in the plan\. Correct/,
    );
    assert.match(
      problemsOf("### A-1: One\n### a-1: Two"),
      /^PRD\.md:2: a-1 is also the id of the task on line 1/,
    );
    assert.match(
      problemsOf(PLAN.replace("none", "HEALTH-002")),
      /:23: .*cycle \(HEALTH-001 → HEALTH-002 → HEALTH-001\)/,
    );
    assert.match(problemsOf("# Only prose"), /^PRD\.md:1: No task was found\. Write/);
    assert.match(
      problemsOf('{\n"tasks": [\n{"id" 1}]}', { name: "prd.json" }),
      /^prd\.json:3: This is not valid JSON/,
    );
  });

  it("is refused for errors and not for warnings", () => {
    assert.throws(() => requireSound(parsePlan("")), UserError);
    const doubtful = parsePlan("### A-1: One\n### A-2: Two\n**Depends on**: a running database");
    assert.equal(requireSound(doubtful).problems[0].severity, "warning");
    assert.deepEqual(doubtful.tasks[1].waitsFor, ["A-1"]);
  });

  it("is refused past each limit", () => {
    assert.match(problemsOf("x".repeat(LIMITS.characters + 1)), /more than 4,000,000 characters/);
    assert.match(
      problemsOf("- [ ] A", { progress: "\n".repeat(LIMITS.lines) }),
      /PROGRESS\.md has more than 100,000 lines/,
    );
    assert.match(problemsOf("- [ ] A\n".repeat(LIMITS.tasks + 1)), /more than 5,000 tasks/);
    assert.match(problemsOf(`${"- ".repeat(5000)}[ ] A`), /levels of nesting/);
    assert.match(problemsOf("[".repeat(50_000), { name: "prd.json" }), /levels of nesting/);
  });
});
