// The built CLI as a process, and a scripted provider for it that closes after each test.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { startProvider } from "../support/provider-server.ts";
import type { Script } from "../support/script.ts";

export const CLI = fileURLToPath(new URL("../../dist/node/cli.js", import.meta.url));
export const PROMISE = "<promise>任務完成！🥇</promise>";

export type Env = Record<string, string | undefined>;

const alive = new Set<ChildProcess>();

/** `seen` grows as the process prints. */
export function launchProgram(cwd: string, program: string, args: string[], env: Env = {}) {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env } });
  alive.add(child.on("close", () => alive.delete(child)));
  const seen = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (seen.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (seen.stderr += text));
  const ended = once(child, "close").then(([code]) => ({ code: code as number | null, ...seen }));
  return { child, seen, ended };
}

export function launch(cwd: string, args: string[], env?: Env) {
  return launchProgram(cwd, process.execPath, [CLI, ...args], env);
}

export function ralph(cwd: string, args: string[], env?: Env) {
  return launch(cwd, args, env).ended;
}

export function jsonLines(text: string) {
  return text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** Call it in a `describe`. The function that it gives starts a provider, whose `env` points the CLI at it. */
export function providers() {
  const open: { close(): Promise<void> }[] = [];
  // A test that failed may have left its CLI waiting.
  afterEach(() => alive.forEach((child) => child.kill("SIGKILL")));
  afterEach(() => Promise.all(open.splice(0).map((provider) => provider.close())));
  return async (script: Script) => {
    const provider = await startProvider(script);
    open.push(provider);
    return { ...provider, env: { COPILOT_PROVIDER_BASE_URL: provider.url } };
  };
}

export const never = () => new Promise<never>(() => {});
