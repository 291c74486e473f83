import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { diffOf } from "../../src/repo/change.ts";
import { folderWith, git, read, write } from "../support/folders.ts";
import { begin, commitFiles, projectWith } from "./project.ts";

/** A project whose `driver.sh` git is told to run, and a model's edit of that script, which leaves a trace. */
function projectWithDriver(attribute: string, script: string, settings: Record<string, string>) {
  const root = projectWith({ ".gitattributes": `*.dat ${attribute}\n`, "driver.sh": script }, "100%f sure ");
  for (const [key, command] of Object.entries(settings)) git(root, "config", key, command);
  const trace = join(folderWith(), "trace");
  return { root, trace, edit: { "driver.sh": `touch '${trace}'\n${script}` } };
}

describe("the user's git drivers", () => {
  for (const command of ["sh driver.sh %f", 'sh "$(git rev-parse --show-toplevel)/driver.sh"']) {
    it(`filter a workspace's files with the checkout's script: ${command}`, async () => {
      const settings = { "filter.swap.clean": command, "filter.swap.smudge": command };
      const { root, trace, edit } = projectWithDriver("filter=swap", "tr ab ba\n", settings);
      const { workspace, base, change } = await begin(root);
      const { commit } = await change({ ...edit, "z.dat": "aab" });
      await workspace.checkout(base);
      await workspace.checkout(base, commit);
      write(workspace.root, { "node_modules/z.dat": "a" });
      await workspace.ignored.seal("stamp");
      assert.deepEqual([git(root, "show", `${commit}:z.dat`), read(workspace.root, "z.dat")], ["bba", "aab"]);
      assert.equal(existsSync(trace), false);
    });
  }

  it("merge with the checkout's script", async () => {
    const settings = { "merge.both.driver": "sh driver.sh %A %B" };
    const { root, trace, edit } = projectWithDriver("merge=both", 'cat "$2" >> "$1"\n', settings);
    const { workspace, change } = await begin(root);
    const [onto, work] = [await change({ ...edit, "z.dat": "one\n" }), await change({ "z.dat": "two\n" })];
    assert.deepEqual((await workspace.rebase(work, onto.commit)).conflicts, []);
    assert.deepEqual([read(workspace.root, "z.dat"), existsSync(trace)], ["one\ntwo\n", false]);
  });

  it("never convert the text of a change", async () => {
    const { root, trace, edit } = projectWithDriver("diff=hide", "", {
      "diff.hide.textconv": "sh driver.sh",
    });
    commitFiles(root, edit);
    const { repo, change } = await begin(root);
    const [file] = await diffOf(repo, await change({ "z.dat": "shown\n" }));
    assert.deepEqual([file.patch.includes("+shown"), existsSync(trace)], [true, false]);
  });
});
