import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import {
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  symlinkSync,
} from "node:fs";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import which from "which";
import { plainShell } from "../../src/shell/bash.ts";
import { registryHosts } from "../../src/shell/hosts.ts";
import { quote } from "../../src/shell/quote.ts";
import { openSandbox, type Sandbox } from "../../src/shell/sandbox.ts";
import { folderWith, git, read, repoWith, write } from "../support/folders.ts";
import { until } from "../support/until.ts";
import { command, family, inOwnProcess, processesNaming, withVariables } from "./commands.ts";

describe("a sandbox that cannot be had", () => {
  it("names the cause and the remedy", async function () {
    if (process.platform !== "linux") this.skip();
    const open = (PATH: string) =>
      withVariables({ PATH }, () => openSandbox({ allowedHosts: [], cwd: folderWith() }));
    assert.match(JSON.stringify(await open(folderWith())), /bwrap is not installed.*apt install/);

    const programs = folderWith({ bwrap: "#!/bin/sh\necho 'no namespaces' >&2; exit 1", socat: "" });
    execFileSync("chmod", ["+x", "bwrap", "socat"], { cwd: programs });
    assert.match(JSON.stringify(await open(`${programs}:${process.env.PATH}`)), /no namespaces.*AppArmor/);
  });
});

describe("a socket of the machine that vanishes while a sandbox starts", () => {
  it("does not fail the command, which runs once", async function () {
    const real = which.sync("bwrap", { nothrow: true });
    if (!real) this.skip();
    const checkout = folderWith();
    const socket = join(checkout, "socket");
    const programs = folderWith({ bwrap: `#!/bin/sh\nrm -f ${quote(socket)}\nexec ${quote(real)} "$@"` });
    execFileSync("chmod", ["+x", "bwrap"], { cwd: programs });
    const sandbox = await withVariables({ PATH: `${programs}:${process.env.PATH}` }, () =>
      openSandbox({ allowedHosts: [], cwd: checkout }),
    );
    if ("unavailable" in sandbox) this.skip();
    const server = createServer().listen(socket);
    await once(server, "listening");
    const cwd = folderWith();
    const { output } = await sandbox.run(command("echo ran >> log; cat log", { cwd })).finally(() => {
      server.close();
      return sandbox.close();
    });
    assert.equal(output, "ran\n");
  });
});

