import assert from "node:assert/strict";
import { renderDraft } from "../../src/plan/draft.ts";
import { parsePlan, planOf } from "../../src/plan/parse.ts";
import { revise } from "../../src/plan/revise.ts";

const taskWith = (body: string) => parsePlan(`### T1: Work\n\n${body}\n`).tasks[0];

describe("a task's size", () => {
  it("is read as people write it", () => {
    const sizes = {
      "**Size**: large": "large",
      "**Size:** XL": "large",
      "- **Effort**: Low (an hour)": "small",
      "**Owner**: Ann | **Complexity**: `M`": "medium",
      "Estimated effort: hard": "large",
      "**复杂度**：高": "large",
      "**Effort**: 🔴 Very High": "large",
      "工作量：较小": "small",
      "工作量：大约半天": undefined,
      "Add the prop `size: small`.": undefined,
      "```yaml\nsize: large\n```": undefined,
      "Font size: small": undefined,
      "Use `font-size: large`.": undefined,
      "Size: 10 MB": undefined,
      "Size: S/M/L": undefined,
      "Size: lazy": undefined,
    };
    for (const [body, size] of Object.entries(sizes)) assert.equal(taskWith(body).size, size, body);
    const stories = [{ id: "T1", title: "Work", complexity: "high", passes: false }];
    assert.equal(parsePlan(JSON.stringify({ stories })).tasks[0].size, "large");
  });

  it("takes nothing from the criteria or from the user's prose", () => {
    const { description, criteria } = taskWith(
      "Size: small\n\n**Acceptance Criteria**:\n\n- **Size**: small",
    );
    assert.deepEqual([description, criteria], ["Work\n\nSize: small", ["**Size**: small"]]);
  });

  describe("in a revision", () => {
    const draft = (more = {}) => ({
      title: "Shop",
      overview: "",
      tasks: [{ id: "A-1", title: "Work", description: "Do it.", criteria: ["It works"], ...more }],
    });
    const sized = renderDraft(draft({ size: "large" }), "PRD.md");
    const sizeAfter = (more) => planOf(revise(sized, draft(more), [])).tasks[0].size;

    it("is kept when its task is rewritten, unless the Planner gives another", () => {
      const sizes = [sizeAfter({ title: "More" }), sizeAfter({ title: "Less", size: "small" })];
      assert.deepEqual(sizes, ["large", "small"]);
    });

    it("is no reason to rewrite a task", () => {
      assert.deepEqual(revise(sized, draft({ size: "small" }), []), sized);
    });

    it("is not stated beside the user's own words for it", () => {
      const { plan } = revise(sized, draft({ description: "Effort: low", size: "medium" }), []);
      assert.deepEqual(plan.match(/.*(Size|Effort).*/g), ["Effort: low"]);
    });
  });
});
