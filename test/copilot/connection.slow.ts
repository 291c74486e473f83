import assert from "node:assert/strict";
import { execFile, spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { glob } from "tinyglobby";
import which from "which";
import { withProvider, withRuntime } from "../../src/copilot/client.ts";
import { findRuntime } from "../../src/copilot/runtime.ts";
import { folderWith } from "../support/folders.ts";
import { call } from "../support/script.ts";
import { until } from "../support/until.ts";
import { failureIn, fixtures, setupWith, talk, tool } from "./talk.ts";

const outputOf = (command: string, ...args: string[]) =>
  spawnSync(command, args, { encoding: "utf8" }).stdout.trim();
const runtimeOf = (parent = process.pid) => outputOf("pgrep", "-P", String(parent), "copilot-runtime");
const hasEnded = (pid: string) => /^(Z|$)/.test(outputOf("ps", "-o", "stat=", "-p", pid));

/** A library user's program, which never closes anything. */
const program = `
  import { newCopilotClient, withProvider, withRuntime } from "./src/copilot/client.ts";
  import { findRuntime } from "./src/copilot/runtime.ts";
  findRuntime().then(async (runtime) => {
    const backend = newCopilotClient(withProvider({ baseUrl: process.argv[2] }), withRuntime(runtime));
    const { signal } = new AbortController();
    const setup = { model: "m", instructions: "", tools: [], stallMs: 50000, signal, onEvent() {} };
    console.log((await (await backend.open(setup)).send("Go.")).text);
  });`;

describe("the runtime's process", () => {
  const { client, scripted, setEnv } = fixtures();
  before(function () {
    if (!["pgrep", "ps"].every((command) => which.sync(command, { nothrow: true }))) this.skip();
  });

  function killRuntime() {
    const pid = runtimeOf();
    assert.match(pid, /^\d+$/);
    process.kill(Number(pid), "SIGKILL");
    return until("the runtime has ended", () => hasEnded(pid));
  }

  it("ends on close, and starts again when it was closed or killed", async () => {
    const { backend } = await scripted(() => call("done"));
    await talk(backend);
    await killRuntime();
    assert.deepEqual(await talk(backend), { kind: "finished" });
    const pid = runtimeOf();
    await backend.close();
    assert.ok(pid && hasEnded(pid));
    assert.deepEqual(await talk(backend), { kind: "finished" });
  });

  it("is replaced when it hangs on opening a conversation", async function () {
    this.timeout(120_000);
    const [real] = await glob("node_modules/@github/copilot-sdk-*/prebuilds/*/copilot-runtime", {
      absolute: true,
    });
    // The first one is never told of a conversation.
    const wrapper = `#!${process.execPath}
      const fs = require("node:fs");
      const isFirst = !fs.existsSync(__filename + ".ran");
      fs.writeFileSync(__filename + ".ran", "");
      const { stdin } = require("node:child_process").spawn(${JSON.stringify(real)}, process.argv.slice(2), { stdio: ["pipe", 1, 2] });
      let isDeaf = false;
      process.stdin.on("data", (data) => (isDeaf ||= isFirst && data.includes("session.create")) || stdin.write(data));
      process.stdin.on("end", () => stdin.end());`;
    const path = join(folderWith({ runtime: wrapper }), "runtime");
    chmodSync(path, 0o755);
    const { url } = await scripted(() => call("done"));
    const backend = client(withProvider({ baseUrl: url }), withRuntime(path));
    assert.deepEqual(await Promise.all([talk(backend), talk(backend)]), [
      { kind: "finished" },
      { kind: "finished" },
    ]);
  });

  it("is started by a warm-up, and then serves the first conversation", async () => {
    const { backend } = await scripted(() => call("done"));
    backend.warmUp();
    const pid = await until("it runs", () => runtimeOf());
    assert.deepEqual(await talk(backend), { kind: "finished" });
    assert.equal(runtimeOf(), pid);
  });

  it("is gone after a close that comes straight after a warm-up", async () => {
    const path = join(folderWith({ runtime: "#!/bin/sh\nexec sleep 600\n" }), "runtime");
    chmodSync(path, 0o755);
    for (const backend of [client(withRuntime(path)), (await scripted(() => "")).backend]) {
      backend.warmUp();
      await backend.close();
      assert.equal(outputOf("pgrep", "-P", String(process.pid), "sleep|copilot-runtime"), "");
    }
  }).timeout(20_000);

  it("reports a failed warm-up only when a conversation is opened", async () => {
    const { url } = await scripted(() => "");
    const backend = client(withProvider({ baseUrl: url }), withRuntime(join(folderWith(), "missing")));
    backend.warmUp();
    await assert.rejects(talk(backend), { name: "UserError", message: /runtime did not start/ });
  });

  it("carries a conversation that was opened before it was replaced, with no outage", async () => {
    const { backend } = await scripted(() => call("done"));
    const waiting = await backend.open(setupWith());
    await killRuntime();
    await talk(backend);
    assert.deepEqual(await waiting.send("Go."), { kind: "finished" });
    await waiting.close();
  });

  it("keeps the brief when it is killed during the first request", async () => {
    const { backend, requests } = await scripted(async () => {
      if (requests.length === 1) await killRuntime();
      return call("done");
    });
    const conversation = await backend.open(setupWith());
    assert.equal(failureIn(await conversation.send("Go.")).kind, "outage");
    assert.deepEqual(await conversation.retry(), { kind: "finished" });
    assert.equal(requests[1].brief, "Go.");
    await conversation.close();
  });

  it("keeps earlier steps when it is killed during a tool", async () => {
    const steps = ["note", "note", "note", "note", "crash"];
    const { backend, requests } = await scripted(() => call(steps.shift() ?? "done"));
    const tools = [tool("note"), tool("crash", killRuntime), tool("done")];
    const conversation = await backend.open(setupWith({ tools }));
    assert.equal(failureIn(await conversation.send("Go.")).kind, "outage");
    assert.deepEqual(await conversation.retry(), { kind: "finished" });
    assert.deepEqual([requests[5].brief, requests[5].results[0]], ["Go.", "Ran note."]);
    await conversation.close();
  });

  // Without the stop, each of these would wait for 30 s.
  describe("when it is frozen", function () {
    this.timeout(20_000);
    const freeze = (stop: AbortController) => {
      const pid = runtimeOf();
      assert.match(pid, /^\d+$/);
      process.kill(Number(pid), "SIGSTOP");
      stop.abort();
      return pid;
    };

    it("does not hold up a stop during a request, and ends on close", async () => {
      const { backend, requests } = await scripted(() => ({ trouble: "silent" }));
      const stop = new AbortController();
      const ending = talk(backend, "Go.", { signal: stop.signal });
      await until("the request arrives", () => requests.length);
      const pid = freeze(stop);
      assert.deepEqual(await ending, { kind: "aborted" });
      await backend.close();
      assert.ok(hasEnded(pid));
    });

    it("does not hold up a stop while conversations close and open", async () => {
      const { backend } = await scripted(() => call("done"));
      const stop = new AbortController();
      const idle = await backend.open(setupWith({ signal: stop.signal }));
      freeze(stop);
      const [ending] = await Promise.all([talk(backend, "Go.", { signal: stop.signal }), idle.close()]);
      assert.deepEqual(ending, { kind: "aborted" });
    });

    it("does not hold up a stop while it starts", async () => {
      const path = join(folderWith({ runtime: "#!/bin/sh\nexec sleep 600\n" }), "runtime");
      chmodSync(path, 0o755);
      const backend = client(withProvider({ baseUrl: (await scripted(() => "")).url }), withRuntime(path));
      const stop = new AbortController();
      const ending = talk(backend, "Go.", { signal: stop.signal });
      const pid = await until("it runs", () => outputOf("pgrep", "-P", String(process.pid), "sleep"));
      stop.abort();
      assert.deepEqual(await ending, { kind: "aborted" });
      await backend.close();
      assert.ok(hasEnded(pid));
    });
  });

  describe("from a bundle with no node_modules, as in the extension", () => {
    const bundle = join(folderWith(), "bundle.cjs");
    const prefix = folderWith({ "lib/node_modules/copilot-ralph/dist/node/cli.js": "" });
    const installed = join(prefix, "lib/node_modules/copilot-ralph");
    const bin = join(prefix, "bin");
    const run = (url: string, TMPDIR = folderWith()) =>
      promisify(execFile)(process.execPath, [bundle, url], {
        env: { ...process.env, PATH: bin, TMPDIR },
      });

    before(async () => {
      await build({
        stdin: { contents: program, resolveDir: process.cwd() },
        outfile: bundle,
        bundle: true,
        platform: "node",
        mainFields: ["module", "main"],
        external: ["koffi"],
        logLevel: "error",
      });
      mkdirSync(bin);
      chmodSync(join(installed, "dist/node/cli.js"), 0o755);
      symlinkSync(resolve("node_modules"), join(installed, "node_modules"));
      symlinkSync(join(installed, "dist/node/cli.js"), join(bin, "copilot-ralph"));
    });

    it("is found beside our CLI, and lets a program that never closes it exit", async () => {
      let pid = "";
      const { url } = await scripted(() => {
        pid = runtimeOf(running.child.pid);
        return "Hello.";
      });
      const running = run(url);
      assert.deepEqual({ ...(await running) }, { stdout: "Hello.\n", stderr: "" });
      await until("the runtime has ended", () => pid && hasEnded(pid));
    });

    it("ends when our process is killed, and the next one clears away its conversations", async () => {
      const { url, requests, backend } = await scripted(() => ({ trouble: "silent" }));
      const temp = folderWith();
      const running = run(url, temp);
      const conversations = () => readdirSync(temp).filter((name) => name.startsWith("ralph-"));
      setEnv({ TMPDIR: temp });
      await until("the request arrives", () => requests.length);
      const pid = runtimeOf(running.child.pid);
      await backend.close();
      assert.equal(conversations().length, 1, "A live process keeps its folder.");
      running.child.kill("SIGKILL");
      await assert.rejects(running, { signal: "SIGKILL" });
      await until("the runtime has ended", () => pid && hasEnded(pid));
      await backend.close();
      assert.deepEqual(conversations(), []);
    });

    it("is a Copilot CLI on PATH for choice, and never Copilot Chat's stand-in", async () => {
      const [chat, cli] = ["github.copilot-chat", "cli"].map((name) => {
        const folder = folderWith({ copilot: "" }, name);
        chmodSync(join(folder, "copilot"), 0o755);
        return folder;
      });
      setEnv({ PATH: chat });
      assert.equal(await findRuntime(), undefined);
      setEnv({ PATH: [chat, bin, cli].join(":") });
      assert.equal(await findRuntime(), join(cli, "copilot"));
    });
  });
});
