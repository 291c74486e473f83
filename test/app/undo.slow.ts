import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { planAt } from "../../src/app/find-plans.ts";
import { undoTask } from "../../src/app/undo.ts";
import { git, read, write } from "../support/folders.ts";
import { diligent, planText, projectWith, run, statuses } from "../support/project.ts";
import { finish, withLenientReviewer, writeFile } from "../support/script.ts";

const undo = (cwd: string, id: string) => undoTask(cwd, planAt(cwd, "PRD.md"), id, "a test");

describe("undo", () => {
  it("reverts the task with a new commit, reopens it and names the done tasks that wait for it", async () => {
    const cwd = projectWith(["A-1", "A-2"]);
    await run(cwd, diligent);
    const before = git(cwd, "rev-parse", "HEAD");
    write(cwd, { "app.txt": "mine\n" });

    const { dependents } = await undo(cwd, "a-1");

    assert.deepEqual(
      dependents.map(({ id }) => id),
      ["A-2"],
    );
    assert.equal(git(cwd, "rev-parse", "HEAD^"), before);
    assert.equal(git(cwd, "log", "-1", "--format=%(trailers)"), "Ralph-Undo: A-1");
    assert.deepEqual(git(cwd, "show", "--name-status", "--format=").split("\n"), [
      "D\tA-1.txt",
      "M\tPROGRESS.md",
    ]);
    assert.deepEqual(statuses(cwd), { "A-1": "pending", "A-2": "done" });
    assert.equal(git(cwd, "status", "--porcelain"), " M app.txt");
    await assert.rejects(undo(cwd, "A-1"), /A-1 is pending, so there is nothing to undo/);
  });

  it("changes nothing when the revert conflicts, or when the user's edit is in the way", async () => {
    const cwd = projectWith(["A-1", "A-2"]);
    await run(
      cwd,
      withLenientReviewer(({ task }) => [writeFile("app.txt", `${task}\n`), finish()]),
    );
    const head = git(cwd, "rev-parse", "HEAD");

    await assert.rejects(undo(cwd, "A-1"), /Later commits changed the same lines of app\.txt/);
    const unsaved = ["check.sh", "app.txt"].map((name) => join(cwd, name));
    await assert.rejects(
      undoTask(cwd, planAt(cwd, "PRD.md"), "A-2", "a test", unsaved),
      /unsaved edits in app\.txt\./,
    );
    write(cwd, { "app.txt": "mine\n" });
    await assert.rejects(undo(cwd, "A-2"), /overwrite your own work in app\.txt/);

    assert.equal(git(cwd, "rev-parse", "HEAD"), head);
    assert.equal(read(cwd, "app.txt"), "mine\n");
    assert.deepEqual(statuses(cwd), { "A-1": "done", "A-2": "done" });
  });

  it("finds the commit of a task without an id after others were put before it", async () => {
    const cwd = projectWith([], { "PRD.md": "- [ ] Add apples\n- [ ] Add pears\n" });
    await run(cwd, diligent);
    write(cwd, { "PRD.md": `- [ ] Add plums\n${read(cwd, "PRD.md")}` });

    await undo(cwd, "2");

    assert.equal(read(cwd, "PRD.md"), "- [ ] Add plums\n- [ ] Add apples\n- [x] Add pears\n");
    assert.deepEqual([existsSync(join(cwd, "1.txt")), existsSync(join(cwd, "2.txt"))], [false, true]);
  });

  it("does not take an earlier plan's commit for a task that was ticked by hand", async () => {
    const cwd = projectWith(["A-1"]);
    await run(cwd, diligent);
    write(cwd, {
      "PRD.md": planText([{ id: "A-1", title: "Something new" }]).replace("Sample", "Other"),
      "PROGRESS.md": "- [x] A-1: Something new\n",
    });

    await assert.rejects(undo(cwd, "A-1"), /No commit on this branch/);
  });
});
