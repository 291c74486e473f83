import assert from "node:assert/strict";
import { dependentsOf, findTask, readyTasks, upTo } from "../../src/plan/graph.ts";
import { parsePlan } from "../../src/plan/parse.ts";

const idsOf = (tasks) => tasks.map(({ id }) => id).join(" ");
const ready = ({ tasks }, ...closed) => idsOf(readyTasks(tasks, ({ id }) => closed.includes(id)));

/** One task for each argument, which is what it depends on; an empty one says nothing. */
const planWith = (...depends) =>
  parsePlan(
    depends.map((on, index) => `### T${index + 1}: Work\n${on && `**Depends on**: ${on}`}`).join("\n\n"),
  );

describe("the order of tasks", () => {
  it("a task that says nothing waits for every task before it", () => {
    const plan = planWith("", "none", "");
    assert.deepEqual([ready(plan), ready(plan, "T2"), ready(plan, "T1", "T2")], ["T1 T2", "T1", "T3"]);
  });

  it("a task closed by hand does not let later ones jump the queue", () => {
    assert.equal(ready(planWith("", "", ""), "T2"), "T1");
  });

  it("a task may depend on a later one that says nothing", () => {
    const plan = planWith("T3", "", "", "");
    assert.deepEqual(plan.problems, []);
    assert.deepEqual([ready(plan), ready(plan, "T2"), ready(plan, "T2", "T3")], ["T2", "T3", "T1"]);
  });

  it("the longest remaining chain goes first", () => {
    assert.equal(ready(planWith("none", "none", "T2")), "T2 T1");
  });

  it("a chain is as long as its tasks' sizes, and a task with none is medium", () => {
    const sized = (on, size) => `${on}\n**Size**: ${size}`;
    assert.equal(ready(planWith(sized("none", "small"), "none", sized("none", "large"))), "T3 T2 T1");
    const small = [sized("none", "small"), sized("T1", "small")];
    assert.equal(ready(planWith(...small, sized("none", "large"))), "T3 T1");
    assert.equal(ready(planWith(...small, "T2", sized("none", "large"))), "T1 T4");
  });

  it("a size does not outrank a priority", () => {
    const story = (id, priority, size) => ({
      id,
      title: "Work",
      dependsOn: [],
      priority,
      size,
      passes: false,
    });
    const userStories = [story("T1", undefined, "large"), story("T2", 1, "small")];
    assert.equal(ready(parsePlan(JSON.stringify({ userStories }))), "T2 T1");
    assert.equal(ready(planWith("none\n**Priority**: P0", "none\n**Size**: large")), "T1 T2");
  });

  it("dependencies may be ranges, numbers or titles", () => {
    const plan = planWith("none", "none", "none", "T1-T3", "Tasks 1 and 2", "`T1`、T4");
    assert.deepEqual(
      plan.tasks.slice(3).map(({ dependsOn }) => dependsOn.join()),
      ["T1,T2,T3", "T1,T2", "T1,T4"],
    );
    assert.deepEqual(
      parsePlan("- [ ] Salt and pepper\n- [ ] Serve\n  - Depends on: Salt and pepper").tasks[1].dependsOn,
      ["1"],
    );
  });

  it("what waits for a task, or is only spoken of, makes no cycle", () => {
    const plan = planWith("Blocks: T2", "T1; in parallel with T3", "T4 will use it", "T3");
    assert.deepEqual(
      plan.tasks.map(({ dependsOn }) => dependsOn.join()),
      ["", "T1", "", "T3"],
    );
    assert.deepEqual(
      plan.problems.map(({ severity }) => severity),
      ["warning"],
    );
  });

  it("a requirement, or a task of an earlier plan, is no missing task", () => {
    const { problems } = parsePlan("### T-10: Read\n**Depends on**: T-9, FR-2, T-11");
    assert.deepEqual(
      problems.map(({ severity }) => severity),
      ["warning", "warning", "error"],
    );
  });

  it("[P] tasks run side by side within their phase", () => {
    const plan = parsePlan(
      "## Phase 1\n- [ ] T001 A\n- [ ] T002 [P] B\n- [ ] T003 [P] C\n## Phase 2\n- [ ] T004 [P] D (depends on T001)",
    );
    assert.deepEqual(
      [ready(plan), ready(plan, "T001"), ready(plan, "T001", "T002")],
      ["T001", "T002 T003", "T003"],
    );
  });

  it("priorities order the stories of prd.json", () => {
    const userStories = [3, 1, 2].map((priority, index) => ({
      id: `S${index}`,
      title: "Work",
      priority,
      passes: false,
    }));
    const plan = parsePlan(JSON.stringify({ userStories }));
    assert.deepEqual([ready(plan), ready(plan, "S1")], ["S1", "S2"]);
  });

  it("links stay few between long runs of parallel tasks", () => {
    const phase = (number) => `## Phase ${number}\n${"- [ ] [P] Work\n".repeat(200)}`;
    assert.ok(parsePlan(phase(1) + phase(2)).tasks.flatMap(({ waitsFor }) => waitsFor).length < 400);
  });

  it("gives what a task needs and what needs it", () => {
    const plan = planWith("", "T1", "none", "T2");
    assert.deepEqual(
      [idsOf(upTo(plan.tasks, "T4")), idsOf(dependentsOf(plan.tasks, "T1"))],
      ["T1 T2 T4", "T2 T4"],
    );
    assert.deepEqual([findTask(plan, "t2").id, findTask(plan, "T9")], ["T2", undefined]);
  });
});
