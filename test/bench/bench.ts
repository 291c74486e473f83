// Prints the figures of docs/performance.md. Arguments name the sections to run; with none, all run.
import "../support/isolate.ts";
import { execFileSync } from "node:child_process";
import { cpus, totalmem } from "node:os";
import prettyMs from "pretty-ms";
import { codeServer } from "../editor/harness/code-server.ts";
import { measureCli } from "./cli.ts";
import type { EditorPart } from "./editor.ts";
import { checkedSchedules, landing, longerSchedules, schedules, sizedSchedules } from "./jobs.ts";
import { longTask } from "./long-task.ts";
import { overhead } from "./overhead.ts";
import { scale } from "./scale.ts";
import { smallTasks } from "./small-tasks.ts";
import { figures } from "./table.ts";

const NO_EDITOR = "Skipped: set RALPH_CODE_SERVER to code-server's conda prefix.";

const sections: Record<string, [title: string, measure: () => Promise<string>]> = {
  tokens: ["Tokens for small tasks", smallTasks],
  "long-task": ["Tokens for a 40-step task", longTask],
  schedules: ["Four jobs against the best schedule", schedules],
  "longer-schedules": ["The same, with tasks five times as long", longerSchedules],
  "sized-schedules": ["32 more mixes, without and with sizes in the plan", sizedSchedules],
  "checked-schedules": ["Other mixes, with a 2 s check", checkedSchedules],
  landing: ["Six tasks with a 1 s check", landing],
  overhead: ["The loop's own time", overhead],
  scale: ["Each command and library call", scale],
  cli: ["The CLI's start and memory", async () => figures(await measureCli())],
  "editor-activation": ["The extension's start", () => editor("activation")],
  "editor-refresh": ["The extension's view", () => editor("refresh")],
  "editor-views": ["Each view of the extension", editorViews],
  "editor-streaming": ["The extension during a run", () => editor("streaming")],
};

async function editor(part: EditorPart) {
  if (!codeServer) return NO_EDITOR;
  const { measureEditor } = await import("./editor.ts");
  return figures(await measureEditor(part));
}

async function editorViews() {
  return codeServer ? (await import("./editor-views.ts")).views() : NO_EDITOR;
}

/** Most of the loop's own time goes on starting processes, and a shared machine's speed at that varies by the hour. */
function startMs(program: string, ...args: string[]) {
  const start = performance.now();
  for (let count = 0; count < 20; count++) execFileSync(program, args);
  return ((performance.now() - start) / 20).toFixed(1);
}

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sections);
const unknown = wanted.find((name) => !Object.hasOwn(sections, name));
if (unknown !== undefined) {
  console.error(`There is no section ${unknown}. Choose from: ${Object.keys(sections).join(", ")}.`);
  process.exit(1);
}

const machine = `${cpus().length} cores (${cpus()[0]?.model}), ${Math.round(totalmem() / 2 ** 30)} GB`;
console.log(`Measured on ${machine}, ${process.platform}, Node ${process.version}.`);
console.log(
  `A bare Node starts in ${startMs(process.execPath, "-e", "0")} ms, and git in ${startMs("git", "version")} ms.`,
);
console.log("The model is scripted, so these figures show nothing about a real model's quality.");
for (const name of wanted) {
  const [title, measure] = sections[name];
  const start = performance.now();
  const text = await measure().catch((error) => {
    process.exitCode = 1;
    return `Failed: ${error.stack}`;
  });
  console.log(`\n### ${title}\n\n${text}`);
  console.error(`(${name} took ${prettyMs(performance.now() - start)})`);
}
