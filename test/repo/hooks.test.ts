import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { openSandbox } from "../../src/shell/sandbox.ts";
import { folderWith, git, write } from "../support/folders.ts";
import { begin, changedBy, projectWith, writeScript } from "./project.ts";

describe("commit hooks", () => {
  it("cost no command when there are none", async () => {
    const { workspace, base } = await begin(projectWith());
    assert.equal((await workspace.commit(base, "-feat: $(it)")).message, "-feat: $(it)");
    assert.deepEqual(readdirSync(workspace.logDir), []);
  });

  it("see the staged work, and may reformat it and add to the message", async () => {
    const root = projectWith();
    writeScript(
      root,
      ".git/hooks/pre-commit",
      'for f in $(git diff --cached --name-only); do echo tidy >"$f"; done',
    );
    writeScript(
      root,
      ".git/hooks/prepare-commit-msg",
      'echo "\nFrom: $2 on $(git branch --show-current)" >>"$1"',
    );
    writeScript(root, ".git/hooks/commit-msg", 'echo "Change-Id: 1" >>"$1"');
    const { workspace, base } = await begin(root);
    write(workspace.root, { "c.txt": "messy" });
    const { change, ...outcome } = await workspace.commit(base, "feat: c");
    assert.deepEqual(outcome, { message: "feat: c\n\nFrom: message on main\nChange-Id: 1" });
    assert.deepEqual(
      [changedBy(root, change.commit), git(root, "show", `${change.commit}:c.txt`)],
      [["c.txt"], "tidy"],
    );
  });

  it("add a file to the commit only by staging it", async () => {
    const root = projectWith();
    writeScript(root, ".git/hooks/pre-commit", "touch litter index.md && git add index.md");
    const { workspace, base } = await begin(root);
    assert.deepEqual(changedBy(root, (await workspace.commit(base, "docs: index")).change.commit), [
      "index.md",
    ]);
  });

  it("reject with their output, even from husky's ignored folder and after the model has replaced them", async () => {
    const root = projectWith({ ".husky/pre-commit": "echo 'Lint failed' >&2; exit 1\n" });
    write(root, { ".husky/_/.gitignore": "*" });
    writeScript(root, ".husky/_/pre-commit", 'sh "$(dirname "$0")/../pre-commit"');
    git(root, "config", "core.hooksPath", ".husky/_");
    const { workspace, base } = await begin(root);
    write(workspace.root, { "c.txt": "c" });
    writeScript(workspace.root, ".husky/_/pre-commit", "exit 0");
    const { change, rejection } = await workspace.commit(base, "feat: c");
    assert.deepEqual([rejection, changedBy(root, change.commit)], ["Lint failed", ["c.txt"]]);
  });

  it("get a second run when they failed by mending a file", async () => {
    const [root, hooks] = [projectWith(), folderWith()];
    writeScript(hooks, "pre-commit", "grep -q tidy a.txt || { echo tidy >a.txt; exit 1; }");
    git(root, "config", "core.hooksPath", hooks);
    const { workspace, base } = await begin(root);
    const { change, rejection } = await workspace.commit(base, "feat: a");
    assert.deepEqual([rejection, changedBy(root, change.commit)], [undefined, ["a.txt"]]);
  });

  it("can stash and stage inside the sandbox, but not write outside it", async function () {
    const root = projectWith();
    const sandbox = await openSandbox({ allowedHosts: [], cwd: root });
    if ("unavailable" in sandbox) return this.skip();
    try {
      const steps = ["git stash -q", "git stash pop -q --index", "echo tidy >c.txt", "git add c.txt"];
      writeScript(root, ".git/hooks/pre-commit", `touch '${root}/escaped'; ${steps.join(" && ")}`);
      const { workspace, base } = await begin(root, { shell: sandbox });
      write(workspace.root, { "c.txt": "messy" });
      const { change, rejection } = await workspace.commit(base, "feat: c");
      assert.deepEqual([rejection, changedBy(root, change.commit)], [undefined, ["c.txt"]]);
      assert.deepEqual(
        [git(root, "show", `${change.commit}:c.txt`), existsSync(join(root, "escaped"))],
        ["tidy", false],
      );
    } finally {
      await sandbox.close();
    }
  });
});
