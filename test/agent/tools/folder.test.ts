import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { linkSync, readdirSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { folderWith, read } from "../../support/folders.ts";
import { workspaceWith } from "./use.ts";

const onPosix = process.platform === "win32" ? it.skip : it;

function everyUseOf(path: string): [string, unknown][] {
  return [
    ["read_file", { path }],
    ["write_file", { path, content: "changed" }],
    ["edit_file", { path, old_text: "private", new_text: "changed" }],
    ["delete_file", { path }],
    ["move_file", { from: path, to: "moved.txt" }],
    ["move_file", { from: "a.txt", to: path }],
    ["search", { pattern: "private", glob: path }],
  ];
}

describe("what the file tools can reach", () => {
  onPosix("refuses a path that leads outside, however it is spelled", async () => {
    const outside = folderWith({ "note.txt": "private" });
    const { root, call } = workspaceWith({ "a.txt": "a" });
    symlinkSync(outside, join(root, "link"));
    const spellings = [`../${basename(outside)}/note.txt`, join(outside, "note.txt"), "link/note.txt"];
    for (const [tool, args] of spellings.flatMap(everyUseOf))
      await assert.rejects(call(tool, args), /outside the workspace/);
    for (const glob of ["link/**", "../*/*.txt", `${outside}/*`])
      await assert.rejects(call("list_files", { glob }), /outside the workspace/);
    await assert.rejects(call("write_file", { path: "link/new/b.txt", content: "" }), /outside/);
    assert.equal(await call("search", { pattern: "private" }), "No line matches.");
    assert.equal(await call("list_files", { glob: "{..,link}/*" }), "No file matches.");
    assert.deepEqual([readdirSync(outside), read(outside, "note.txt")], [["note.txt"], "private"]);
  });

  onPosix("writes nothing through a broken link, and deletes a link but not its target", async () => {
    const outside = folderWith({ "note.txt": "private" });
    const { root, call } = workspaceWith({});
    symlinkSync(join(outside, "new.txt"), join(root, "broken"));
    symlinkSync(join(outside, "note.txt"), join(root, "link"));
    await assert.rejects(call("write_file", { path: "broken", content: "x" }), /broken link/);
    await call("delete_file", { path: "link" });
    assert.deepEqual([readdirSync(outside), readdirSync(root)], [["note.txt"], ["broken"]]);
  });

  onPosix("follows an absolute path or a link that stays inside", async () => {
    const { root, call } = workspaceWith({ "a.txt": "one", "..b.txt": "dots" });
    symlinkSync("a.txt", join(root, "link"));
    await call("write_file", { path: "link", content: "two" });
    assert.equal(await call("read_file", { path: join(root, "a.txt") }), "two");
    assert.equal(await call("read_file", { path: "..b.txt" }), "dots");
  });

  it("keeps out of .git, in any spelling, but not out of .github", async () => {
    const { call } = workspaceWith({ "a.txt": "a", ".git/config": "private", "sub/.git": "private" });
    for (const [tool, args] of [".git/config", "sub/.git"].flatMap(everyUseOf))
      await assert.rejects(call(tool, args), /git's own/);
    for (const path of [".GIT/hooks/pre-commit", ".git./config", "git~1/config"])
      await assert.rejects(call("write_file", { path, content: "" }), /git's own/);
    await call("write_file", { path: ".github/ci.yml", content: "" });
    assert.equal(await call("list_files"), ".github/ci.yml\na.txt");
  });

  it("closes only the copied files in a workspace", async () => {
    const { call } = workspaceWith(
      { "a.txt": "a", "keys/dev.pem": "private", ".env.test": "PORT=1" },
      (at) => ({
        hidden: () => [join(at, "keys")],
      }),
    );
    for (const [tool, args] of everyUseOf("keys/dev.pem"))
      await assert.rejects(call(tool, args), /may hold secrets/);
    assert.equal(await call("read_file", { path: ".env.test" }), "PORT=1");
  });

  onPosix("closes every .env file in the user's own folder, but not their templates", async () => {
    const files = { ".env": "private", "api/.env.local": "private" };
    const { root, call } = workspaceWith({ ...files, "a.txt": "a", ".env.example": "private=" });
    for (const [tool, args] of Object.keys(files).flatMap(everyUseOf))
      await assert.rejects(call(tool, args), /may hold secrets/);
    symlinkSync(".env", join(root, "alias"));
    symlinkSync("a.txt", join(root, ".env.production"));
    for (const path of ["alias", ".env.production"])
      await assert.rejects(call("read_file", { path }), /may hold secrets/);
    assert.equal(await call("search", { pattern: "private" }), ".env.example:1: private=");
  });

  it("leaves the other name of a hard link as it was", async () => {
    const store = folderWith({ "a.js": "shared", "b.js": "shared" });
    const { root, call } = workspaceWith({});
    for (const name of ["a.js", "b.js"]) linkSync(join(store, name), join(root, name));
    await call("write_file", { path: "a.js", content: "own" });
    await call("edit_file", { path: "b.js", old_text: "shared", new_text: "own" });
    assert.deepEqual([read(root, "a.js"), read(root, "b.js")], ["own", "own"]);
    assert.deepEqual([read(store, "a.js"), read(store, "b.js")], ["shared", "shared"]);
  });

  onPosix("never waits on a named pipe", async () => {
    const { root, call } = workspaceWith({});
    execFileSync("mkfifo", [join(root, "pipe")]);
    for (const [tool, args] of everyUseOf("pipe").slice(0, 3))
      await assert.rejects(call(tool, args), /not an ordinary file/);
    for (const glob of ["pipe", undefined])
      assert.equal(await call("search", { pattern: ".", glob }), "No line matches.");
  });

  it("reaches the whole repository from a package inside it", async () => {
    const files = { "apps/web/a.js": "web", "lib/b.js": "lib" };
    const { call } = workspaceWith(files, (root) => ({ cwd: join(root, "apps/web") }));
    assert.equal(await call("list_files"), "a.js");
    assert.equal(await call("search", { pattern: "lib", glob: "../../**/*.js" }), "../../lib/b.js:1: lib");
  });
});
