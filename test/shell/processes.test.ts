import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { platform, UNKNOWN_START } from "../../src/shell/platform.ts";
import { isAlive, thisProcess } from "../../src/shell/processes.ts";
import { until } from "../support/until.ts";

describe("a process id", () => {
  it("does not name another process that has the same pid", async () => {
    assert.equal(await isAlive(await thisProcess()), true);
    assert.equal(await isAlive({ pid: process.pid, started: "earlier" }), false);
    assert.equal(await isAlive({ pid: process.ppid, started: "earlier" }), false);
  });

  it("whose start could not be told is alive while its pid is", async () => {
    assert.equal(await isAlive({ pid: process.ppid, started: UNKNOWN_START }), true);
  });

  it("is dead once the process has ended, though its parent has not collected it", async function () {
    if (process.platform === "win32") this.skip();
    const parent = spawn("bash", ["--norc", "-c", "sleep 120 & echo $!; exec sleep 120"]);
    try {
      const pid = Number(String(await once(parent.stdout, "data")));
      const id = { pid, started: (await platform.startOf(pid)) ?? "" };
      assert.equal(await isAlive(id), true);
      process.kill(pid, "SIGKILL");
      await until("it counts as dead", async () => !(await isAlive(id)));
    } finally {
      parent.kill();
    }
  });
});
