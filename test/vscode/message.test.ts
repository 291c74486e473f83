import assert from "node:assert/strict";
import { statusOf } from "../../src/app/status.ts";
import { planOf } from "../../src/plan/parse.ts";
import { targetIn } from "../../src/vscode/chat/message.ts";
import { planText } from "../support/project.ts";

describe("a message that tells the Coordinator to start", () => {
  const { tasks } = statusOf(planOf({ name: "PRD.md", plan: planText(["A-1"]), progress: undefined }));
  const meant = (words: string) =>
    targetIn("start", words, [{ label: "my app/PRD.md", path: "/PRD.md", tasks }]);

  it("may name a plan or a task", () => {
    for (const words of ["", "the loop", "it now!"]) assert.deepEqual(meant(words), { plan: undefined });
    assert.deepEqual(meant("my app/PRD.md"), { plan: "/PRD.md" });
    assert.deepEqual(meant("the Ralph loop on docs/plan.md."), { plan: "docs/plan.md" });
    assert.deepEqual([meant("a-1")?.task, meant("A-9")?.task], ["a-1", "A-9"]);
  });

  it("is not understood when it asks for something else", () => {
    for (const words of ["the tests", "task A-1 of PRD.md", "only the first"])
      assert.equal(meant(words), undefined);
  });
});
