import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { type Installation, installSteps } from "../../../src/loop/project/installation.ts";
import { withVariables } from "../../shell/commands.ts";
import { type Files, folderWith, write } from "../../support/folders.ts";

const inFolder = (cwd: string, command: string) =>
  spawnSync(command, { cwd, shell: "bash", encoding: "utf8" });

/** The commands of Setup. Only the one that makes a virtual environment is run, and it is left out. */
async function stepsIn(root: string, checkout = root, isSame = true, stated: string[] = []) {
  const site = { root, cwd: root, logDir: folderWith() } as Installation["site"];
  const steps = installSteps({
    site,
    checkout: { root: checkout, cwd: checkout },
    stated,
    sameNodePackages: () => isSame,
  });
  const commands = [];
  for (let step = await steps.next(); !step.done;) {
    const { command } = step.value;
    const made = command.includes("make-venv") ? inFolder(root, command) : undefined;
    if (made) assert.equal(made.status, 0, made.stderr);
    else commands.push(command);
    step = await steps.next({ command, ok: true, output: made?.stdout ?? "", durationMs: 0 });
  }
  return commands;
}

describe("a copy of node_modules", () => {
  const lock = (version: string) => JSON.stringify({ packages: { "node_modules/a": { version } } });
  const manifest = (fields = {}) => ({
    "package.json": JSON.stringify({ dependencies: { a: "*" }, ...fields }),
  });
  const installed = {
    ...manifest(),
    "package-lock.json": lock("1"),
    "node_modules/.package-lock.json": lock("1"),
    "node_modules/a/index.js": "",
  };
  const install = ["npm ci --no-audit --no-fund"];
  const rows: [string, Files, string[]][] = [
    ["stands in for the install", {}, []],
    ["does not when it is behind the lockfile", { "package-lock.json": lock("2") }, install],
    ["does not when it lacks a package", manifest({ devDependencies: { b: "1" } }), install],
    [
      "does not bring the code that the project generates",
      manifest({ scripts: { postinstall: "prisma generate", prepare: "husky" } }),
      ["npm run postinstall"],
    ],
  ];
  for (const [title, files, expected] of rows) {
    it(title, async () => assert.deepEqual(await stepsIn(folderWith({ ...installed, ...files })), expected));
  }

  it("stands in for a bare install that the plan states, in any folder, and for nothing else", async () => {
    const scripted = { ...installed, ...manifest({ scripts: { postinstall: "generate" } }) };
    const web = Object.entries(scripted).map(([path, text]) => [`web/${path}`, text]);
    const root = folderWith({ ...installed, ...Object.fromEntries(web) });
    const stated = ["npm ci && npm run build", "cd web && npm install", "npm --prefix web ci", "npm i b"];
    const generate = "(cd web && npm run postinstall)";
    assert.deepEqual(await stepsIn(root, root, true, stated), [
      "npm run build",
      generate,
      generate,
      "npm i b",
    ]);
  });

  it("does not stand in once a task has changed the dependencies", async () => {
    assert.deepEqual(await stepsIn(folderWith(installed), undefined, false), install);
  });
});

describe("the user's virtual environment", () => {
  const checkout = folderWith({ "plugins/gone.py": "", "plugins/kept.py": "print('checkout')" });

  before(function () {
    const make = "python3 -m ensurepip --version && python3 -m venv --without-pip .venv";
    if (inFolder(checkout, make).status !== 0) this.skip();
    write(inFolder(checkout, "echo -n $PWD/.venv/lib/*/site-packages").stdout, {
      "tiny.py": "def main(): import kept",
      "tiny-1.0.dist-info/METADATA": "Name: tiny\nVersion: 1.0\n",
      "tiny-1.0.dist-info/entry_points.txt": "[console_scripts]\ntiny = tiny:main\n",
      "editable.pth": join(checkout, "plugins"),
    });
  });

  it("lends its packages and commands, which then see the workspace's code alone", async () => {
    const requirements = "Tiny>=1 # enough\nother; python_version < '3'\n";
    const root = folderWith(
      { "requirements.txt": requirements, "plugins/kept.py": "print('workspace')" },
      "a 项目 ",
    );
    assert.deepEqual(await stepsIn(root, checkout), []);
    assert.equal(inFolder(root, ".venv/bin/tiny").stdout, "workspace\n");
    assert.match(inFolder(root, ".venv/bin/python -c 'import gone'").stderr, /No module named 'gone'/);
  });

  it("does not stand in for the install when it has another version than is required", async () => {
    const steps = await stepsIn(folderWith({ "requirements.txt": "tiny>=2" }), checkout);
    assert.deepEqual(steps, ["python -m pip install -q -r requirements.txt"]);
  });

  it("is refused when PYTHONPATH would put the checkout's code first", async () => {
    const steps = () => stepsIn(folderWith({ "requirements.txt": "" }), checkout);
    await assert.rejects(
      withVariables({ PYTHONPATH: join(checkout, "plugins") }, steps),
      /PYTHONPATH=plugins/,
    );
  });
});
