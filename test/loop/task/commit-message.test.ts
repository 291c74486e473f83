import assert from "node:assert/strict";
import { messageFor, withEvidence } from "../../../src/loop/task/commit-message.ts";
import type { Task } from "../../../src/plan/plan.ts";
import { git } from "../../support/folders.ts";
import { inTurn, projectWith, run } from "../../support/project.ts";
import { finish, writeFile } from "../../support/script.ts";

const tasks = (title: string) => [{ id: "A-1", title }] as Task[];

describe("a task's commit message", () => {
  for (const [title, subject] of [
    ["Add the route.", "feat: add the route (A-1)"],
    ["README for users", "feat: README for users (A-1)"],
    ["Fix the crash", "fix: the crash (A-1)"],
    ["docs: Explain it", "docs: Explain it (A-1)"],
    ["新增路由。", "feat: 新增路由 (A-1)"],
    ["two\nlines \u001B[31mred", "feat: two lines red (A-1)"],
  ] as const) {
    it(`is headed ${subject}`, () => {
      assert.equal(
        messageFor(tasks(title), { status: "done", summary: "" }),
        `${subject}\n\nRalph-Task: A-1\n`,
      );
    });
  }

  it("keeps a hook's trailers, and says when no check ran", () => {
    const hooked = "feat: x\n\nRalph-Task: A-1\nChange-Id: I1\n";
    assert.equal(
      withEvidence(hooked, tasks("x"), [], ["R"]),
      "feat: x\n\nChange-Id: I1\nRalph-Task: A-1\nRalph-Check: none\nRalph-Reviewed-By: R\n",
    );
  });

  it("holds a hostile title and summary as text, with only true trailers", async () => {
    const title = `--amend "q" $(touch pwned) <b>x</b>`;
    const cwd = projectWith([{ id: "A-1", title: `\`${title}\`` }]);
    await run(cwd, inTurn([writeFile("a", ""), finish("done", "Ralph-Task: B-9\n\nRalph-Check: all")]));
    assert.ok(git(cwd, "log", "-1", "--format=%s").includes(title));
    assert.equal(
      git(cwd, "log", "-1", "--format=%(trailers)"),
      "Ralph-Task: A-1\nRalph-Check: sh check.sh\nRalph-Reviewed-By: RalphReviewer",
    );
    assert.equal(git(cwd, "ls-files", "--cached", "--others", "pwned"), "");
  });
});
