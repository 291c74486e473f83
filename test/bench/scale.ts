// Each command and library call at the usual size, and at ten times that.
import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { findStateDir } from "../../src/repo/state-dir.ts";
import { diligent, projectWith } from "../support/project.ts";
import { startProvider } from "../support/provider-server.ts";
import { call, type Script } from "../support/script.ts";
import { until } from "../support/until.ts";
import { manyFiles } from "./overhead.ts";
import { CLI, LIBRARY } from "./program.ts";
import { table, times } from "./table.ts";

export const TASKS = 30;
export const FILES = 500;
const REPORT_PEAK = `data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))`;

type Costs = Map<string, { ms: number; megabytes: number }>;

export async function scale() {
  const [usual, large] = [await costsAt(1), await costsAt(10)];
  return table(
    [
      "Call",
      `${TASKS} tasks, ${FILES} files (ms)`,
      "Ten times that (ms)",
      "Ratio",
      "Peak (MB)",
      "Peak at ten times (MB)",
    ],
    [...usual].map(([name, { ms, megabytes }]) => {
      const more = large.get(name) ?? { ms: NaN, megabytes: NaN };
      return [`\`${name}\``, ms, more.ms, more.ms / ms, megabytes, more.megabytes];
    }),
  );
}

/** All tasks but the last four are ticked. */
export function projectAt(size: number) {
  const ids = times(TASKS * size).map((n) => `T-${n}`);
  const progress = ["## Tasks", ...ids.slice(0, -4).map((id) => `- [x] ${id}`), ""].join("\n");
  const cwd = projectWith(ids, { ...manyFiles("src", FILES * size), "PROGRESS.md": progress });
  return { cwd, ids };
}

async function costsAt(size: number): Promise<Costs> {
  const { cwd, ids } = projectAt(size);
  const [first, second, third, last] = ids.slice(-4);
  const provider = await startProvider(modelFor(ids, third));
  const costs: Costs = new Map();

  const env = { COPILOT_PROVIDER_BASE_URL: provider.url, COPILOT_MODEL: "scripted" };
  // A process inherits the peak of the one that forked it, so a small shell stands between.
  const node = (args: string[]) =>
    execa("sh", ["-c", '"$@"; exit $?', "sh", process.execPath, "--import", REPORT_PEAK, ...args], {
      cwd,
      env,
    });
  const measure = async (name: string, args: string[]) => {
    const { durationMs, stderr } = await node(args);
    costs.set(name, {
      ms: Math.round(durationMs),
      megabytes: Math.round(Number(/peak (\d+)/.exec(stderr)?.[1]) / 1024),
    });
  };
  const command = (name: string, ...args: string[]) => measure(name, [CLI, ...name.split(" "), ...args]);
  const library = (name: string, args: string) =>
    measure(`${name}()`, [
      "--input-type=module",
      "--eval",
      `import { readFileSync } from "node:fs"; import { ${name} } from "${LIBRARY}";
       const { exitCode, reason } = await ${name}(${args});
       if (exitCode) throw new Error(reason);`,
    ]);

  try {
    await command("version");
    await command("doctor");
    await library("parsePlan", `readFileSync("PRD.md", "utf8")`);
    await command("start --dry-run");
    await library("runPlan", `{ task: ["${first}"] }`);
    await command("start --task", second);
    await lengthenJournal(cwd, second, ids.slice(0, -4));
    await command("status");
    await command("log", second);
    await command("report");

    const stopped = node([CLI, "start"]).catch((error) => error);
    await until("a task is under way", () => provider.requests.some(({ task }) => task === third));
    await command("hint", "Keep it short.");
    await command("stop");
    await stopped;

    await command("skip", third);
    await command("review");
    await command("undo", second);
    await command("split", last);
    await command("run", "Look around.", "--promise", "DONE");
    await library("runPrompt", `{ prompt: "Look around.", promise: "DONE" }`);
    await command("plan", "Write the parts.", "--force");
    await library("planFeature", `{ goal: "Write the parts.", force: true }`);
    await command("install-agents");
    await command("clean");
    return costs;
  } finally {
    await provider.close();
  }
}

/** It never answers about the task `held`, so that there is a run to steer. */
function modelFor(ids: string[], held: string): Script {
  return (seen) => {
    if (seen.role === "classic") return "<promise>DONE</promise>";
    if (seen.role !== "planner")
      return seen.task === held && seen.role === "executor" ? { trouble: "silent" } : diligent(seen);
    const tasks = (seen.brief.includes("is too big") ? ["PART-1", "PART-2"] : ids).map((id) => ({
      id,
      title: `Write ${id}`,
      description: "Write it.",
      criteria: ["It is there"],
      verification: ["sh check.sh"],
    }));
    return call("submit_plan", { title: "Parts", overview: "The parts.", checks: ["sh check.sh"], tasks });
  };
}

/** Gives the newest run the history that it would have if it had done these tasks as it did `sample`. */
export async function lengthenJournal(cwd: string, sample: string, ids: string[]) {
  const folder = join((await findStateDir(cwd)) ?? "", "journal");
  const path = join(folder, readdirSync(folder).toSorted().at(-1) ?? "");
  const lines = readFileSync(path, "utf8").split(/(?<=\n)/);
  const history = lines.filter((line) => JSON.parse(line).task === sample).join("");
  appendFileSync(path, ids.map((id) => history.replaceAll(sample, id)).join(""));
}
