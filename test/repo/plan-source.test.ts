import assert from "node:assert/strict";
import { lstatSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { PlanSource } from "../../src/repo/plan-source.ts";
import { folderWith, git, read, write } from "../support/folders.ts";
import {
  begin,
  changedBy,
  commitFiles,
  planFiles,
  projectWith,
  repoOf,
  sourceOf,
  statesOf,
  statusOf,
} from "./project.ts";

const blocked = [{ key: "T-2", status: "blocked" as const, reason: "It needs a key." }];

describe("a plan's source", () => {
  it("keeps a block on disk until the next landing carries it", async () => {
    const root = projectWith();
    const run = await begin(root);
    await run.source.mark(blocked);
    assert.deepEqual([git(root, "rev-parse", "HEAD"), statusOf(root)], [run.base, " M PROGRESS.md"]);
    await run.land(await run.change({}));
    assert.match(git(root, "show", "HEAD:PROGRESS.md"), /\[x\] T-1.*\n- \[!\] T-2/);
  });

  it("commits a block while the branch is not checked out", async () => {
    const root = projectWith();
    const source = await sourceOf(root);
    git(root, "switch", "--quiet", "--create", "other");
    await source.mark(blocked);
    assert.deepEqual([changedBy(root, "main"), statusOf(root)], [["PROGRESS.md"], ""]);
    assert.deepEqual(await statesOf(source), ["pending", "blocked"]);
  });

  it("does not fall back to an older committed plan when the user switches away", async () => {
    const root = projectWith({ "PRD.md": "# Last month's plan\n" });
    write(root, planFiles);
    const source = await sourceOf(root);
    await source.mark(blocked);
    git(root, "stash", "--quiet");
    git(root, "switch", "--quiet", "--create", "other");
    assert.deepEqual(await statesOf(source), ["pending", "blocked"]);
  });

  it("holds a block back while the user is rebasing, and writes it afterwards", async () => {
    const root = projectWith();
    commitFiles(root, { "a.txt": "2" });
    const source = await sourceOf(root);
    assert.throws(() => git(root, "rebase", "--exec", "false", "HEAD^"));
    await source.mark(blocked);
    assert.deepEqual([await statesOf(source), statusOf(root)], [["pending", "blocked"], ""]);
    git(root, "rebase", "--continue");
    assert.deepEqual([await statesOf(source), statusOf(root)], [["pending", "blocked"], " M PROGRESS.md"]);
  });

  it("ticks an ignored PROGRESS.md beside a committed plan, even from another branch", async () => {
    const root = projectWith({ ".gitignore": "PROGRESS.md\n" });
    const run = await begin(root);
    git(root, "switch", "--quiet", "--create", "other");
    await run.land(await run.change({ "a.txt": "new\n" }));
    git(root, "switch", "--quiet", "main");
    assert.deepEqual([await statesOf(run.source), changedBy(root, "HEAD")], [["done", "pending"], ["a.txt"]]);
  });

  it("removes the draft that a killed write left, and no other file", async () => {
    const root = projectWith();
    write(root, { "PROGRESS.md.tmp-0123456789abcdef": "half", "PROGRESS.md.tmp-mine": "mine" });
    await sourceOf(root);
    assert.equal(statusOf(root), "?? PROGRESS.md.tmp-mine");
  });

  it("has no paths for a plan outside the repository", async () => {
    const outside = folderWith(planFiles);
    const source = await PlanSource.open(
      await repoOf(projectWith()),
      "main",
      join(outside, "PRD.md"),
      "PRD.md",
    );
    await source.mark(blocked);
    assert.deepEqual(source.paths, []);
    assert.match(read(outside, "PROGRESS.md"), /\[!\] T-2/);
  });

  it("ticks the file that a link leads to, and keeps the link", async () => {
    const root = projectWith({ "docs/log.md": planFiles["PROGRESS.md"] });
    rmSync(join(root, "PROGRESS.md"));
    symlinkSync("docs/log.md", join(root, "PROGRESS.md"));
    git(root, "commit", "--quiet", "--all", "--message", "Link");
    const run = await begin(root);
    await run.land(await run.change({}));
    assert.deepEqual([changedBy(root, "HEAD"), statusOf(root)], [["docs/log.md"], ""]);
    assert.ok(lstatSync(join(root, "PROGRESS.md")).isSymbolicLink());
  });
});
