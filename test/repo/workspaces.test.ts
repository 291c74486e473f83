import assert from "node:assert/strict";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { keepBlockedWork } from "../../src/repo/kept-work.ts";
import { removeWorkspaces, Workspaces } from "../../src/repo/workspaces.ts";
import { plainShell } from "../../src/shell/bash.ts";
import { git, read, write } from "../support/folders.ts";
import { begin, changedBy, projectWith } from "./project.ts";

describe("the pool of workspaces", () => {
  it("hands out a workspace once, and again with its logs emptied after release", async () => {
    const { workspaces, workspace } = await begin(projectWith());
    assert.notEqual((await workspaces.acquire()).root, workspace.root);
    write(workspace.logDir, { "check.log": "" });
    workspaces.release(workspace);
    assert.equal(await workspaces.acquire(), workspace);
    assert.deepEqual(readdirSync(workspace.logDir), []);
  });

  it("salvages what a killed run left, despite a broken index", async () => {
    const root = projectWith();
    const { source, workspace, base } = await begin(root);
    const next = await Workspaces.open(source, plainShell);
    assert.equal(await next.salvage(workspace.root, base), undefined);

    write(workspace.root, { "half.txt": "done", "../../index.lock": "", "../../index": "broken" });
    const change = await next.salvage(workspace.root, base);
    assert.deepEqual(change && changedBy(root, change.commit), ["half.txt"]);
    assert.equal(await next.salvage(root, base), undefined);
  });

  it("is cleaned of workspaces and pins, and of nothing else", async () => {
    const root = projectWith();
    const [{ repo, workspace, change }, neighbour] = [await begin(root), await begin(projectWith())];
    await keepBlockedWork(repo, "T-1", await change({ "a.txt": "1" }));
    await removeWorkspaces(repo);
    assert.equal(
      git(root, "for-each-ref", "--format=%(refname)"),
      "refs/heads/main\nrefs/heads/ralph/blocked/T-1",
    );
    assert.deepEqual([existsSync(workspace.root), existsSync(neighbour.workspace.root)], [false, true]);
  });

  it("drops pools whose checkout is gone or that lay unused for 30 days", async () => {
    const [gone, idle] = [await begin(projectWith()), await begin(projectWith())];
    rmSync(gone.repo.root, { recursive: true });
    const pool = resolve(idle.workspace.logDir, "../..");
    const usedAt = Date.now() - 31 * 24 * 3_600_000;
    write(pool, { "pool.json": JSON.stringify({ ...JSON.parse(read(pool, "pool.json")), usedAt }) });
    await begin(projectWith());
    assert.deepEqual([existsSync(gone.workspace.root), existsSync(join(pool, "1"))], [false, false]);
  });
});
