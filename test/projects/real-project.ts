// Whole runs on projects that their own tools have made.
import assert from "node:assert/strict";
import { exec, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { commandEnvironment } from "../../src/shell/environment.ts";
import { openSandbox } from "../../src/shell/sandbox.ts";
import { type Files, folderWith, git, repoWith } from "../support/folders.ts";
import { type Extras, landed, planText, run, type TaskSpec } from "../support/project.ts";
import { type Call, finish, withLenientReviewer, writeFile } from "../support/script.ts";

// Tests have a home of their own, and rustup looks for its toolchains in the real one.
process.env.RUSTUP_HOME ??= join(userInfo().homedir, ".rustup");

type Test = (shell: Extras) => Promise<void>;

/** Defines the test twice, with the sandbox and without. It is skipped where one of the `probes` fails. */
export function inBothShells(title: string, probes: string[], test: Test) {
  define(`${title}, in the sandbox`, probes, test, true);
  define(`${title}, without the sandbox`, probes, test, false);
}

/** In the sandbox where there is one. With BOTH_SHELLS=1, both ways. */
export function inOneShell(title: string, probes: string[], test: Test) {
  (process.env.BOTH_SHELLS ? inBothShells : define)(title, probes, test);
}

function define(title: string, probes: string[], test: Test, wantsSandbox?: boolean) {
  it(title, async function () {
    this.timeout(120_000);
    if (probes.some((probe) => spawnSync(probe, { shell: true, cwd: folderWith() }).status !== 0))
      this.skip();
    const sandbox = wantsSandbox !== false && (await hasSandbox());
    if (wantsSandbox && !sandbox) this.skip();
    await test(sandbox ? { sandbox } : { allowAllCommands: true });
  });
}

async function hasSandbox() {
  const opened = await openSandbox({ allowedHosts: [], cwd: folderWith() });
  if ("close" in opened) await opened.close();
  return "close" in opened;
}

/** A repository in which the user has run `made`, and committed the result. */
export async function project(files: Files, made = "true") {
  const cwd = repoWith({ "PRD.md": plan(), ...files });
  await sh(cwd, made);
  git(cwd, "add", "--all");
  git(cwd, "commit", "--quiet", "--allow-empty", "--no-verify", "--message", "Set up");
  return cwd;
}

export async function sh(cwd: string, command: string) {
  return (await promisify(exec)(command, { cwd, env: commandEnvironment(), shell: "bash" })).stdout;
}

export function plan(
  tasks: (string | TaskSpec)[] = ["T-1"],
  { checks = [] as string[], setup = [] as string[] } = {},
) {
  return planText(tasks, { checks, setup });
}

export const json = (value: unknown) => `${JSON.stringify(value, undefined, 2)}\n`;

/** Runs the plan with an Executor that makes these calls, one list for each attempt in turn. */
export async function attempts(cwd: string, calls: Call[][], extras: Extras) {
  const left = [...calls];
  const toolResults: string[] = [];
  const executor = withLenientReviewer(({ step, results }) => {
    toolResults.push(...results);
    return step === 0 ? [...(left.shift() ?? []), finish()] : finish("blocked", results.join("\n"));
  });
  const outcome = await run(cwd, executor, extras);
  const ran = outcome.events.flatMap((event) => (event.type === "check.finished" ? [event] : []));
  const story = [outcome.reason, ...toolResults, ...ran.map((each) => `$ ${each.command}\n${each.output}`)];
  return {
    ...outcome,
    story: story.join("\n"),
    setup: ran.filter(({ setup }) => setup).map(({ command }) => command),
    red: ran.filter(({ ok }) => !ok).map(({ command }) => command),
  };
}

/** The first attempt breaks the file, which `check` must notice in the workspace. The second lands. */
export async function catchesThenLands(
  cwd: string,
  { path, broken, mended, check }: { path: string; broken: string; mended: string; check: string },
  extras: Extras,
) {
  const outcome = await attempts(cwd, [[writeFile(path, broken)], [writeFile(path, mended)]], extras);
  assert.equal(outcome.exitCode, 0, outcome.story);
  assert.deepEqual(outcome.red, [check], outcome.story);
  assert.deepEqual(landed(cwd), ["T-1"]);
  assert.equal(git(cwd, "show", "--name-only", "--relative", "--format=", "--", ":/", ":!PROGRESS.md"), path);
  assert.equal(git(cwd, "status", "--short"), "");
  return outcome;
}

/** A server on loopback, for as long as `use` takes. */
export async function serving<T>(listener: RequestListener, use: (url: string) => Promise<T>) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  try {
    return await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  } finally {
    server.close().closeAllConnections();
  }
}
