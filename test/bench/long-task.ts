// One task of 40 steps on 5,000 files: eight rounds of a search, two large reads, an edit and a noisy test run.
import { join } from "node:path";
import { read, repoWith } from "../support/folders.ts";
import { planText } from "../support/project.ts";
import { type Call, call, finish, runCommand, type Seen, withLenientReviewer } from "../support/script.ts";
import { billOfRalph, billOfSdk } from "./bill.ts";
import { table, times, verdict } from "./table.ts";

const ROUNDS = 8;
const FAILURE = "the total is rounded twice";

/** Odd rounds print 18 KB, which the SDK shows whole. Even rounds print 600 KB, which it keeps in a file. */
const TESTS = `const round = Number(process.argv[2] ?? ${ROUNDS});
const count = round % 2 ? 270 : 9000;
for (let n = 1; n <= count; n++) {
  if (n === count / 2 && round < ${ROUNDS}) {
    console.log("not ok " + n + " - ${FAILURE}\\n  expected: 1050\\n  actual: 1049\\n  at test/orders.test.js:" + round);
    process.exitCode = 1;
  } else console.log("ok " + n + " - orders: case " + ((n * 7919) % 1000) + " keeps its total after a retry (" + (n % 37) + ".4 ms)");
}
`;

/** The same five things in each loop's own tools. */
interface Tools {
  search(pattern: string): Call;
  read(path: string): Call;
  edit(path: string, from: string, to: string): Call;
  run(command: string): Call;
  searchLog(path: string): Call;
}

const modulePath = (n: number) => `src/orders/module${n}.js`;
const limitLine = (n: number) => `const LIMIT_OF_MODULE_${n} = 100;`;

export async function longTask() {
  const [ours, theirs] = [await ralph(), await sdk()];
  return table(
    [
      "Loop",
      "Requests",
      "Input tokens",
      "Largest request",
      "Cached at a tenth",
      "Of the SDK's",
      "At most half",
    ],
    [
      [
        "Ralph, with its review",
        ...columns(ours),
        ours.weighted / theirs.weighted,
        verdict(ours.weighted / theirs.weighted, 0.5),
      ],
      ["SDK defaults, with none", ...columns(theirs), "", ""],
    ],
  );
}

const columns = ({ requests, input, largest, weighted }: Awaited<ReturnType<typeof billOfSdk>>) => [
  requests,
  input,
  largest,
  weighted,
];

function project() {
  const handler = (module: number, n: number) =>
    `export function price${module}Line${n}(order, rates) {\n  const net = order.lines[${n}].amount * rates.get(order.currency);\n  return Math.min(Math.round(net), LIMIT_OF_MODULE_${module});\n}\n`;
  const modules = times(ROUNDS * 2).map((module) => [
    modulePath(module),
    [limitLine(module), ...times(95).map((n) => handler(module, n))].join("\n"),
  ]);
  const others = times(5000 - modules.length).map((n) => [
    `src/area${n % 50}/file${n}.js`,
    `import { price${n % 200}Line1 } from "../orders/index.js";\nexport const value = ${n};\n`,
  ]);
  const task = {
    id: "T-1",
    title: "Round each total once",
    description: "Orders are rounded twice. Mend that.",
  };
  return repoWith({
    ...Object.fromEntries([...modules, ...others]),
    "test.cjs": TESTS,
    "PRD.md": planText([task], { checks: ["node test.cjs"] }),
  });
}

/**
 * The model pays for what it is not shown: it reads a file again before editing it if the text has been shed,
 * and searches the log if the failure was cut. Every third edit is to a file that it read two rounds before.
 */
function* work(tools: Tools): Generator<Call, void, Seen> {
  for (const round of times(ROUNDS)) {
    yield tools.search(`price${round}Line1 `);
    yield tools.read(modulePath(2 * round - 1));
    const { brief, results } = yield tools.read(modulePath(2 * round));
    const edited = round % 3 === 0 ? 2 * round - 5 : 2 * round;
    if (![brief, ...results].some((text) => text.includes(`price${edited}Line50(`)))
      yield tools.read(modulePath(edited));
    yield tools.edit(modulePath(edited), limitLine(edited), limitLine(edited).replace("100", "1050"));
    const after = yield tools.run(`node test.cjs ${round}`);
    const log = after.results.at(-1) ?? after.brief;
    if (round < ROUNDS && !log.includes(FAILURE))
      yield tools.searchLog(/\/\S+\.(txt|log)/.exec(log)?.[0] ?? "");
  }
}

function requireEdits(cwd: string) {
  if (!read(cwd, modulePath(2 * ROUNDS)).includes("= 1050;")) throw new Error("The last edit was not made.");
}

async function ralph() {
  const cwd = project();
  const steps = work({
    search: (pattern) => call("search", { pattern }),
    read: (path) => call("read_file", { path }),
    edit: (path, from, to) => call("edit_file", { path, old_text: from, new_text: to }),
    run: runCommand,
    searchLog: (glob) => call("search", { pattern: "^not ok", glob }),
  });
  const bill = await billOfRalph(
    cwd,
    withLenientReviewer((seen) => steps.next(seen).value ?? finish()),
  );
  requireEdits(cwd);
  return bill;
}

async function sdk() {
  const cwd = project();
  const steps = work({
    search: (pattern) => call("grep", { pattern, output_mode: "content", "-n": true }),
    read: (path) => call("view", { path: join(cwd, path) }),
    edit: (path, from, to) => call("edit", { path: join(cwd, path), old_str: from, new_str: to }),
    run: (command) => call("bash", { command, description: "Test" }),
    searchLog: (paths) => call("grep", { pattern: "^not ok", paths, output_mode: "content" }),
  });
  const bill = await billOfSdk(cwd, read(cwd, "PRD.md"), (seen) => steps.next(seen).value ?? "Done.");
  requireEdits(cwd);
  return bill;
}
