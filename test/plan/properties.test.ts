import assert from "node:assert/strict";
import fc from "fast-check";
import { format } from "prettier";
import { renderDraft } from "../../src/plan/draft.ts";
import { readyTasks } from "../../src/plan/graph.ts";
import { oneLine } from "../../src/plan/markdown/inline.ts";
import { applyMarks } from "../../src/plan/marks.ts";
import { parsePlan, planOf } from "../../src/plan/parse.ts";
import { revise } from "../../src/plan/revise.ts";
import { SIZES } from "../../src/plan/size.ts";

const runs = (numRuns) => ({ seed: 20_270_102, numRuns });

// Pieces that mean something to Markdown, to Prettier or to the reader.
const PIECES = [
  "*_`\\[]()<>#|~&$!:-+=.\"'{}%".split(""),
  " , , ,  ,\n,\n\n,\t,word,snake_case,1,1.,导出,：,✅,é,\u00A0".split(","),
  "**,```,~~~,---,- ,> ,- [x] T-1,### T-9: More,## Notes,[P],(done),`a_b`,**bold**".split(","),
  "**Depends on**: T-7,Status: done,**Acceptance Criteria**:,Phase 1,Tasks,(depends on T-1)".split(","),
  " — done,~~,✅ Done,**Status: done**,Completed: T-2,Tasks 1-2 complete, | Status: done".split(","),
  "<!--,-->,<b>,&amp;,http://a.b/c_d,a@b.co,<!-- prettier-ignore -->".split(","),
].flat();
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 7 }).map((pieces) => pieces.join(""));
const words = text.filter((value) => oneLine(value) !== "");
const command = fc.constantFrom(
  "npm test",
  "cd web && npm test",
  "npm run build\nnpm test",
  "node a.js \\\n  --fast",
  "cat <<'E' | sh\n```\n\n# x\nE",
  "npm test # all",
);
const drafts = fc
  .record({
    title: words,
    overview: text,
    setup: fc.array(command, { maxLength: 2 }),
    tasks: fc.array(
      fc.record({
        title: words,
        description: text,
        criteria: fc.array(words, { minLength: 1, maxLength: 2 }),
        verification: fc.array(command, { maxLength: 3 }),
        needs_approval: fc.boolean(),
        size: fc.constantFrom(undefined, ...SIZES),
      }),
      { minLength: 1, maxLength: 3 },
    ),
  })
  .map((draft) => ({
    ...draft,
    tasks: draft.tasks.map((task, index) => ({ ...task, id: `T-${index + 1}` })),
  }));
const marks = fc.array(
  fc.record({
    key: fc.constantFrom("T-1", "T-2", "T-3"),
    status: fc.constantFrom("pending", "done", "blocked", "skipped"),
    reason: text,
    note: text,
  }),
  { maxLength: 4 },
);

