import assert from "node:assert/strict";
import { folderWith, read, write } from "../../support/folders.ts";
import { planText, statuses } from "../../support/project.ts";
import type { Said } from "../../support/script.ts";
import { plan, submit, task } from "./planning.ts";

const original = planText(["A-1", "A-2", { id: "A-3", description: "My own words." }]).replace(
  "## Tasks",
  "## Constraints\n\nNo new packages.\n\n## Tasks",
);
const project = () =>
  folderWith({ "PRD.md": original, "PROGRESS.md": "## Tasks\n\n- [x] A-1: Write part a-1\n" });
const after = (id: string) => ({ id, title: "", description: "", criteria: [] });
const revise = { revise: true };

/** The user saves an edit while the Planner works on its first reply. */
function reviseDuring(cwd: string, edit: (text: string) => string, replies: Said[]) {
  return plan(
    cwd,
    "Change it",
    ({ step }) => {
      if (step === 0) write(cwd, { "PRD.md": edit(read(cwd, "PRD.md")) });
      return replies[step] ?? "";
    },
    revise,
  );
}

describe("revising a plan", () => {
  it("adds a task where it belongs, and changes no other byte", async () => {
    const cwd = project();
    const { reason, requests } = await plan(
      cwd,
      "Add rate limiting",
      [submit([after("A-2"), task("A-4")])],
      revise,
    );
    assert.equal(reason, "Revised PRD.md, which now has 4 tasks.");
    assert.match(requests[0]?.brief ?? "", /My own words[^]*not to be changed: A-1[^]*Add rate limiting/);
    assert.equal(read(cwd, "PRD.md").replace(/### A-4[^]*(?=### A-3)/, ""), original);
  });

  it("changes and removes open tasks, but never a finished one", async () => {
    const cwd = project();
    await plan(cwd, "Redo it", [submit([task("A-1"), task("A-2")], { remove: ["A-1", "A-3"] })], {
      ask: async () => "revise",
    });
    assert.deepEqual(statuses(cwd), { "A-1": "done", "A-2": "pending" });
    assert.match(read(cwd, "PRD.md"), /A-1: Write part a-1[^]*A-2: Build a-2/);
  });

  it("sends back a revision that would break the plan", async () => {
    const script = [submit([task("A-4", { depends_on: ["A-9"] })]), submit([task("A-4")])];
    const { outcome, requests } = await plan(project(), "More", script, revise);
    assert.equal(outcome, "complete");
    assert.match(requests[1]?.results[0] ?? "", /A-9/);
  });

  it("answers a follow-up that is only a question", async () => {
    const cwd = project();
    const answered = await plan(cwd, "Why is A-3 last?", ["It needs A-2."], revise);
    assert.deepEqual([answered.exitCode, answered.reason], [0, "It needs A-2.\n\nPRD.md is unchanged."]);
    assert.equal(answered.requests.length, 1);
    assert.equal((await plan(cwd, "Fine?", [submit([])], revise)).reason, "PRD.md is unchanged.");
    assert.equal((await plan(cwd, "Fine?", [], revise)).exitCode, 1);
    assert.equal(read(cwd, "PRD.md"), original);
  });

  it("keeps what the user edits meanwhile, and says where that overruled the Planner", async () => {
    const cwd = project();
    const edit = (text: string) => text.replace("My own", "My newer").replace("A sample.", "My overview.");
    const { events } = await reviseDuring(cwd, edit, [
      submit([task("A-2"), task("A-3"), task("A-4")], { overview: "Other." }),
    ]);
    assert.match(read(cwd, "PRD.md"), /My overview[^]*Build a-2[^]*My newer words[^]*A-4/);
    assert.match(events.find((event) => event.type === "run.notice")?.message ?? "", /A-3, the overview/);
  });

  it("neither brings back a task that the user deletes meanwhile, nor overwrites one that they add", async () => {
    const cwd = project();
    const replies = ["A-4", "A-5"].map((id) => submit([task("A-3"), task(id)]));
    const { requests } = await reviseDuring(
      cwd,
      (text) => text.replace("A-3: Write part a-3", "A-4: Mine"),
      replies,
    );
    assert.match(requests[1]?.results[0] ?? "", /A-4 has just been taken/);
    assert.deepEqual(Object.keys(statuses(cwd)), ["A-1", "A-2", "A-4", "A-5"]);
    assert.match(read(cwd, "PRD.md"), /A-4: Mine/);
  });

  it("follows a task without an id when the user inserts another above it meanwhile", async () => {
    const cwd = folderWith({ "PRD.md": "- [ ] Add the route\n- [ ] Write the docs\n" });
    await reviseDuring(cwd, (text) => `- [ ] Upgrade Node\n${text}`, [submit([], { remove: ["2"] })]);
    assert.equal(read(cwd, "PRD.md"), "- [ ] Upgrade Node\n- [ ] Add the route\n");
  });
});