describe("a command in the sandbox", () => {
  const home = folderWith({
    ".ssh/id": "private-key",
    ".netrc": "private-login",
    "elsewhere/hosts.yml": "private-token",
    ".cache/copilot-ralph/other/a": "",
  });
  const checkout = folderWith({ ".env": "private-setting", ".env.example": "template\n" });
  const variables = {
    HOME: home,
    GH_CONFIG_DIR: join(home, "elsewhere"),
    npm_config_userconfig: join(home, ".npmrc"),
    npm_config_cache: join(home, ".npm"),
  };
  const servers: Server[] = [];
  let sandbox: Sandbox;
  let registry: string;

  const run: Sandbox["run"] = (command) => withVariables(variables, () => sandbox.run(command));

  async function serve(listener: RequestListener) {
    const server = createServer(listener).listen(0, "127.0.0.1");
    servers.push(server);
    await once(server, "listening");
    return `127.0.0.1:${(server.address() as AddressInfo).port}`;
  }

  function servePrivateRegistry() {
    const source = folderWith({ "package/package.json": '{"name":"tiny","version":"1.0.0"}' });
    const tarball = execFileSync("tar", ["cz", "package"], { cwd: source });
    return serve(({ url, headers }, response) => {
      if (headers.authorization !== "Bearer private-registry-token")
        return void response.writeHead(401).end();
      const version = { name: "tiny", version: "1.0.0", dist: { tarball: `http://${registry}/tiny.tgz` } };
      response.end(
        url === "/tiny.tgz" ? tarball : JSON.stringify({ name: "tiny", versions: { "1.0.0": version } }),
      );
    });
  }

  before(async function () {
    if (process.platform === "win32") this.skip();
    registry = await servePrivateRegistry();
    write(checkout, { ".npmrc": `registry=http://${registry}/` });
    write(home, {
      ".npmrc": `//${registry}/:_authToken=private-registry-token\n//registry.npmjs.org/:_authToken=publishing-token\n`,
    });
    const allowedHosts = (await registryHosts(checkout)).filter((host) => host === registry);
    const opened = await withVariables(variables, () => openSandbox({ allowedHosts, cwd: checkout }));
    if ("unavailable" in opened) {
      // Only the system may be the reason: a fault of ours must not pass for a skipped test.
      assert.match(opened.unavailable, /is not installed|does not start \((bwrap|sandbox-exec): /);
      return this.skip();
    }
    sandbox = opened;
  });

  after(async () => {
    await sandbox?.close();
    for (const server of servers) server.close().closeAllConnections();
  });

  it("writes to its workspace, its temporary folder and package caches, and nowhere else", async () => {
    const cwd = folderWith({ "locked/a": "" }, "项目 [1] it's ");
    const allowed = ["file", "$TMPDIR/file", "~/.npm/_cacache/file"];
    const refused = [
      "locked/a",
      "missing",
      "../file",
      "~/.bashrc",
      "~/.cache/copilot-ralph/other/a",
      `${checkout}/a`,
    ];
    const attempt = command(
      [...allowed, ...refused].map((path) => `{ : > ${path}; } 2>&- && echo '${path}'`).join("\n"),
      { cwd },
    );
    attempt.reach.readOnly = [join(cwd, "locked"), join(cwd, "missing")];
    assert.deepEqual((await run(attempt)).output.trim().split("\n"), allowed);
  });

  it("reads no credentials, and sees only the npm token that an install needs, masked", async () => {
    const { output } = await run(
      command(
        `cat ~/.ssh/id ~/.netrc ~/elsewhere/* ${checkout}/.env* ~/.npmrc 2>&-; echo $RALPH_NPM_TOKEN_0`,
      ),
    );
    assert.equal(output, `template\n//${registry}/:_authToken=\${RALPH_NPM_TOKEN_0}\n***\n`);
  });

  it("has a /tmp of its own, which lasts as long as its temporary folder", async function () {
    if (process.platform !== "linux") this.skip();
    const [ours, theirs] = [`/tmp/ralph-${randomUUID()}`, mkdtempSync("/tmp/ralph-")];
    const first = command(`echo kept > ${ours} && mkdir ${theirs}`);
    const { ok, output } = await run(first).finally(() => rmdirSync(theirs));
    assert.ok(ok, output);
    assert.equal((await run({ ...first, command: `cat ${ours}` })).output, "kept\n");
    assert.deepEqual([existsSync(ours), (await run(command(`cat ${ours}`))).ok], [false, false]);
  });

  it("installs from the private registry that the project names", async () => {
    const cwd = folderWith({ "package.json": "{}", ".npmrc": read(checkout, ".npmrc") });
    const result = await run(command(`npm install tiny --no-audit --registry http://${registry}/`, { cwd }));
    assert.ok(result.ok, result.output);
    assert.match(read(cwd, "node_modules/tiny/package.json"), /tiny/);
  });

  it("reaches its own servers, on loopback and on a socket, but no socket of the machine", async () => {
    const cwd = folderWith({
      "test.cjs": `const net = require("net"), { once } = require("events");
        const reaches = (...to) => once(net.connect(...to), "connect").then(() => true, () => false);
        const own = process.env.TMPDIR + "/own";
        net.createServer().listen(own);
        const server = net.createServer().listen(0, "127.0.0.1", async () => {
          const sockets = [own, ...process.argv.slice(2)].map((path) => reaches(path));
          console.log(String(await Promise.all([reaches(server.address().port, "127.0.0.1"), ...sockets])));
          process.exit();
        });`,
    });
    const moved = join(folderWith(), "renamed");
    const outside = [join(home, "a socket"), join(cwd, "socket"), `/tmp/ralph-${randomUUID()}`];
    for (const path of [...outside, `${moved}.new`]) {
      const server = createServer().listen(path);
      servers.push(server);
      await once(server, "listening");
    }
    renameSync(`${moved}.new`, moved);
    const attempt = command(`node test.cjs ${[...outside, moved].map(quote).join(" ")}`, { cwd });
    assert.equal(
      (await plainShell.run({ ...attempt, env: { TMPDIR: folderWith() } })).output,
      "true,true,true,true,true,true\n",
    );
    assert.equal((await run(attempt)).output, "true,true,false,false,false,false\n");
  });

  it("reaches a host only once it is allowed, and only in this sandbox", async () => {
    const host = await serve((_, response) => response.end());
    const ask = command(
      `exec 3<>/dev/tcp/127.0.0.1/\${HTTP_PROXY##*:}; printf 'CONNECT ${host} HTTP/1.1\\r\\nHost: ${host}\\r\\n\\r\\n' >&3; head -n 1 <&3`,
    );
    const other = (await openSandbox({ allowedHosts: [host], cwd: checkout })) as Sandbox;
    assert.match((await run(ask)).output, /403/);
    assert.deepEqual([sandbox.refusedHosts(), other.refusedHosts()], [[host], []]);
    await other.close();

    sandbox.allowHost(host);
    assert.match((await run(ask)).output, /200/);
    assert.deepEqual(sandbox.refusedHosts(), []);
  });

  it("reaches each of several allowed services, however many connections it makes", async () => {
    const hosts = await Promise.all(["a", "b"].map((name) => serve((_, response) => response.end(name))));
    const cwd = folderWith({
      "test.mjs": `let answers = "";
        for (let n = 0; n < 100; n++)
          for (const host of process.argv.slice(2))
            answers += await (await fetch("http://" + host, { headers: { connection: "close" } })).text();
        console.log(answers);`,
    });
    const other = (await openSandbox({ allowedHosts: hosts, cwd: checkout })) as Sandbox;
    const { output } = await other.run(
      command(`node test.mjs ${hosts.join(" ")}`, { cwd, timeoutMs: 30_000 }),
    );
    await other.close();
    assert.equal(output, `${"ab".repeat(100)}\n`);
  });

  it("commits with a hook that it cannot change", async () => {
    const cwd = repoWith({ a: "1" });
    write(cwd, { a: "2", ".git/hooks/pre-commit": "#!/bin/sh\necho hooked > b; git add b" });
    execFileSync("chmod", ["+x", join(cwd, ".git/hooks/pre-commit")]);
    const commit = command(
      "git commit -qam Change && ! git config a.b c && ! rm .git/hooks/pre-commit && ! mv .git x",
      {
        cwd,
        env: { GIT_AUTHOR_NAME: "Ada", GIT_COMMITTER_NAME: "Ada", EMAIL: "ada@example.com" },
      },
    );
    commit.reach.readOnly = [join(cwd, ".git/config"), join(cwd, ".git/hooks")];
    const result = await run(commit);
    assert.ok(result.ok, result.output);
    assert.deepEqual([git(cwd, "show", "HEAD:b"), git(cwd, "status", "--short")], ["hooked", ""]);
  });

  it("leaves no stray file while another command runs, and no child when that one is stopped", async () => {
    const children = family();
    const stop = new AbortController();
    const long = command(`${children.start}; wait`, { signal: stop.signal });
    const stopped = sandbox.run(long);
    await children.isUp(long.cwd);

    const short = command(": > made");
    short.reach.readOnly = [join(short.cwd, ".missing"), join(short.cwd, "deep/missing")];
    await sandbox.run(short);
    assert.deepEqual(readdirSync(short.cwd), ["made"]);

    stop.abort();
    assert.equal((await stopped).ending, "aborted");
    assert.deepEqual(children.living(), []);
  });

  it("leaves no child behind when it exits, and gives the code of a signal that killed it", async function () {
    if (process.platform !== "linux") this.skip();
    const children = family();
    const { exitCode, output } = await run(
      command(`${children.start}; echo last > /dev/stderr; kill -KILL $$`),
    );
    assert.deepEqual([exitCode, output, children.living()], [137, "last\n", []]);
  });

  it("guards a path that has gone or become a link since the last command in its workspace", async () => {
    const cwd = folderWith({ "locked/a": "", "other/a": "" });
    const attempt = command("{ mkdir -p locked && : > locked/b; } 2>&- && echo written; : > free", { cwd });
    attempt.reach.readOnly = [join(cwd, "locked")];
    const changes = [
      () => {},
      () => {},
      () => renameSync(join(cwd, "locked"), join(cwd, "moved")),
      () => {},
      () => symlinkSync("other", join(cwd, "locked")),
    ];
    for (const change of changes) {
      change();
      const { ok, output } = await run(attempt);
      assert.deepEqual([ok, output], [true, ""]);
    }
  });

  it("reads no .env that the checkout has gained since the last command in its workspace", async () => {
    const attempt = command(`cat ${checkout}/.env.local 2>&-; echo end`);
    await run(attempt);
    write(checkout, { ".env.local": "private-setting" });
    assert.equal((await run(attempt)).output, "end\n");
  });

  it("is refused when it is too long to start", async function () {
    if (process.platform !== "linux") this.skip();
    assert.equal((await run(command(`: ${"a".repeat(100_000)}`))).ok, true);
    await assert.rejects(run(command(`: ${"a".repeat(140_000)}`)), /too long for the sandbox/);
  });

  it("works in our own working folder as it is, but cannot change git's settings there", async () => {
    const cwd = repoWith({ a: "" });
    const ours = process.cwd();
    process.chdir(cwd);
    const result = await run(command("ls -A; git add --all && ! git config a.b c 2>&-", { cwd })).finally(
      () => process.chdir(ours),
    );
    assert.deepEqual([result.ok, result.output], [true, ".git\na\n"]);
  });

  it("is stopped when its sandbox is closed", async () => {
    const other = (await openSandbox({ allowedHosts: [], cwd: checkout })) as Sandbox;
    const children = family();
    const long = command(`${children.start}; wait`);
    const result = other.run(long);
    await children.isUp(long.cwd);
    await other.close();
    assert.deepEqual(children.living(), []);
    assert.equal((await result).ending, "aborted");
  });

  it("leaves no process when we are killed", async () => {
    const children = family();
    const long = command(`${children.start}; wait`);
    const us = inOwnProcess(
      `const { openSandbox } = await import("./src/shell/sandbox.ts");
       process.env.TMPDIR = input.reach.tempDir = input.cwd;
       await (await openSandbox({ allowedHosts: [], cwd: input.cwd })).run(input);`,
      long,
    );
    await children.isUp(long.cwd);
    assert.notDeepEqual(processesNaming(long.cwd), []);
    us.kill("SIGKILL");
    await until("all are gone", () => children.living().length + processesNaming(long.cwd).length === 0);
  });

  it("builds with cargo", async function () {
    const cargo = which.sync("cargo", { nothrow: true });
    if (!cargo) return this.skip();
    const env = { RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(cargo, "../../../.rustup") };
    if (spawnSync(cargo, ["--version"], { env: { ...process.env, ...env } }).status !== 0) this.skip();
    const cwd = folderWith({ "Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"', "src/lib.rs": "" });
    const result = await run(command("cargo build --offline", { cwd, env }));
    assert.ok(result.ok, result.output);
    assert.ok(existsSync(join(cwd, "target/debug/liba.rlib")));
  });

  it("makes a Python environment", async function () {
    if (spawnSync("python3", ["-c", "import venv"]).status !== 0) this.skip();
    const make = command(
      "python3 -m venv --without-pip .venv && .venv/bin/python -c 'import sys; print(sys.prefix)'",
    );
    await run(make);
    assert.equal(readFileSync(make.logFile, "utf8"), `${make.cwd}/.venv\n`);
  });
});
