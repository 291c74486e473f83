import assert from "node:assert/strict";
import { join } from "node:path";
import { ignoredPaths, uncommittedPaths } from "../../src/repo/loose-files.ts";
import * as repos from "../../src/repo/repo.ts";
import { findStateDir } from "../../src/repo/state-dir.ts";
import { folderWith, git, repoWith, write } from "../support/folders.ts";
import { commitFiles, repoOf } from "./project.ts";

async function withEnvironment(name: string, value: string, work: () => Promise<unknown>) {
  const before = process.env[name];
  process.env[name] = value;
  try {
    await work();
  } finally {
    if (before === undefined) delete process.env[name];
    else process.env[name] = before;
  }
}

describe("a repository", () => {
  it("is found from a subfolder or a linked worktree, with git and without", async () => {
    const root = repoWith({ "sub/a.txt": "a" });
    const linked = join(folderWith(), "linked");
    git(root, "worktree", "add", "--quiet", linked);
    for (const cwd of [join(root, "sub"), linked]) {
      assert.equal((await repoOf(cwd)).stateDir, join(root, ".git", "ralph"));
      assert.equal(await findStateDir(cwd), join(root, ".git", "ralph"));
    }
    assert.deepEqual(
      [await repos.findRepo(folderWith()), await findStateDir(folderWith())],
      [undefined, undefined],
    );
  });

  it("is not mistaken for the one that an inherited GIT_DIR names", async () => {
    const root = repoWith();
    await withEnvironment("GIT_DIR", join(repoWith(), ".git"), async () => {
      assert.equal((await repoOf(root)).gitDir, join(root, ".git"));
    });
  });

  it("needs git", async () => {
    await withEnvironment("PATH", folderWith(), () =>
      assert.rejects(repos.findRepo(folderWith()), { name: "UserError", message: /Install git/ }),
    );
  });

  it("says what to do about a merge under way, a detached HEAD or no identity", async () => {
    const root = repoWith();
    const repo = await repoOf(root);
    await repos.switchBranch(repo, "side");
    commitFiles(root, { "a.txt": "a" });
    await repos.switchBranch(repo, "main");
    git(root, "merge", "--no-ff", "--no-commit", "side");
    await assert.rejects(repos.requireReady(repo), /git merge --abort/);
    git(root, "merge", "--abort");
    git(root, "switch", "--quiet", "--detach");
    await assert.rejects(repos.requireReady(repo), /git switch -c/);
    git(root, "switch", "--quiet", "main");
    git(root, "config", "user.name", "");
    await assert.rejects(repos.requireReady(repo), /user\.name/);
    await assert.rejects(repos.switchBranch(repo, "--force"), /cannot name a branch/);
  });

  it("lists uncommitted paths, and ignored ones with folders collapsed", async () => {
    const root = repoWith({ ".gitignore": "node_modules\n.env\n", "a b.txt": "a" });
    write(root, {
      "a b.txt": "b",
      "新/x": "",
      "新/.env": "",
      "node_modules/m/i.js": "",
      ".venv/.gitignore": "*",
    });
    const repo = await repoOf(root);
    assert.deepEqual(await uncommittedPaths(repo), ["a b.txt", "新/"]);
    assert.deepEqual(await ignoredPaths(repo), [".venv/", "node_modules/", "新/.env"]);
  });

  it("finds landed commits by their trailer, and not by a mention of it", async () => {
    const root = repoWith();
    const commit = (message: string) => {
      git(root, "commit", "--quiet", "--allow-empty", "--message", message);
      return git(root, "rev-parse", "HEAD");
    };
    const first = commit("one\n\nRalph-Task: A\nRalph-Task: B");
    commit("two\n\nRalph-Task: X\n\nThat was prose.");
    const last = commit("three\n\nRalph-Task: C");
    assert.deepEqual(await repos.landedCommits(await repoOf(root), "main", "Ralph-Task"), [
      { commit: last, values: ["C"] },
      { commit: first, values: ["A", "B"] },
    ]);
  });
});
