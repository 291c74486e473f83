import assert from "node:assert/strict";
import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { folderWith, git, read, repoWith, write } from "../support/folders.ts";
import { diligent, landed, planText, projectWith, statuses } from "../support/project.ts";
import { call, finish, type Script } from "../support/script.ts";
import { until } from "../support/until.ts";
import { jsonLines, launch, never, providers, ralph } from "./launch.ts";

const START = ["start", "--no-sandbox"];

describe("copilot-ralph start, and the commands around it", () => {
  const serve = providers();

  it("ends a blocked run with what landed, what did not, and what to type next", async () => {
    const script: Script = (seen) =>
      seen.task === "B-1" ? finish("blocked", "No \u001B[2Jkey.") : diligent(seen);
    const { env } = await serve(script);
    const cwd = projectWith([{ id: "A-1", title: "Say \u001B[31mhello" }, { id: "B-1", after: [] }, "C-1"]);
    const { code, stdout } = await ralph(cwd, START, env);

    assert.equal(code, 1);
    assert.ok(!stdout.includes("\u001B"));
    assert.match(stdout, /^Plan +PRD\.md on main[^]*Checks +sh check\.sh/);
    assert.match(stdout, /Landed +\w{7} A-1: Say hello\nBlocked +B-1: No key\.[^]*Not done +C-1\nCost /);
    assert.match(
      stdout,
      /copilot-ralph start --no-sandbox\n.*copilot-ralph split B-1\n.*copilot-ralph skip B-1\n$/,
    );
  });

  it("is followed, hinted, skipped and stopped from a second terminal", async () => {
    const { env, requests } = await serve(never);
    const cwd = projectWith(["A-1", "B-1"]);
    const first = launch(cwd, [...START, "--json"], env);
    await until("the Executor is asked", () => requests.length > 0);

    const [status, hint, skip] = await Promise.all([
      ralph(cwd, ["status", "--json"]),
      ralph(cwd, ["hint", "Be brief"]),
      ralph(cwd, ["skip", "B-1"]),
    ]);
    const { running, tasks } = JSON.parse(status.stdout);
    assert.deepEqual([running, tasks[0].state, hint.code, skip.code], [true, "running", 0, 0]);
    await until(
      "both orders arrive",
      () => /task\.hinted/.test(first.seen.stdout) && statuses(cwd)["B-1"] === "skipped",
    );

    assert.match((await ralph(cwd, ["stop"])).stdout, /^Stopped/);
    const { code, stdout } = await first.ended;
    assert.deepEqual([code, jsonLines(stdout).at(-1).outcome], [2, "cancelled"]);
  });

  it("splits a task, and reviews the whole feature", async () => {
    const part = { id: "A-2", title: "Begin", description: "Begin it.", criteria: ["It has begun"] };
    const { env } = await serve((seen) =>
      seen.role === "planner"
        ? call("submit_plan", { title: "Sample", overview: "Parts.", tasks: [part] })
        : diligent(seen),
    );
    const [open, done] = [
      projectWith(["A-1"]),
      projectWith(["A-1"], { "PROGRESS.md": "- [x] A-1: Write part a-1\n" }),
    ];
    git(done, "commit", "--allow-empty", "-m", "feat: a\n\nRalph-Task: A-1");
    const [split, review] = await Promise.all([
      ralph(open, ["split", "A-1"], env),
      ralph(done, ["review", "--no-sandbox"], env),
    ]);

    assert.deepEqual([split.code, Object.keys(statuses(open))], [0, ["A-2", "A-1"]]);
    assert.match(review.stdout, /The whole feature passed its review/);
  });

  it("shows in a dry run what it understood and inferred, and leaves no trace", async () => {
    const cwd = repoWith({
      "PRD.md": planText(["A-1", { id: "B-1", verify: ["node b.js"] }, "C-1"], { checks: [] }),
      "package.json": JSON.stringify({ scripts: { test: "node --test" }, dependencies: { left: "1" } }),
      "package-lock.json": "{}",
    });
    const args = ["start", "--dry-run", "--until", "B-1", "--branch", "new", "--reviewer-model", "judge"];
    const { code, stdout } = await ralph(cwd, args, { COPILOT_MODEL: "from-env" });

    assert.equal(code, 0);
    assert.match(stdout, /RalphExecutor: from-env\n +RalphReviewer: judge/);
    assert.match(stdout, /Setup +npm ci.*\nChecks +npm test/);
    assert.match(
      stdout,
      /B-1: Write part b-1\n +after: A-1\n.*\n +check: node b\.js\n +C-1: Write part c-1 \(not asked for\)/,
    );
    assert.equal(git(cwd, "status", "--short", "--branch"), "## main");
    assert.deepEqual([existsSync(join(cwd, ".git", "ralph")), landed(cwd)], [false, []]);
  });

  it("starts the runtime during the preflight and ends it when that fails, but not for a dry run", async function () {
    if (process.platform === "win32") this.skip();
    const folder = folderWith({ runtime: '#!/bin/sh\necho $$ >"$0.pid"\nexec sleep 600\n' });
    const runtime = join(folder, "runtime");
    chmodSync(runtime, 0o755);
    const env = { ...(await serve(never)).env, COPILOT_CLI_PATH: runtime };
    const cwd = projectWith([], {
      "setup.sh": `until test -s '${runtime}.pid'; do sleep 0.05; done; exit 1\n`,
      "package.json": "{}",
      "PRD.md": planText(["A-1"], { setup: ["sh setup.sh"] }),
    });

    assert.equal((await ralph(cwd, [...START, "--dry-run"], env)).code, 0);
    assert.ok(!existsSync(`${runtime}.pid`));
    assert.match((await ralph(cwd, START, env)).stderr, /sh setup\.sh/);
    assert.throws(() => process.kill(Number(read(folder, "runtime.pid")), 0), { code: "ESRCH" });
  });

  it("lists a plan's tasks, and exits 1 with the line of a fault in it", async () => {
    const cwd = folderWith({
      "PRD.md": planText(["A-1", { id: "B-1", after: ["A-1", "A-9"] }]),
    });
    const { code, stdout, stderr } = await ralph(cwd, ["status"]);
    assert.equal(code, 1);
    assert.match(stdout, /· pending +A-1 +Write part a-1\n/);
    assert.match(stderr, /^PRD\.md:\d+: B-1 depends on A-9/);
  });

  it("has a doctor that names what is wrong, and spends no tokens", async () => {
    const { env, requests } = await serve(never);
    const cwd = projectWith(["A-1"]);
    git(cwd, "switch", "--detach");
    const { code, stdout } = await ralph(cwd, ["doctor"], env);
    assert.deepEqual([code, requests], [1, []]);
    assert.match(
      stdout,
      /✗ Git +HEAD is detached.*\n✓ Runtime .*\n! Provider .*does not list gpt-5-mini[^]*Sandbox [^]*✓ Plan +PRD\.md: 1 of 1/,
    );
  });

  it("keeps a changed agent file until it is forced", async () => {
    const cwd = folderWith();
    write(cwd, { ".github/agents/ralph-executor.agent.md": "Mine." });
    assert.match((await ralph(cwd, ["install-agents"])).stdout, /Kept your changes to .*ralph-executor/);
    assert.match((await ralph(cwd, ["install-agents", "--force"])).stdout, /Wrote .*ralph-executor/);
  });
});
