import assert from "node:assert/strict";
import { chmodSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { guardGitCredentials } from "../../src/repo/credentials.ts";
import { mask } from "../../src/shell/secrets.ts";
import { folderWith, git, read, write } from "../support/folders.ts";
import { begin, changedBy, commitFiles, planFiles, projectWith, statusOf } from "./project.ts";

describe("a workspace", () => {
  it("shows earlier work as uncommitted changes, with the plan as it was last read", async () => {
    const root = projectWith();
    const { source, workspace, base, change } = await begin(root);
    const work = await change({ "a.txt": "new\n", "c.txt": "c\n" });
    write(root, { "PRD.md": "# Reworded\n", "b.txt": "uncommitted\n" });
    await source.read();
    await workspace.checkout(base, work.commit);
    assert.equal(git(workspace.root, "rev-parse", "HEAD"), base);
    assert.equal(statusOf(workspace.root), " M PRD.md\n M a.txt\n?? c.txt");
    assert.equal(read(workspace.root, "PRD.md"), "# Reworded\n");
  });

  it("folds the model's own commits into one, without its edits to the plan or any node_modules", async () => {
    const root = projectWith();
    const { workspace, base, change } = await begin(root);
    write(workspace.root, { "a.txt": "new\n", "PROGRESS.md": "- [x] all", "node_modules/m/index.js": "" });
    rmSync(join(workspace.root, "PRD.md"));
    git(workspace.root, "add", "--all", "--force");
    git(workspace.root, "commit", "--quiet", "--message", "Mine");
    git(workspace.root, "switch", "--quiet", "--create", "elsewhere");
    const { commit } = await change({ "c.txt": "c\n" });
    assert.deepEqual(changedBy(root, commit), ["a.txt", "c.txt"]);
    assert.equal(git(root, "rev-parse", `${commit}^`), base);
    assert.equal(git(root, "branch", "--format=%(refname:short) %(objectname)"), `main ${base}`);
  });

  it("leaves out of a killed run's work the file that a tool was still writing", async () => {
    const root = projectWith();
    const { workspaces, workspace, base } = await begin(root);
    write(workspace.root, { "a.txt": "new\n", "src/b.txt.tmp-8888010487ecd197": "ha" });
    const salvaged = await workspaces.salvage(workspace.root, base);
    assert.deepEqual(changedBy(root, salvaged?.commit ?? base), ["a.txt"]);
  });

  it("keeps new files in a node_modules that is part of the project", async () => {
    const root = projectWith({ "test/node_modules/old/index.js": "" });
    const { change } = await begin(root);
    const { commit } = await change({ "test/node_modules/new/index.js": "", "node_modules/m/index.js": "" });
    assert.deepEqual(changedBy(root, commit), ["test/node_modules/new/index.js"]);
  });

  it("drops a file of an earlier attempt once the model ignores it", async () => {
    const root = projectWith();
    const { workspace, base, change } = await begin(root);
    await workspace.checkout(base, (await change({ "dist/out.js": "1" })).commit);
    assert.deepEqual(changedBy(root, (await change({ ".gitignore": "dist\n" })).commit), [".gitignore"]);
  });

  it("records run bits, links, and files that became folders", async () => {
    const root = projectWith({ "was/folder": "", "moved/file": "", run: "" });
    const { workspace, change } = await begin(root);
    const at = (path: string) => join(workspace.root, path);
    for (const path of ["a.txt", "was"]) rmSync(at(path), { recursive: true });
    renameSync(at("moved"), at("target"));
    symlinkSync("target", at("moved"));
    chmodSync(at("run"), 0o755);
    const { commit } = await change({ "a.txt/inner": "", was: "" });
    const entries = git(root, "ls-tree", "-r", commit)
      .replace(/ blob \w+\t/g, " ")
      .split("\n")
      .slice(2);
    assert.deepEqual(entries, [
      "100644 a.txt/inner",
      "100644 b.txt",
      "120000 moved",
      "100755 run",
      "100644 target/file",
      "100644 was",
    ]);
  });

  it("takes the files of a nested repository as ordinary work, and refuses a new submodule", async () => {
    const root = projectWith();
    const { workspace, base, change } = await begin(root);
    git(workspace.root, "init", "--quiet", "crate");
    assert.deepEqual(changedBy(root, (await change({ "crate/main.rs": "" })).commit), ["crate/main.rs"]);

    git(workspace.root, "clone", "--quiet", projectWith(), "lib");
    write(workspace.root, { ".gitmodules": '[submodule "lib"]\n\tpath = lib\n\turl = ../lib\n' });
    const { rejection, change: kept } = await workspace.commit(base, "feat: lib");
    assert.match(rejection ?? "", /submodule lib/);
    assert.ok(changedBy(root, kept.commit).includes("crate/main.rs"));
  });

  it("is made whole again whatever was done to it, writing through no link", async () => {
    const root = projectWith({ "docs/PRD.md": planFiles["PRD.md"], "src/.keep": "" });
    const outside = folderWith();
    const { workspace, base } = await begin(root, { plan: "docs/PRD.md" });
    for (const path of [".git", "docs", "a.txt"]) rmSync(join(workspace.root, path), { recursive: true });
    for (const path of [".git", "docs"]) symlinkSync(outside, join(workspace.root, path));
    write(workspace.root, { "src/.gitignore": "hidden\n", "src/hidden": "", "locked/file": "" });
    await workspace.checkout(base);
    assert.deepEqual([statusOf(workspace.root), readdirSync(outside)], ["", []]);

    write(workspace.root, { "locked/file": "" });
    chmodSync(join(workspace.root, "locked"), 0o500);
    await workspace.checkout(base);
    assert.equal(statusOf(workspace.root), "");
  });

  it("loses an empty folder at the next checkout, since no commit would hold it", async () => {
    const { workspace, base, change } = await begin(projectWith());
    mkdirSync(join(workspace.root, "logs"));
    await workspace.checkout(base, (await change({ "a.txt": "new\n" })).commit);
    assert.equal(existsSync(join(workspace.root, "logs")), false);
  });

  it("rebases a change, leaving both sides in a conflicted file", async () => {
    const root = projectWith({ "b.txt": "1\n2\n3\n4\n5\n", "gone.txt": "old\n" });
    const { workspace, change } = await begin(root);
    const work = await change({
      "a.txt": "task\n",
      "b.txt": "one\n2\n3\n4\n5\n",
      "gone.txt": "edit\n",
      d: "file\n",
    });
    git(root, "rm", "--quiet", "gone.txt");
    git(root, "commit", "--quiet", "--message", "Remove");
    const theirs = { "a.txt": "user\n", "b.txt": "1\n2\n3\n4\nfive\n", "PROGRESS.md": "new\n", "d/file": "" };
    const onto = commitFiles(root, theirs);

    const { change: rebased, conflicts } = await workspace.rebase(work, onto);
    await workspace.checkout(onto, rebased.commit);

    assert.deepEqual(
      conflicts.map((path) => path.replace(/~.*/, "")),
      ["a.txt", "d", "gone.txt"],
    );
    assert.deepEqual(changedBy(root, rebased.commit), ["a.txt", "b.txt", "d~this-task", "gone.txt"]);
    assert.match(read(workspace.root, "a.txt"), /^<{7} landed\nuser\n={7}\ntask\n>{7} this-task\n$/);
    assert.equal(read(workspace.root, "b.txt"), "one\n2\n3\n4\nfive\n");
    assert.deepEqual([git(workspace.root, "rev-parse", "HEAD"), statusOf(root)], [onto, ""]);
  });

  for (const [how, theirs] of Object.entries({
    "other files": {},
    "the same file": { "b.txt": "0\n1\n2\n3\n" },
  })) {
    it(`holds only the commit after a rebase onto one that changes ${how} and ignores less`, async () => {
      const root = projectWith({ ".gitignore": "stray\n", "b.txt": "1\n2\n3\n" });
      const { workspace, base } = await begin(root);
      write(workspace.root, { "b.txt": "1\n2\n3\n4\n", stray: "" });
      const { change } = await workspace.commit(base, "feat: four");
      const onto = commitFiles(root, { ".gitignore": "", "new.txt": "new\n", ...theirs });

      await workspace.checkout((await workspace.rebase(change, onto)).change.commit);

      assert.equal(statusOf(workspace.root), "");
      assert.equal(read(workspace.root, "new.txt"), "new\n");
    });
  }

  it("keeps the commit that it holds through the user's `git gc --prune=now`", async () => {
    const root = projectWith();
    const { workspace, change } = await begin(root);
    await workspace.checkout((await change({ "a.txt": "new\n" })).commit);
    git(root, "gc", "--quiet", "--prune=now");
    assert.equal(git(workspace.root, "show", "HEAD:a.txt"), "new");
  });

  it("restores files to their old form until the next checkout", async () => {
    const { workspace, base, change } = await begin(projectWith());
    const work = await change({ "a.txt": "new\n", "c.txt": "c\n" });
    await workspace.restore(["a.txt", "c.txt"], base);
    assert.deepEqual(
      [read(workspace.root, "a.txt"), existsSync(join(workspace.root, "c.txt"))],
      ["a\n", false],
    );
    await workspace.checkout(base, work.commit);
    assert.equal(read(workspace.root, "a.txt"), "new\n");
  });

  it("holds none of the checkout's credentials, and cannot push", async () => {
    const [root, remote] = [projectWith(), folderWith()];
    git(remote, "init", "--quiet", "--bare");
    git(root, "remote", "add", "local", remote);
    const settings = {
      "remote.origin.url": "https://ada:hunter2-aaaa@example.invalid/a.git",
      "http.https://example.invalid/.extraheader": "AUTHORIZATION: basic hunter2-bbbb",
      "credential.helper": "!echo password=hunter2-cccc",
      "url.https://hunter2-dddd-0123456789@example.invalid/.insteadOf": "gh:",
      "github.token": "hunter2-eeee",
      "hooks.note": 'a "quoted"\\\nvalue',
    };
    for (const [key, value] of Object.entries(settings)) git(root, "config", key, value);
    const { workspace, repo } = await begin(root);
    assert.doesNotMatch(git(workspace.root, "config", "--list"), /hunter2/);
    await guardGitCredentials(root, repo);
    assert.doesNotMatch(mask(git(root, "config", "--list")), /hunter2/);
    assert.equal(git(workspace.root, "config", "hooks.note"), settings["hooks.note"]);
    assert.throws(() => git(workspace.root, "push", "local", "HEAD"), /pushing-is-turned-off/);
  });
});
