import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { pathsAt } from "../../src/repo/contents.ts";
import { initRepo, landedCommits, tipOf } from "../../src/repo/repo.ts";
import { folderWith, git, read, repoWith, write } from "../support/folders.ts";
import { begin, changedBy, commitFiles, isInstalled, planFiles, projectWith, statusOf } from "./project.ts";

function cloned(...flags: string[]) {
  const origin = projectWith({ "far/away.txt": "old\n" });
  commitFiles(origin, { "far/away.txt": "far\n" });
  git(origin, "config", "uploadpack.allowFilter", "true");
  const root = folderWith();
  git(root, "clone", "--quiet", ...flags, pathToFileURL(origin).href, ".");
  return root;
}

function configured(settings: Record<string, string>, root = projectWith()) {
  for (const [key, value] of Object.entries(settings)) git(root, "config", key, value);
  return root;
}

/** Takes one task from checkout to landing, and holds what every kind of checkout must give. */
async function landsIn(root: string, files: Record<string, string> = {}) {
  const run = await begin(root);
  assert.equal(statusOf(run.workspace.root), "");
  assert.match(git(run.workspace.root, "log", "--oneline"), /\w/);
  const result = await run.land(await run.change({ "a.txt": "new\n", ...files }));
  assert.deepEqual(result, { kind: "landed", commit: git(root, "rev-parse", "HEAD") });
  assert.match(read(root, "a.txt") + read(root, "PROGRESS.md"), /^new[^]*\[x\] T-1/);
  assert.equal(statusOf(root), "");
  return run;
}

describe("a task lands as the user would have committed it", () => {
  it("in a shallow clone", () => landsIn(cloned("--depth=1")));

  it("in a partial, sparse clone, whose workspace has every file", async () => {
    const root = cloned("--filter=blob:none", "--sparse");
    git(root, "sparse-checkout", "init", "--cone", "--sparse-index");
    const { workspace } = await landsIn(root, { "far/new.txt": "new\n" });
    assert.deepEqual([read(workspace.root, "far/away.txt"), existsSync(join(root, "far"))], ["far\n", false]);
    assert.deepEqual(changedBy(root, "HEAD"), ["PROGRESS.md", "a.txt", "far/new.txt"]);
  });

  it("in a linked worktree", async () => {
    const root = join(folderWith(), "linked");
    git(projectWith(), "worktree", "add", "--quiet", root);
    await landsIn(root);
  });

  it("with SHA-256", async () => {
    const root = folderWith();
    git(root, "init", "--quiet", "--object-format=sha256");
    commitFiles(root, planFiles);
    await landsIn(root);
  });

  it("with spaces, Chinese and glob characters in paths", async () => {
    const root = projectWith({}, "我的 [project] ");
    await landsIn(root, { "文档/[id] *.md": "x", "-n": "x", ":(top)x": "x" });
    assert.equal(changedBy(root, "HEAD").length, 5);
  });

  it("with info/exclude, a split index and an includeIf identity", async () => {
    const root = projectWith();
    write(root, { ".git/info/exclude": "scratch\n", ".git/work": "[user]\nemail = ada@work.example\n" });
    configured({ [`includeIf.gitdir:${root}/.path`]: "work", "core.splitIndex": "true" }, root);
    const { workspace } = await landsIn(root, { scratch: "x" });
    assert.deepEqual(changedBy(root, "HEAD"), ["PROGRESS.md", "a.txt"]);
    assert.equal(git(root, "log", "-1", "--format=%ae %ce"), "ada@work.example ada@work.example");
    assert.equal(git(workspace.root, "config", "user.email"), "ada@work.example");
  });

  it("with autocrlf", async () => {
    const root = cloned("--config=core.autocrlf=true");
    const run = await begin(root);
    await run.land(await run.change({ "a.txt": "new\r\n" }));
    assert.doesNotMatch(git(root, "ls-files", "--eol"), /i\/(crlf|mixed)|w\/(lf|mixed)/);
    assert.deepEqual([changedBy(root, "HEAD"), statusOf(root)], [["PROGRESS.md", "a.txt"], ""]);
  });

  it("with LFS", async function () {
    if (!isInstalled("git-lfs")) this.skip();
    const root = projectWith({ ".gitattributes": "*.bin filter=lfs -text\n" });
    git(root, "lfs", "install", "--local");
    commitFiles(root, { "old.bin": "old data" });
    const { workspace } = await landsIn(root, { "new.bin": "new data" });
    assert.deepEqual([read(workspace.root, "old.bin"), read(root, "new.bin")], ["old data", "new data"]);
    assert.match(git(root, "cat-file", "blob", "HEAD:new.bin"), /^version https:\/\/git-lfs/);
  });

  it("with ssh signing", async function () {
    if (!isInstalled("ssh-keygen")) this.skip();
    const key = join(folderWith(), "key");
    execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
    const root = configured({ "commit.gpgSign": "true", "gpg.format": "ssh", "user.signingKey": key });
    await landsIn(root);
    assert.match(git(root, "cat-file", "commit", "HEAD"), /BEGIN SSH SIGNATURE/);
  });

  it("with no commit yet, as the branch's root commit", async () => {
    const root = folderWith({ ...planFiles, "staged.txt": "mine" });
    const repo = await initRepo(root);
    git(root, "add", "staged.txt");
    const run = await begin(root);
    assert.equal(await tipOf(repo, "main"), run.base);
    assert.deepEqual(
      [await pathsAt(repo, run.base), await landedCommits(repo, "main", "Ralph-Task")],
      [[], []],
    );
    const [first, second] = [await run.change({ "a.txt": "a\n" }), await run.change({ "b.txt": "b\n" })];

    await run.land(first);
    const { change } = await run.workspace.rebase(second, await tipOf(repo, "main"));
    await run.land(change, "T-2");

    assert.equal(git(root, "log", "--format=%s"), "feat: T-2\nfeat: T-1");
    assert.deepEqual([changedBy(root, "HEAD"), statusOf(root)], [["PROGRESS.md", "b.txt"], "A  staged.txt"]);
  });

  it("with nested submodules, which are filled without a network and cannot be edited", async () => {
    const addTo = (parent: string, child: string, path: string) => {
      git(parent, "-c", "protocol.file.allow=always", "submodule", "--quiet", "add", child, path);
      git(
        parent,
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "--quiet",
        "update",
        "--init",
        "--recursive",
      );
      git(parent, "commit", "--quiet", "--message", "Add a submodule");
    };
    const [root, lib] = [projectWith(), repoWith({ "lib.c": "lib\n", ".gitignore": "*.o\n" })];
    addTo(lib, repoWith({ "deep.c": "deep\n" }), "deep");
    addTo(root, lib, "vendor/lib");
    rmSync(lib, { recursive: true });

    const { workspace, base } = await landsIn(root, { "vendor/lib/lib.o": "", "vendor/lib/lib.c": "lib\n" });
    await workspace.ignored.sweep();
    assert.equal(existsSync(join(workspace.root, "vendor/lib/lib.o")), false);

    write(workspace.root, { "vendor/lib/deep/deep.c": "edit\n" });
    assert.match((await workspace.commit(base, "fix: deep")).rejection ?? "", /vendor\/lib\/deep\/deep\.c/);
    assert.equal(git(root, "diff", "--name-only", base, (await workspace.snapshot(base)).commit), "a.txt");
    await workspace.checkout(base);
    assert.equal(read(workspace.root, "vendor/lib/deep/deep.c"), "deep\n");
  });
});
