import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { git } from "../support/folders.ts";
import { begin, projectWith, statusOf } from "./project.ts";

const latin1 = (root: string, name: string) =>
  Buffer.concat([Buffer.from(`${root}/`), Buffer.from(name, "latin1")]);

describe("files whose names are not UTF-8", () => {
  before(function () {
    // Other systems have no such names.
    if (process.platform !== "linux") this.skip();
  });

  async function editedProject() {
    const root = projectWith();
    for (const name of ["édité", "ôté"]) writeFileSync(latin1(root, name), name);
    git(root, "add", "--all");
    git(root, "commit", "--quiet", "--message", "Old names");
    const { workspace, change, land } = await begin(root);
    for (const name of ["édité", "ajouté"]) writeFileSync(latin1(workspace.root, name), "new");
    rmSync(latin1(workspace.root, "ôté"));
    const work = await change({ "文档💀.md": "new" });
    return { root, land: () => land(work) };
  }

  it("land when they are added, changed or removed", async () => {
    const { root, land } = await editedProject();
    assert.equal((await land()).kind, "landed");
    const files = [latin1(root, "édité"), latin1(root, "ajouté"), `${root}/文档💀.md`];
    for (const file of files) assert.equal(readFileSync(file, "utf8"), "new");
    assert.deepEqual([existsSync(latin1(root, "ôté")), statusOf(root)], [false, ""]);
  });

  it("do not land on the user's edit", async () => {
    const { root, land } = await editedProject();
    writeFileSync(latin1(root, "édité"), "mine");
    assert.equal((await land()).kind, "in-the-way");
    assert.equal(readFileSync(latin1(root, "édité"), "utf8"), "mine");
  });
});
