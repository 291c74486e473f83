import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { acquireLock, lockHolder } from "../../src/repo/lock.ts";
import { folderWith, write } from "../support/folders.ts";

const holder = { face: "terminal", plan: "PRD.md", runId: "1" };

describe("the lock", () => {
  it("refuses a second run, naming the first, until that one releases it", async () => {
    const stateDir = join(folderWith(), "ralph");
    assert.equal(await lockHolder(stateDir), undefined);
    assert.equal(existsSync(stateDir), false);

    const first = await acquireLock(stateDir, holder);
    const message = new RegExp(`PRD.md .*terminal, process ${process.pid}`);
    await assert.rejects(acquireLock(stateDir, { ...holder, face: "editor" }), {
      name: "UserError",
      message,
    });
    await first.release();

    await acquireLock(stateDir, { ...holder, runId: "2" });
    await first.release();
    assert.deepEqual(await lockHolder(stateDir), { ...holder, runId: "2", pid: process.pid });
  });

  it("clears away the claim that a killed start was still writing", async () => {
    const stateDir = folderWith({ [`lock-${spawnSync("git", ["--version"]).pid}-name/name`]: "" });
    await acquireLock(stateDir, holder);
    assert.deepEqual(readdirSync(stateDir), ["lock"]);
  });

  it("goes to exactly one of many runs when its holder's pid belongs to another process by now", async () => {
    const stateDir = folderWith();
    write(stateDir, { "lock/old": JSON.stringify({ ...holder, pid: process.pid, started: "long ago" }) });
    const results = await Promise.allSettled(Array.from({ length: 20 }, () => acquireLock(stateDir, holder)));
    const outcomes = results.map((result): string =>
      result.status === "fulfilled" ? "won" : result.reason.name,
    );
    assert.deepEqual(outcomes.sort(), [...Array(19).fill("UserError"), "won"]);
  });
});
