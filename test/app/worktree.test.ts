import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { checkOut, commitEdits, placeFor } from "../../src/app/worktree.ts";
import { looseEdits } from "../../src/repo/hand-work.ts";
import { findRepo } from "../../src/repo/repo.ts";
import { git, read, repoWith, write } from "../support/folders.ts";

const BRANCH = "ralph/blocked/A-1";

describe("a checkout of blocked work", () => {
  let root: string;
  beforeEach(() => {
    root = repoWith({ "api/app.txt": "fine\n" });
    git(root, "branch", BRANCH);
  });
  afterEach(() => rmSync(`${root}.worktrees`, { recursive: true, force: true }));
  const repo = async () => (await findRepo(root)) ?? assert.fail("There is no repository.");
  const open = async () =>
    checkOut(await repo(), BRANCH, await placeFor(await repo(), BRANCH), join(root, "api"));

  it("is opened again with its edits as they were, and commits them only when told", async () => {
    const folder = await open();
    write(folder, { "app.txt": "mine\n", "new.txt": "new\n" });
    assert.equal(await open(), folder);
    const edits = (await looseEdits(await repo(), BRANCH)) ?? assert.fail("No edits were found.");
    assert.deepEqual(edits.paths, ["api/app.txt", "api/new.txt"]);
    await commitEdits(edits.worktree, "A-1");
    assert.equal(git(root, "show", `${BRANCH}:api/app.txt`), "mine");
    assert.equal(await looseEdits(await repo(), BRANCH), undefined);
  });

  it("passes over a folder that is in its place", async () => {
    write(`${root}.worktrees`, { "ralph-blocked-A-1/notes.txt": "mine\n" });
    assert.equal(await open(), join(`${root}.worktrees`, "ralph-blocked-A-1-2", "api"));
  });

  it("is made again after its folder was deleted", async () => {
    await open();
    rmSync(`${root}.worktrees`, { recursive: true });
    assert.equal(read(await open(), "app.txt"), "fine\n");
  });
});
