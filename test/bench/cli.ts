// How fast the built CLI starts, and how much memory it holds with the runtime over a long plan.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { diligent, projectWith } from "../support/project.ts";
import { startProvider } from "../support/provider-server.ts";

interface Figure {
  name: string;
  value: number;
  unit: string;
  target?: number;
}

const CLI = fileURLToPath(new URL("../../dist/node/cli.js", import.meta.url));
const STARTS = 15;
const TASKS = 30;

export async function measureCli(): Promise<Figure[]> {
  const cwd = projectWith(Array.from({ length: TASKS }, (_, n) => ({ id: `T-${n + 1}`, after: [] })));
  const memory = await memoryByTask(cwd);
  const [bare, help, status] = startTimes(cwd, [
    ["-e", "0"],
    [CLI, "--help"],
    [CLI, "status"],
  ]);
  const third = TASKS / 3;
  const growth = median(memory.slice(-third)) - median(memory.slice(third, -third));
  return [
    { name: "--help, over a bare node start", value: help - bare, unit: "ms", target: 100 },
    {
      name: `status of ${TASKS} tasks, over a bare node start`,
      value: status - bare,
      unit: "ms",
      target: 100,
    },
    {
      name: `Peak memory with the runtime over ${TASKS} tasks`,
      value: Math.max(...memory),
      unit: "MB",
      target: 250,
    },
    { name: `Memory growth from tasks 11-20 to tasks 21-30`, value: growth, unit: "MB" },
  ].map((figure) => ({ ...figure, value: Math.round(figure.value) }));
}

/** Medians. The commands take turns, so that other load on the machine weighs on all alike. */
function startTimes(cwd: string, commands: string[][]) {
  const rounds = Array.from({ length: STARTS }, () =>
    commands.map((args) => {
      const start = performance.now();
      execFileSync(process.execPath, args, { cwd });
      return performance.now() - start;
    }),
  );
  return commands.map((_, index) => median(rounds.map((times) => times[index])));
}

/** Megabytes as each task lands, with default settings. */
async function memoryByTask(cwd: string) {
  const provider = await startProvider(diligent);
  const child = spawn(process.execPath, [CLI, "start", "--json", "--base-url", provider.url], {
    cwd,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(child, "close");
  const samples: number[] = [];
  for await (const line of createInterface(child.stdout))
    if (JSON.parse(line).type === "task.landed") samples.push(residentMegabytes(child.pid));
  await Promise.all([ended, provider.close()]);
  if (samples.length !== TASKS) throw new Error(`Only ${samples.length} of ${TASKS} tasks landed.`);
  return samples;
}

/** The resident sets of the CLI and its runtime, without the project's own commands. It needs `ps`. */
function residentMegabytes(cli: number | undefined) {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss=,args="], { encoding: "utf8" })
    .trim()
    .split("\n");
  const kilobytes = rows.map((row) => {
    const [pid, parent, rss] = row.trim().split(/\s+/).map(Number);
    return pid === cli || (parent === cli && /copilot-runtime/.test(row)) ? rss : 0;
  });
  return kilobytes.reduce((sum, each) => sum + each) / 1024;
}

function median(values: number[]) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}
