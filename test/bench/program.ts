// Runs the built CLI, or a program on the built library, as a user would.
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import type { RunEvent } from "../../src/loop/run/events.ts";
import { startProvider } from "../support/provider-server.ts";
import type { Script } from "../support/script.ts";

export const CLI = fileURLToPath(new URL("../../dist/node/cli.js", import.meta.url));
export const LIBRARY = new URL("../../dist/node/index.js", import.meta.url).href;

/** `start`, from the process's start to its exit, with every gate on and the model behind the real runtime. */
export async function start(cwd: string, script: Script, ...flags: string[]) {
  const provider = await startProvider(script);
  const args = [CLI, "start", "--json", "--base-url", provider.url, ...flags];
  const { stdout, durationMs } = await execa(process.execPath, args, { cwd }).finally(() => provider.close());
  const events: RunEvent[] = stdout.split("\n").map((line) => JSON.parse(line));
  return { events, seconds: durationMs / 1000 };
}
