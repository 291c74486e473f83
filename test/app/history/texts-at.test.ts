import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { textsAt } from "../../../src/app/history/texts-at.ts";
import { git, repoWith, write } from "../../support/folders.ts";

describe("files as a commit has them", () => {
  it("keeps the texts apart, whatever they hold and whatever has been written since", async () => {
    const files = {
      "empty.txt": "",
      "deep/中文 [1].txt": "多字節\n\n沒有換行",
      "like-a-header.txt": "0123 blob 4\nabc\n",
      "twin.txt": "0123 blob 4\nabc\n",
    };
    const cwd = repoWith({ ...files, "unasked.txt": "no\n" });
    write(cwd, { "twin.txt": "changed\n" });
    const texts = await textsAt(join(cwd, "deep"), "HEAD", [...Object.keys(files), "absent.txt"]);
    assert.deepEqual(Object.fromEntries(texts), files);
  });

  it("reads a submodule as the commit that it points to", async () => {
    const cwd = repoWith({ "a.txt": "a\n" });
    const pointer = git(cwd, "rev-parse", "HEAD");
    git(cwd, "update-index", "--add", "--cacheinfo", `160000,${pointer},library`);
    git(cwd, "commit", "--message", "Add a submodule");
    assert.deepEqual([...(await textsAt(cwd, "HEAD", ["library"]))], [["library", pointer]]);
  });

  it("names an object that the repository has lost", async () => {
    const cwd = repoWith({ "a.txt": "a\n" });
    const id = git(cwd, "rev-parse", "HEAD:a.txt");
    rmSync(join(cwd, ".git/objects", id.slice(0, 2), id.slice(2)), { force: true });
    await assert.rejects(textsAt(cwd, "HEAD", ["a.txt"]), new RegExp(`${id} is missing`));
  });
});
