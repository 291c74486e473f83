import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "../../src/shell/shell.ts";
import { folderWith } from "../support/folders.ts";
import { until } from "../support/until.ts";

/** A command in a workspace of its own, unless `cwd` names one. */
export function command(source: string, overrides: Partial<Command> = {}): Command {
  const cwd = overrides.cwd ?? folderWith();
  const beside = folderWith();
  return {
    command: source,
    cwd,
    timeoutMs: 50_000,
    logFile: join(beside, "logs", "command.log"),
    reach: { writable: [cwd], readOnly: [], tempDir: join(beside, "temp") },
    ...overrides,
  };
}

/** Bash that starts background children, some in groups and sessions of their own, then makes the file `up`. */
export function family() {
  const name = `sleeper-${randomUUID()}`;
  const sleeper = `(trap '' TERM; exec -a ${name} sleep 120)`;
  const detach = `require("child_process").spawn("sleep", ["120"], { argv0: "${name}", detached: true, stdio: "ignore" }).unref()`;
  return {
    start: `${sleeper} & set -m; ${sleeper} & set +m; node -e '${detach}'; : > up`,
    isUp: (cwd: string) => until("the children have started", () => existsSync(join(cwd, "up"))),
    living: () => processesNaming(name),
  };
}

export function processesNaming(text: string) {
  const all = execFileSync("ps", ["-axww", "-o", "args="], { encoding: "utf8" });
  return all.split("\n").filter((line) => line.includes(text));
}

/** Runs a module in a Node process of its own. It finds `input` parsed, and keeps it off its command line. */
export function inOwnProcess(source: string, input: unknown) {
  const program = `const input = JSON.parse(process.env.INPUT); ${source}`;
  return spawn(process.execPath, ["--import=tsx", "--input-type=module", "--eval", program], {
    env: { ...process.env, INPUT: JSON.stringify(input) },
    stdio: "inherit",
  });
}

export async function withVariables<T>(variables: Record<string, string>, act: () => T | Promise<T>) {
  const before = Object.keys(variables).map((name) => [name, process.env[name]] as const);
  Object.assign(process.env, variables);
  try {
    return await act();
  } finally {
    for (const [name, value] of before) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  }
}
