import assert from "node:assert/strict";
import { cpSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { folderWith, git, write } from "../support/folders.ts";
import { diligent, projectWith, run } from "../support/project.ts";

const shelfOf = (root: string) => join(root, ".git/ralph/work");
const pinsOf = (root: string) => git(root, "for-each-ref", "refs/ralph/work");

/** T-1 has passed its review, and waits for approval. */
async function projectWithShelvedWork() {
  const root = projectWith(["T-1"], { "other/PRD.md": "# Other\n\n- [x] Nothing to do\n" });
  await run(root, diligent, { approveLandings: true });
  assert.deepEqual([readdirSync(shelfOf(root)).length, pinsOf(root) !== ""], [1, true]);
  return root;
}

describe("shelved work", () => {
  it("that a kill left after its landing goes at the next start, with any half-written record", async () => {
    const [root, saved] = [await projectWithShelvedWork(), folderWith()];
    cpSync(shelfOf(root), saved, { recursive: true });
    await run(root, diligent);
    cpSync(saved, shelfOf(root), { recursive: true });
    write(shelfOf(root), { "a.json.tmp-8887577828214eec": "{" });
    await run(root, diligent);
    assert.deepEqual(readdirSync(shelfOf(root)), []);
  });

  it("of another plan stays until it is old, and then goes with its ref", async () => {
    const root = await projectWithShelvedWork();
    await run(root, diligent, { plan: "other/PRD.md" });
    const [name = "gone"] = readdirSync(shelfOf(root));
    utimesSync(join(shelfOf(root), name), 0, 0);
    await run(root, diligent, { plan: "other/PRD.md" });
    assert.deepEqual([readdirSync(shelfOf(root)), pinsOf(root)], [[], ""]);
  });
});
