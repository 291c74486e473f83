// N tasks, each adding one function to a file of about 280 tokens that the task names.
import { join } from "node:path";
import { read, repoWith } from "../support/folders.ts";
import { planText } from "../support/project.ts";
import { call, finish, withLenientReviewer } from "../support/script.ts";
import { type Bill, billOfRalph, billOfSdk } from "./bill.ts";
import { table, times, verdict } from "./table.ts";

const TARGET = 4000;
const LAST_LINE = "// End of the module.";
const CHECK = `for (const name of require("node:fs").readdirSync("src")) new Function(require("node:fs").readFileSync("src/" + name, "utf8"));\n`;

const pathOf = (n: number) => `src/part${n}.js`;
const functionFor = (n: number) => `function scale${n}(value) {\n  return value * ${n};\n}\n\n`;

export async function smallTasks() {
  const rows: [loop: string, bill: Bill, tasks: number][] = [
    ["Ralph, N = 10", await ralph(10, 0), 10],
    ["Ralph, the last 10 of N = 300", await ralph(300, 290), 10],
    ["One SDK conversation, N = 10", await sdk(10), 10],
    ["One SDK conversation, N = 30", await sdk(30), 30],
  ];
  const each = rows.map(([, { input }, tasks]) => input / tasks);
  return table(
    [
      "Loop, for each task",
      "Requests",
      "Input tokens",
      "Cached at a tenth",
      "Reviewed",
      "Of the SDK's input",
      `Under ${TARGET}`,
    ],
    rows.map(([loop, { requests, weighted }, tasks], at) => [
      loop,
      requests / tasks,
      each[at],
      weighted / tasks,
      ...(at < 2 ? ["yes", each[at] / each[at + 2], verdict(each[at], TARGET)] : ["no", "", ""]),
    ]),
  );
}

/** The first `done` tasks are ticked, and each has left a note. */
function project(count: number, done: number) {
  const tasks = times(count).map((n) => ({
    id: `T-${n}`,
    title: `Add scale${n}`,
    description: `Add a function \`scale${n}(value)\` to \`${pathOf(n)}\`. It multiplies by ${n}.`,
    criteria: [`scale${n}(2) gives ${2 * n}`],
  }));
  const progress = [
    "## Tasks",
    ...times(done).map((n) => `- [x] T-${n}: Add scale${n}`),
    "## Notes",
    ...times(done).map((n) => `- T-${n}: ${noteOn(n)}`),
  ];
  const source = times(14).map(
    (n) => `function offset${n}(value, step) {\n  return value + step * ${n};\n}\n\n`,
  );
  return repoWith({
    ...Object.fromEntries(times(count).map((n) => [pathOf(n), `${source.join("")}${LAST_LINE}\n`])),
    "check.js": CHECK,
    "PRD.md": planText(tasks, { checks: ["node check.js"] }),
    "PROGRESS.md": `${progress.join("\n")}\n`,
  });
}

const noteOn = (n: number) => `scale${n} is in ${pathOf(n)}.`;

function ralph(count: number, done: number) {
  return billOfRalph(
    project(count, done),
    withLenientReviewer(({ task, brief, results }) => {
      const n = Number(task?.slice(2));
      const path = pathOf(n);
      if (![brief, ...results].some((text) => text.includes(LAST_LINE))) return call("read_file", { path });
      return [
        call("edit_file", { path, old_text: LAST_LINE, new_text: functionFor(n) + LAST_LINE }),
        finish("done", `Added scale${n}.`, noteOn(n)),
      ];
    }),
  );
}

/** The tersest that it can be: one reply edits a file, runs the check and reads the next file. */
async function sdk(count: number) {
  const cwd = project(count, 0);
  const view = (n: number) => (n <= count ? [call("view", { path: join(cwd, pathOf(n)) })] : []);
  const replies = [
    view(1),
    ...times(count).map((n) => [
      call("edit", { path: join(cwd, pathOf(n)), old_str: LAST_LINE, new_str: functionFor(n) + LAST_LINE }),
      call("bash", { command: "node check.js", description: "Check" }),
      ...view(n + 1),
    ]),
  ];
  const bill = await billOfSdk(
    cwd,
    `Do every task.\n\n${read(cwd, "PRD.md")}`,
    () => replies.shift() ?? "Done.",
  );
  const missed = times(count).find((n) => !read(cwd, pathOf(n)).includes(functionFor(n)));
  if (missed) throw new Error(`The SDK conversation did not do task ${missed}.`);
  return bill;
}
