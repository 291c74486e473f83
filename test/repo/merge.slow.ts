import assert from "node:assert/strict";
import { mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { git, write } from "../support/folders.ts";
import { begin, projectWith, statusOf } from "./project.ts";

const LONG = "1\n2\n3\n4\n5\n6\n7\n8\n";
const PATHS = ["a.txt", "b.txt", "long", "moved", "new", "new/inner", "folder/file", "folder", ".gitignore"];
const TEXTS = ["one\n", "two\n", LONG, `0\n${LONG}`, `${LONG}9\n`, undefined];
const edits = fc.array(fc.tuple(fc.constantFrom(...PATHS), fc.constantFrom(...TEXTS)), {
  minLength: 1,
  maxLength: 3,
});

/** With no text, a path is removed. A file gives way to a folder, and the reverse. */
function apply(root: string, list: [string, string | undefined][]) {
  for (const [path, text] of list) {
    const folder = join(root, dirname(path));
    try {
      mkdirSync(folder, { recursive: true });
    } catch {
      rmSync(folder);
    }
    rmSync(join(root, path), { recursive: true, force: true });
    if (text !== undefined) write(root, { [path]: text });
  }
}

describe("a rebase", () => {
  it("gives the same code and conflicts whether or not the workspace still holds the change", async () => {
    const property = fc.asyncProperty(edits, edits, async (ours, theirs) => {
      const root = projectWith({ long: LONG, "folder/file": "file\n" });
      const { workspace, workspaces, base, change } = await begin(root);
      apply(workspace.root, ours);
      const work = await change({});
      apply(root, [...theirs, ["PROGRESS.md", "Ticked\n"]]);
      git(root, "add", "--all");
      git(root, "commit", "--quiet", "--message", "Landed");
      const onto = git(root, "rev-parse", "HEAD");
      const other = await workspaces.acquire();
      await other.checkout(base);

      const results = [];
      for (const each of [workspace, other]) {
        const { change: rebased, conflicts } = await each.rebase(work, onto);
        await each.checkout(rebased.commit);
        const tree = git(root, "rev-parse", `${rebased.commit}^{tree}`);
        results.push({ tree, conflicts, status: statusOf(each.root) });
      }
      assert.deepEqual(results[0], results[1]);
    });
    await fc.assert(property, { seed: 6, numRuns: 20 });
  });
});
