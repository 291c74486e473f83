import assert from "node:assert/strict";
import { resolve } from "node:path";
import { isUnderGit, pathWithin } from "../../src/shell/paths.ts";

describe("a path", () => {
  it("lies in a folder by whole names, not by its first letters", () => {
    const inner = ["work", "work/a/b", "work/..a", "work2", "work/.."].map((path) =>
      pathWithin(resolve("work"), resolve(path)),
    );
    assert.deepEqual(inner, ["", "a/b", "..a", undefined, undefined]);
  });

  it("is git's own in every spelling of .git", () => {
    const gits = [
      ".git",
      "a/.GIT/config",
      String.raw`a\.git. \hooks`,
      "GIT~1/config",
      ".git::$INDEX_ALLOCATION/config",
    ];
    assert.deepEqual([...gits, ".gitignore", ".github/a", "a.git/b"].filter(isUnderGit), gits);
  });
});
