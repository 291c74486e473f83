import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { filesIn } from "../../../src/agent/tools/walk.ts";
import { folderWith, git, write } from "../../support/folders.ts";

const FOLDERS = ["", "src/", "src/gen/", "src/[id]/", "src/[id]/gen/", "gen/", "my app/", "my app/src/"];
const NAMES = ["a.ts", "b.log", "#c", "!d", "..."];
const PATTERNS = [
  [
    "*.log",
    "!*.log",
    "b.log ",
    "/a.ts",
    "!a.ts",
    "*",
    "!*/",
    "?.ts",
    "[ab].*",
    "\\#c",
    "#c",
    "\\!d",
    "",
    "/",
    "!",
  ],
  [
    "gen",
    "gen/",
    "!gen/",
    "/gen",
    "gen/*",
    "gen/**",
    "**/gen/a.ts",
    "src/gen/",
    "src/**/b.log",
    "*/a.ts",
    "/*",
    "!/src",
  ],
].flat();

describe("the walk of a folder", () => {
  it("gives the files that git does, from any folder and whatever the .gitignore files say", async () => {
    const root = folderWith(
      Object.fromEntries(FOLDERS.flatMap((folder) => NAMES.map((name) => [folder + name, ""]))),
    );
    git(root, "init", "--quiet");
    const text = fc
      .tuple(
        fc.constantFrom("", "\uFEFF"),
        fc.array(fc.constantFrom(...PATTERNS), { maxLength: 3 }),
        fc.constantFrom("\n", "\r\n"),
      )
      .map(([mark, lines, end]) => mark + lines.join(end) + end);
    const texts = fc.tuple(...FOLDERS.map(() => text));
    const property = fc.asyncProperty(texts, fc.constantFrom(...FOLDERS), async (all, start) => {
      write(root, Object.fromEntries(FOLDERS.map((folder, at) => [`${folder}.gitignore`, all[at]])));
      const listed = git(join(root, start), "ls-files", "--others", "--exclude-standard");
      assert.deepEqual(await filesIn(join(root, start)), listed.split("\n").filter(Boolean).toSorted());
    });
    await fc.assert(property, { seed: 6, numRuns: 100 });
  });

  it("follows no link", async () => {
    const root = folderWith({ "a.ts": "" });
    symlinkSync(folderWith({ secret: "" }), join(root, "outside"), "junction");
    assert.deepEqual(await filesIn(root), ["a.ts"]);
  });
});
