import assert from "node:assert/strict";
import { dropBlockedWork, keepBlockedWork } from "../../src/repo/kept-work.ts";
import { git } from "../support/folders.ts";
import { begin, commitFiles, projectWith } from "./project.ts";

const branchesOf = (root: string) => git(root, "branch", "--list", "ralph/*", "--format=%(refname:short)");

describe("blocked work", () => {
  it("is replaced and dropped only while it is as we left it", async () => {
    const root = projectWith();
    const { repo, change } = await begin(root);
    const [first, second] = [await change({ "a.txt": "1" }), await change({ "a.txt": "2" })];
    await keepBlockedWork(repo, "T-1", first);
    assert.equal(await keepBlockedWork(repo, "T-1", second), "ralph/blocked/T-1");

    git(root, "switch", "--quiet", "ralph/blocked/T-1");
    assert.equal(await keepBlockedWork(repo, "T-1", first), "ralph/blocked/T-1+2");
    const mine = commitFiles(root, { "a.txt": "mine" });
    git(root, "switch", "--quiet", "main");
    await dropBlockedWork(repo, "T-1");

    assert.deepEqual(
      [branchesOf(root), git(root, "rev-parse", "ralph/blocked/T-1")],
      ["ralph/blocked/T-1", mine],
    );
  });

  it("is let go at the next start once the user has deleted its branch", async () => {
    const root = projectWith();
    const { repo, change } = await begin(root);
    const work = await change({ "a.txt": "1" });
    for (const id of ["T-1", "T-2"]) await keepBlockedWork(repo, id, work);
    git(root, "branch", "--delete", "--force", "ralph/blocked/T-1");
    await begin(root);
    assert.equal(git(root, "for-each-ref", "--format=%(refname:lstrip=-1)", "refs/ralph/left"), "T-2");
  });

  it("gets a branch of its own for any id", async () => {
    const root = projectWith();
    const { repo, change } = await begin(root);
    const work = await change({ "a.txt": "1" });
    const ids = ["1.2", "任务一", "a b", "a/b", "../x.lock", "-", "$(x)\n@{1}"];
    for (const id of ids) await keepBlockedWork(repo, id, work);
    assert.equal(branchesOf(root).split("\n").length, ids.length);
    assert.match(branchesOf(root), /^ralph\/blocked\/1\.2$/m);
  });
});
