import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { platform } from "../../src/shell/platform.ts";
import { folderWith } from "../support/folders.ts";

export const ODD = fileURLToPath(new URL("fixtures/odd-server.mjs", import.meta.url));
export const FILESYSTEM = fileURLToPath(
  new URL("../../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js", import.meta.url),
);

/** A definition of the odd server, and the processes that have been started from it. */
export function oddServer(...args: string[]) {
  const PIDS = join(folderWith(), "pids");
  const pids = () => (existsSync(PIDS) ? readFileSync(PIDS, "utf8").trim().split("\n").map(Number) : []);
  const alive = async () =>
    (await Promise.all(pids().map((pid) => platform.startOf(pid)))).filter(Boolean).length;
  return { entry: { command: process.execPath, args: [ODD, ...args], env: { PIDS } }, pids, alive };
}

export const vscodeConfig = (servers: object) => ({ ".vscode/mcp.json": JSON.stringify({ servers }) });

/** Runs the body with these environment variables set. */
export async function withEnv<T>(variables: Record<string, string>, body: () => Promise<T>) {
  Object.assign(process.env, variables);
  try {
    return await body();
  } finally {
    for (const name of Object.keys(variables)) delete process.env[name];
  }
}
