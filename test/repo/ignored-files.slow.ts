import assert from "node:assert/strict";
import { existsSync, lutimesSync, readlinkSync, realpathSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { read, write } from "../support/folders.ts";
import { begin, changedBy, projectWith } from "./project.ts";

const gitignore = "node_modules\n.env*\ndist\ntarget\n*.local\n";

async function prepared() {
  const root = projectWith({
    ".gitignore": gitignore,
    ".worktreeinclude": ".env\nb.txt\n",
    "lib/index.js": "",
  });
  write(root, {
    "node_modules/m/index.js": "m",
    "lib/node_modules/n/index.js": "n",
    ".env": "A=1",
    ".env.prod": "",
  });
  const run = await begin(root);
  await run.workspace.ignored.provide([]);
  write(run.workspace.root, {
    "dist/built.js": "1",
    ".venv/.gitignore": "*",
    ".venv/lib/a.py": "",
    ".venv/bin/py": "",
  });
  await run.workspace.ignored.seal("one", "code");
  const has = (path: string) => existsSync(join(run.workspace.root, path));
  return { ...run, root, has };
}

describe("a workspace's ignored files", () => {
  it("are copies of node_modules and of what was named, renewed only when the checkout's change", async () => {
    const { root, workspace, has } = await prepared();
    assert.deepEqual(workspace.ignored.copied, [".env", "lib/node_modules", "node_modules"]);
    const changedAt = () => statSync(join(workspace.root, "node_modules/m/index.js")).ctimeMs;
    const before = changedAt();
    await workspace.ignored.provide([]);
    assert.deepEqual([workspace.ignored.stamp, has(".env.prod")], ["one", false]);

    write(root, { ".env": "A=22" });
    await workspace.ignored.provide([".env.prod", "../outside", "a.txt"]);
    assert.deepEqual([read(workspace.root, ".env"), has(".env.prod"), changedAt()], ["A=22", true, before]);
    assert.equal(workspace.ignored.copied.length, 4);
  });

  it("hold no link that leads back to the checkout", async () => {
    const root = projectWith({ ".gitignore": gitignore, "lib/index.js": "" });
    write(root, { "node_modules/m/index.js": "" });
    symlinkSync("../lib", join(root, "node_modules/relative"));
    symlinkSync(join(root, "lib"), join(root, "node_modules/absolute"));
    const { workspace } = await begin(root);
    await workspace.ignored.provide([]);
    assert.equal(readlinkSync(join(workspace.root, "node_modules/relative")), "../lib");
    assert.equal(realpathSync(join(workspace.root, "node_modules/absolute")), join(workspace.root, "lib"));
  });

  it("enter no commit when the model empties .gitignore", async () => {
    const { root, workspace, change } = await prepared();
    for (const path of ["dist", ".venv/.gitignore"]) rmSync(join(workspace.root, path), { recursive: true });
    assert.deepEqual(changedBy(root, (await change({ ".gitignore": "" })).commit), [".gitignore"]);
  });

  it("lose what a task left, but not caches or what Setup made, even after a restart", async () => {
    const { root, workspace, has } = await prepared();
    const strays = ["cheat.local", "new/cheat.local", "dist/extra.js", "lib/__pycache__/index.pyc"];
    const caches = ["target/debug/app", "node_modules/.cache/x", ".venv/lib/__pycache__/a.pyc"];
    write(workspace.root, Object.fromEntries([...strays, ...caches].map((path) => [path, ""])));
    const next = (await begin(root)).workspace;
    await next.ignored.sweep();
    assert.deepEqual([...strays, ...caches, "dist/built.js"].filter(has), [...caches, "dist/built.js"]);
    assert.equal(next.ignored.stamp, "one");
  });

  it("keep an installation whose links were made just before it was sealed", async () => {
    const { workspace, has } = await prepared();
    symlinkSync("py", join(workspace.root, ".venv/bin/py3"));
    const soon = new Date(Date.now() + 60_000);
    lutimesSync(join(workspace.root, ".venv/bin/py3"), soon, soon);
    await workspace.ignored.seal("two");
    await workspace.ignored.sweep();
    assert.deepEqual([workspace.ignored.stamp, has(".venv/bin/py3")], ["two", true]);
  });

  it("must be built again after a write to the build, but not installed again", async () => {
    const { workspace, has } = await prepared();
    assert.deepEqual([workspace.ignored.builtFrom, await workspace.ignored.built()], ["code", ["dist"]]);
    write(workspace.root, { "dist/built.js": "x" });
    await workspace.ignored.sweep();
    assert.deepEqual(
      [workspace.ignored.stamp, workspace.ignored.builtFrom, has("dist")],
      ["one", undefined, false],
    );
  });

  for (const [path, whole] of [
    ["node_modules/m/index.js", "node_modules"],
    ["node_modules/unsaved/index.js", "node_modules"],
    [".venv/lib/unsaved.py", ".venv/bin"],
    [".venv/unsaved.py", ".venv/bin"],
    [".env", ".env"],
  ]) {
    it(`must be set up again after a write to ${path}`, async () => {
      const { workspace, has } = await prepared();
      write(workspace.root, { [path]: "x" });
      await workspace.ignored.sweep();
      assert.deepEqual(
        [workspace.ignored.stamp, has(path), has(whole), has("lib/node_modules")],
        [undefined, false, false, true],
      );
      await workspace.ignored.provide([]);
      assert.deepEqual(
        [read(workspace.root, "node_modules/m/index.js"), read(workspace.root, ".env")],
        ["m", "A=1"],
      );
    });
  }
});
