import assert from "node:assert/strict";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { diffOf } from "../../src/repo/change.ts";
import { codeId } from "../../src/repo/contents.ts";
import { generatedAmong } from "../../src/repo/generated.ts";
import { git, repoWith, write } from "../support/folders.ts";
import { commitFiles, repoOf } from "./project.ts";

describe("a change", () => {
  it("is described file by file, whatever the user's diff settings", async () => {
    const long = "one\ntwo\nthree\nfour\n";
    const root = repoWith({ edit: "a\n\nb\n", gone: "gone\n", link: "text\n", "old name": long });
    const base = git(root, "rev-parse", "HEAD");
    for (const path of ["gone", "link", "old name"]) rmSync(join(root, path));
    symlinkSync("edit", join(root, "link"));
    write(root, {
      edit: "a\n\nc\rdiff --git a/x b/x\n",
      "新 name": long,
      image: Uint8Array.of(0, 0, 1),
      empty: "",
    });
    git(root, "add", "--all");
    git(root, "commit", "--quiet", "--message", "Change");
    write(root, {
      ".git/config": "[diff]\nnoprefix\nsuppressBlankEmpty\nexternal = false\n[color]\nui = always\n",
    });

    const files = await diffOf(await repoOf(root), { base, commit: "HEAD" });

    assert.deepEqual(
      files.map((file) => [file.path, file.status, file.from, file.binary, file.added, file.removed]),
      [
        ["edit", "modified", undefined, false, 1, 1],
        ["empty", "added", undefined, false, 0, 0],
        ["gone", "deleted", undefined, false, 0, 1],
        ["image", "added", undefined, true, 0, 0],
        ["link", "modified", undefined, false, 1, 1],
        ["新 name", "renamed", "old name", false, 0, 0],
      ],
    );
    for (const { path, patch } of files) assert.ok(patch.split("\n")[0].endsWith(` b/${path}`), patch);
    assert.match(files[0].patch, /\n a\n \n-b\n\+c\r/);
  });

  it("cannot hide a file behind attributes of its own", async () => {
    const root = repoWith({ ".gitattributes": "api.js linguist-generated\n" });
    const base = git(root, "rev-parse", "HEAD");
    const commit = commitFiles(root, {
      ".gitattributes": "*.js -diff linguist-generated\n",
      "api.js": "1\n",
      "hidden.js": "steal()\n",
      "web/yarn.lock": "1\n",
    });
    const repo = await repoOf(root);
    const files = await diffOf(repo, { base, commit });
    assert.deepEqual(
      (await generatedAmong(repo, base, files)).map((file) => file.path),
      ["api.js", "web/yarn.lock"],
    );
    assert.match(files[2].patch, /\+steal\(\)/);
  });

  it("has a code id that only the plan files leave unchanged", async () => {
    const root = repoWith({ "a.txt": "a" });
    const repo = await repoOf(root);
    const id = () =>
      codeId(repo, git(root, "rev-parse", "HEAD"), ["specs/one/PRD.md", "specs/one/PROGRESS.md"]);
    const ids = [await id()];
    commitFiles(root, { "specs/one/PRD.md": "plan" });
    assert.equal(await id(), ids[0]);
    for (const path of ["specs/one/other.md", "specs/two/PRD.md", "PRD.md", "src/deep/a.txt"]) {
      commitFiles(root, { [path]: "x" });
      ids.push(await id());
    }
    assert.equal(new Set(ids).size, 5);
  });
});
