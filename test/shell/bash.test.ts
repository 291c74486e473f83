import assert from "node:assert/strict";
import { existsSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { plainShell } from "../../src/shell/bash.ts";
import { quote } from "../../src/shell/quote.ts";
import { keepSecret } from "../../src/shell/secrets.ts";
import { UserError } from "../../src/user-error.ts";
import { folderWith, read } from "../support/folders.ts";
import { until } from "../support/until.ts";
import { command, family, inOwnProcess, withVariables } from "./commands.ts";

describe("a command in plain bash", () => {
  it("gives its exit code, and both streams in order as plain text", async () => {
    const run = command(
      String.raw`printf '\e[31m一\e[0m\r\n'; echo two >&2; [[ -n $BASH ]] && printf three; exit 3`,
    );
    const result = await plainShell.run(run);
    assert.deepEqual(
      { ...result, durationMs: 0 },
      { ok: false, ending: "exited", exitCode: 3, output: "一\ntwo\nthree", cut: false, durationMs: 0 },
    );
    assert.equal(readFileSync(run.logFile, "utf8"), result.output);
  });

  it("can write to its streams by name, and loses nothing that it wrote last", async () => {
    const result = await plainShell.run(command("echo a > /dev/stderr; seq 30000 > /dev/stdout"));
    assert.match(result.output, /^a\n1\n[^]*\n30000$/);
  });

  it("gets end of input, and waits only for its own children", async () => {
    const result = await plainShell.run(command("cat; read -r || echo ended; true & wait"));
    assert.deepEqual([result.ok, result.output], [true, "ended\n"]);
  });

  it("receives a quoted word as exactly that text", async () => {
    const words = ["", "it's", "$(exit 1) `x` $HOME", "a\nb", "*", "~", "-n", "{a,b}", "\\", "中 文", "A=b"];
    const result = await plainShell.run(command(`printf '<%s>' ${words.map(quote).join(" ")}`));
    assert.equal(result.output, words.map((word) => `<${word}>`).join(""));
  });

  it("is refused with a NUL in it, or without its folder", async () => {
    await assert.rejects(plainShell.run(command("echo a\0b")), UserError);
    await assert.rejects(
      plainShell.run(command("true", { cwd: join(folderWith(), "gone") })),
      /folder is gone/,
    );
  });

  it("is not started once the run has been stopped", async () => {
    const run = command(": > ran", { signal: AbortSignal.abort() });
    assert.equal((await plainShell.run(run)).ending, "aborted");
    assert.equal(existsSync(join(run.cwd, "ran")), false);
  });

  it("is no success when it exits 0 on being timed out", async () => {
    const result = await plainShell.run(command("trap 'exit 0' TERM; sleep 120 & wait", { timeoutMs: 100 }));
    assert.deepEqual([result.ok, result.ending], [false, "timed-out"]);
  });

  it("sees no key, and nothing that points at the project that started us", async () => {
    keepSecret("key-from-an-option");
    const hidden = {
      COPILOT_PROVIDER_API_KEY: "provider-key-value",
      GH_TOKEN: "short",
      COPIED: "Bearer provider-key-value",
      MY_SETTING: "key-from-an-option",
      ELECTRON_RUN_AS_NODE: "1",
      GIT_DIR: "/elsewhere",
      SSH_ASKPASS: "/askpass",
      npm_config_local_prefix: "/elsewhere",
      npm_package_name: "other",
      NODE_TEST_CONTEXT: "child",
    };
    const run = command("compgen -e", { env: { ADDED: "1" } });
    await withVariables({ ...hidden, npm_config_fund: "false" }, () => plainShell.run(run));
    const names = readFileSync(run.logFile, "utf8").split("\n");
    const seen = [...Object.keys(hidden), "npm_config_fund", "ADDED"].filter((name) => names.includes(name));
    assert.deepEqual(seen, ["npm_config_fund", "ADDED"]);
  });

  it("keeps its PATH when a placeholder key is part of it", async () => {
    const variables = { OPENAI_API_KEY: "lm-studio", PATH: `${process.env.PATH}${delimiter}/lm-studio/bin` };
    const result = await withVariables(variables, () =>
      plainShell.run(command("[[ $PATH == *studio/bin* ]]")),
    );
    assert.equal(result.ok, true);
  });

  it("keeps the start and the end of endless output", async () => {
    const run = command(
      "echo first; yes 0123456789012345678901234567890123456789012345678 | head -c 14000000; echo last",
    );
    const result = await plainShell.run(run);
    assert.ok(statSync(run.logFile).size < 10_200_000);
    assert.match(result.output, /^first\n[^]*left out[^]*\nlast$/);
    assert.ok(result.cut && result.output.length <= 6000);
  });

  describe("on a system with process groups", () => {
    before(function () {
      if (process.platform === "win32") this.skip();
    });

    it("leaves no child behind when it exits", async () => {
      const children = family();
      assert.equal((await plainShell.run(command(children.start))).ok, true);
      assert.deepEqual(children.living(), []);
    });

    it("leaves no child behind when it is stopped, though it ignores the request", async () => {
      const children = family();
      const stop = new AbortController();
      const run = command(`trap '' TERM; ${children.start}; wait`, { signal: stop.signal });
      const result = plainShell.run(run);
      await children.isUp(run.cwd);
      assert.ok(children.living().length >= 3);
      stop.abort();
      assert.equal((await result).ending, "aborted");
      assert.deepEqual(children.living(), []);
    });

    it("leaves no child behind when we are killed", async () => {
      const children = family();
      const run = command(`${children.start}; wait`);
      const us = inOwnProcess(`await (await import("./src/shell/bash.ts")).plainShell.run(input)`, run);
      await children.isUp(run.cwd);
      us.kill("SIGKILL");
      await until("the children are gone", () => children.living().length === 0);
    });

    it("gives the code of the signal that killed it", async () => {
      assert.equal((await plainShell.run(command("kill -KILL 0"))).exitCode, 137);
    });

    it("does not write its log through a link", async () => {
      const folder = folderWith({ precious: "mine" });
      symlinkSync(join(folder, "precious"), join(folder, "log"));
      await plainShell.run(command("echo output", { logFile: join(folder, "log") }));
      assert.deepEqual([read(folder, "precious"), read(folder, "log")], ["mine", "output\n"]);
    });
  });
});
