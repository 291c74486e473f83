import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { recoverLanding } from "../../src/repo/landing.ts";
import { folderWith, git, read, repoWith, write } from "../support/folders.ts";
import {
  begin,
  changedBy,
  commitFiles,
  planFiles,
  projectWith,
  statesOf,
  statusOf,
  writeScript,
} from "./project.ts";

describe("landing", () => {
  it("makes one commit with the tick, and leaves the user's staged, unstaged and untracked work alone", async () => {
    const root = projectWith({ ".gitignore": ".env\n" });
    git(root, "config", "merge.autostash", "true");
    git(root, "config", "branch.main.mergeOptions", "--squash");
    write(root, { "b.txt": "staged\n" });
    git(root, "add", "b.txt");
    write(root, { "b.txt": "unstaged\n", "notes.txt": "mine\n", ".env": "KEY=1\n" });
    const run = await begin(root);

    const result = await run.land(await run.change({ "a.txt": "new\n" }));

    assert.deepEqual(result, { kind: "landed", commit: git(root, "rev-parse", "HEAD") });
    assert.equal(git(root, "rev-parse", "HEAD^"), run.base);
    assert.deepEqual(changedBy(root, "HEAD"), ["PROGRESS.md", "a.txt"]);
    assert.match(git(root, "show", "HEAD:PROGRESS.md"), /\[x\] T-1/);
    assert.equal(statusOf(root), "MM b.txt\n?? notes.txt");
    assert.deepEqual([git(root, "show", ":b.txt"), read(root, "b.txt")], ["staged", "unstaged\n"]);
  });

  it("waits for each kind of uncommitted work that it would overwrite, and lands once that is gone", async () => {
    const root = projectWith({ "c.txt": "c\n" });
    const run = await begin(root);
    const change = await run.change({
      "a.txt": "1",
      "c.txt": "1",
      "new.txt": "1",
      local: "1",
      "d/e.txt": "1",
    });
    write(root, {
      "a.txt": "mine",
      "new.txt": "mine",
      local: "mine",
      d: "mine",
      ".git/info/exclude": "local\n",
    });
    rmSync(join(root, "c.txt"));
    const before = statusOf(root);

    assert.deepEqual(await run.land(change), {
      kind: "in-the-way",
      paths: ["a.txt", "c.txt", "new.txt", "local"],
    });
    assert.equal(statusOf(root), before);

    git(root, "restore", "a.txt", "c.txt");
    for (const path of ["new.txt", "local"]) rmSync(join(root, path));
    assert.deepEqual(await run.land(change), { kind: "in-the-way", paths: ["d"] });
    assert.equal(statusOf(root), "?? d");

    rmSync(join(root, "d"));
    assert.equal((await run.land(change)).kind, "landed");
  });

  it("waits for an edit that git was told to overlook", async () => {
    const root = projectWith();
    git(root, "update-index", "--skip-worktree", "a.txt");
    write(root, { "a.txt": "my local settings\n" });
    const run = await begin(root);
    assert.deepEqual(await run.land(await run.change({ "a.txt": "new\n" })), {
      kind: "in-the-way",
      paths: ["a.txt"],
    });
    assert.deepEqual([read(root, "a.txt"), statusOf(root)], ["my local settings\n", ""]);
  });

  it("goes on top of a commit that changed only the plan, and not of one that changed code", async () => {
    const root = projectWith();
    const run = await begin(root);
    const change = await run.change({ "a.txt": "new\n" });
    const edit = commitFiles(root, { "PRD.md": `${planFiles["PRD.md"]}\nAnd more.\n` });
    assert.equal((await run.land(change)).kind, "landed");
    assert.equal(git(root, "rev-parse", "HEAD^"), edit);
    assert.deepEqual(changedBy(root, "HEAD"), ["PROGRESS.md", "a.txt"]);
    assert.deepEqual(await run.land(change, "T-2"), { kind: "moved" });
  });

  it("commits an edit to the plan as it is on disk, with the mode that the branch has for it", async () => {
    const root = projectWith();
    const run = await begin(root);
    const change = await run.change({ "a.txt": "new\n" });
    git(root, "update-index", "--chmod=+x", "PRD.md");
    git(root, "commit", "--quiet", "--message", "Change its mode");
    const edited = planFiles["PRD.md"].replace("Add two.", "Add 二.");
    write(root, { "PRD.md": edited });
    assert.equal((await run.land(change)).kind, "landed");
    assert.equal(git(root, "show", "HEAD:PRD.md"), edited.trimEnd());
    assert.match(git(root, "ls-tree", "HEAD", "PRD.md"), /^100755/);
  });

  it("commits plan files that were untracked, with a task that needed no change", async () => {
    const root = repoWith({ "a.txt": "a\n" });
    write(root, { "docs/PRD.md": planFiles["PRD.md"] });
    const run = await begin(root, { plan: "docs/PRD.md" });
    await run.land(await run.change({}));
    assert.deepEqual(changedBy(root, "HEAD"), ["docs/PRD.md", "docs/PROGRESS.md"]);
    assert.equal(statusOf(root), "");
  });

  it("ticks ignored plan files on disk only", async () => {
    const root = repoWith({ ".gitignore": "plans/\n" });
    write(root, { "plans/PRD.md": planFiles["PRD.md"] });
    const run = await begin(root, { plan: "plans/PRD.md" });
    await run.workspace.ignored.sweep();
    assert.equal(read(run.workspace.root, "plans/PRD.md"), planFiles["PRD.md"]);
    await run.land(await run.change({ "a.txt": "a\n" }));
    assert.deepEqual(changedBy(root, "HEAD"), ["a.txt"]);
    assert.match(read(root, "plans/PROGRESS.md"), /\[x\] T-1/);
  });

  it("keeps an edit to PROGRESS.md that is saved while the files are being written", async () => {
    const root = projectWith({ ".gitattributes": "late.txt filter=edit\n" });
    const run = await begin(root);
    const change = await run.change({ "late.txt": "1\n" });
    git(root, "config", "filter.edit.smudge", "echo 'My own line.' >> PROGRESS.md; cat");
    await run.land(change);
    assert.match(read(root, "PROGRESS.md"), /\[x\] T-1[^]*My own line/);
  });

  it("lands on the run's branch after the user has switched away, writing nothing to disk", async () => {
    const root = projectWith();
    const run = await begin(root);
    git(root, "switch", "--quiet", "--create", "other");
    await run.land(await run.change({ "a.txt": "new\n" }));
    assert.deepEqual(changedBy(root, "main"), ["PROGRESS.md", "a.txt"]);
    assert.deepEqual([git(root, "rev-parse", "HEAD"), statusOf(root)], [run.base, ""]);
    assert.deepEqual(await statesOf(run.source), ["done", "pending"]);
  });

  it("brings along another worktree that has the branch checked out", async () => {
    const root = projectWith();
    const run = await begin(root);
    const other = join(folderWith(), "other");
    git(root, "switch", "--quiet", "--detach");
    git(root, "worktree", "add", "--quiet", other, "main");
    await run.land(await run.change({ "a.txt": "new\n" }));
    assert.deepEqual([read(other, "a.txt"), statusOf(other), statusOf(root)], ["new\n", "", ""]);
    assert.match(read(other, "PROGRESS.md"), /\[x\] T-1/);
  });

  it("waits while the user is rebasing the branch", async () => {
    const root = projectWith();
    commitFiles(root, { "b.txt": "2\n" });
    const run = await begin(root);
    assert.throws(() => git(root, "rebase", "--exec", "false", "HEAD^"));
    const result = await run.land(await run.change({ "a.txt": "new\n" }));
    assert.deepEqual(result, { kind: "in-the-way", paths: [".git/rebase-merge"] });
  });

  it("waits while another git holds the index, and leaves that lock alone", async () => {
    const root = projectWith();
    const run = await begin(root);
    write(root, { ".git/index.lock": "theirs" });
    const result = await run.land(await run.change({ "a.txt": "new\n" }));
    assert.deepEqual(result, { kind: "in-the-way", paths: [".git/index.lock"] });
    await recoverLanding(run.repo);
    assert.deepEqual([read(root, ".git/index.lock"), statusOf(root)], ["theirs", ""]);
  });

  it("runs no hook in the checkout, where nothing is confined", async () => {
    const root = projectWith();
    for (const hook of ["post-merge", "post-checkout", "reference-transaction", "post-index-change"]) {
      writeScript(root, `.git/hooks/${hook}`, `touch '${root}/ran'`);
    }
    const run = await begin(root);
    assert.equal((await run.land(await run.change({ "a.txt": "new\n" }))).kind, "landed");
    assert.equal(existsSync(join(root, "ran")), false);
  });

  it("leaves nothing behind when git fails halfway through the files", async () => {
    const root = projectWith({ ".gitattributes": "z.txt filter=broken\n" });
    const run = await begin(root);
    const change = await run.change({ "a.txt": "new\n", "new/one.txt": "1\n", "z.txt": "z\n" });
    git(root, "config", "filter.broken.smudge", "echo 'No space left on device' >&2; false");
    git(root, "config", "filter.broken.required", "true");
    await assert.rejects(run.land(change), { name: "UserError", message: /disk is full/ });
    assert.deepEqual([git(root, "rev-parse", "HEAD"), statusOf(root)], [run.base, ""]);
  });
});