describe("for any text", () => {
  it("a draft reads back as it was written, and revising it with itself changes nothing", () => {
    const property = fc.property(drafts, words, (draft, request) => {
      const files = renderDraft(draft, "PRD.md", request);
      const plan = planOf(files);
      assert.deepEqual(
        [plan.title, plan.request, plan.setup, plan.problems],
        [oneLine(draft.title), request.trim(), draft.setup, []],
      );
      assert.deepEqual(
        plan.tasks.map((task) => [
          task.id,
          task.title,
          task.description,
          task.criteria,
          task.checks,
          task.needsApproval,
          task.size,
          task.dependsOn,
          task.status,
        ]),
        draft.tasks.map(({ id, title, description, criteria, verification, needs_approval, size }) => [
          id,
          oneLine(title),
          `${oneLine(title)}\n\n${description.trim()}`.trim(),
          criteria.map(oneLine),
          verification,
          needs_approval,
          size,
          [],
          "pending",
        ]),
      );
      assert.deepEqual(revise(files, draft, []), files);
    });
    fc.assert(property, runs(150));
  });

  it("a mark changes its own task's status and nothing else", () => {
    const property = fc.property(drafts, marks, (draft, given) => {
      const first = renderDraft(draft, "PRD.md");
      const last = given.reduce((files, mark) => applyMarks(files, [mark]), first);
      const expected = draft.tasks.map(
        ({ id }) => given.findLast(({ key }) => key === id)?.status ?? "pending",
      );
      assert.deepEqual(
        planOf(last).tasks.map(({ status }) => status),
        expected,
      );
      assert.equal(last.plan, first.plan);
      assert.deepEqual(applyMarks(last, given.slice(-1)), last);
    });
    fc.assert(property, runs(100));
  });

  it("what is written is clean under Prettier", async () => {
    const property = fc.asyncProperty(drafts, marks, async (draft, given) => {
      const { plan, progress } = given.reduce(
        (files, mark) => applyMarks(files, [mark]),
        renderDraft(draft, "PRD.md"),
      );
      for (const written of [plan, progress])
        assert.equal(await format(written, { parser: "markdown" }), written);
    });
    await fc.assert(property, runs(40));
  });

  it("a revision leaves the tasks that it should, in clean files", async () => {
    const task = (id) => ({ id, title: `Work on ${id}`, description: "", criteria: ["It works"] });
    const old = ["T-1", "T-2", "T-3"];
    const files = renderDraft({ title: "Shop", overview: "", tasks: old.map(task) }, "PRD.md");
    const drafted = fc.shuffledSubarray([...old, "N-1", "N-2"]);
    const property = fc.asyncProperty(drafted, fc.subarray(old), async (ids, remove) => {
      const expected = new Set([...old, ...ids].filter((id) => !remove.includes(id)));
      fc.pre(expected.size > 0);
      const tasks = ids.map((id) => ({ ...task(id), title: `Redo ${id}` }));
      const revised = revise(files, { title: "", overview: "", tasks }, remove);
      const found = planOf(revised).tasks.map(({ id }) => id);
      assert.deepEqual(new Set(found), expected);
      assert.deepEqual(revised.progress.match(/(?<=\] )\w-\d/g), found);
      for (const written of [revised.plan, revised.progress]) {
        assert.equal(await format(written, { parser: "markdown" }), written);
      }
    });
    await fc.assert(property, runs(25));
  });

  it("reading and marking never throw, and a plan with no task has an error", () => {
    const documents = fc.array(text, { maxLength: 12 }).map((lines) => lines.join("\n"));
    const property = fc.property(fc.oneof(documents, fc.json()), documents, (plan, progress) => {
      const { tasks, problems } = parsePlan(plan, { progress });
      assert.ok(tasks.length > 0 || problems.some(({ severity }) => severity === "error"));
      applyMarks(
        { name: "PRD.md", plan, progress },
        tasks.map(({ key }) => ({ key, status: "done" })),
      );
    });
    fc.assert(property, runs(300));
  });
});

describe("for any stated dependencies without a cycle", () => {
  it("every task gets its turn, after all that it names", () => {
    const rows = fc.array(
      fc.record({ rank: fc.nat(), says: fc.option(fc.array(fc.nat(7))), parallel: fc.boolean() }),
      { minLength: 1, maxLength: 8 },
    );
    const property = fc.property(rows, (given) => {
      const lines = given.map(({ rank, says, parallel }, index) => {
        const ids = says?.filter((other) => given[other]?.rank < rank).map((other) => `T00${other}`);
        return `- [ ] T00${index} ${parallel ? "[P] " : ""}Work${ids ? `\n  - Depends on: ${ids.join(", ") || "none"}` : ""}`;
      });
      const { tasks } = parsePlan(lines.join("\n"));
      const done = new Set();
      while (done.size < given.length) {
        const [next] = readyTasks(tasks, ({ id }) => done.has(id));
        assert.ok(next.dependsOn.every((id) => done.has(id)));
        done.add(next.id);
      }
    });
    fc.assert(property, runs(150));
  });
});
