import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { asksToChange } from "../../../src/loop/gates/asked-for.ts";
import { rewrittenScripts } from "../../../src/loop/gates/old-form/old-form.ts";
import type { FileChange } from "../../../src/repo/change.ts";
import { folderWith, write } from "../../support/folders.ts";

/** For each path, its text before and after the change. */
type Edits = Record<string, [string | undefined, string | undefined]>;

const scripts = (entries: object) => JSON.stringify({ scripts: entries });
const gutted: [string, string] = ["exit $failures", "exit 0"];
const kept = (text: string): [string, string] => [text, text];

function rewritten(check: string, edits: Edits, root = folderWith()) {
  const diff: FileChange[] = [];
  for (const [path, [old, current]] of Object.entries(edits)) {
    if (current !== undefined) write(root, { [path]: current });
    const status = old === undefined ? "added" : current === undefined ? "deleted" : "modified";
    if (old !== current) diff.push({ path, status, binary: false, added: 1, removed: 1, patch: "" });
  }
  return rewrittenScripts(check, {
    site: { root, cwd: root },
    diff,
    before: async (path) => edits[path]?.[0],
  });
}

describe("the scripts that must also pass in their old form", () => {
  for (const [check, path] of [
    ["sh gate.sh", "gate.sh"],
    ["./tools/gate", "tools/gate"],
    ["CI=1 timeout 60 bash -eu ./gate.sh --all", "gate.sh"],
    ["bash -ec 'cd api && node gate'", "api/gate.js"],
    ["uv run python -m tools.gate", "tools/gate.py"],
    ["node gate.js --check | tail", "gate.js"],
    ["deno run -A gate.ts", "gate.ts"],
    ["node scripts/test.js", "scripts/test.js"],
    ["sh test.sh", "test.sh"],
    ["sh < check.sh", "check.sh"],
    ['bash "$PWD/verify.sh"', "verify.sh"],
    ["node check.js | grep OK", "check.js"],
    ["go run ./tools/check.go", "tools/check.go"],
    ['for f in checks/*.sh; do sh "$f"; done', "checks/one.sh"],
  ] as const) {
    it(`include ${path} for ${check}`, async () => {
      const found = await rewritten(check, { [path]: gutted });
      assert.deepEqual(
        found.map(({ label }) => label),
        [path],
      );
    });
  }

  const test = "the test script in package.json";
  const weakTest: Edits = { "package.json": [scripts({ test: "mocha" }), scripts({ test: "true" })] };
  const makefile = "PY = python\ntest: unit\nunit:\n\t$(PY) gate.py\n";
  const cases: [string, string, Edits, string[]][] = [
    ["a package script", "npm t", weakTest, [test]],
    ["a deleted one", "yarn test", { "package.json": [scripts({ test: "mocha" }), "{}"] }, [test]],
    ["one behind a shell script", "sh all.sh", { ...weakTest, "all.sh": kept("npm test") }, [test]],
    ["one behind make", "make", { ...weakTest, Makefile: kept("all:\n\t@npm test\n") }, [test]],
    [
      "a new pretest",
      "npm test",
      { "package.json": [scripts({ test: "a" }), scripts({ test: "a", pretest: "b" })] },
      ["the pretest script in package.json"],
    ],
    [
      "one that another calls",
      "npm test",
      {
        "package.json": [
          scripts({ test: "run-s t:*", "t:a": "a" }),
          scripts({ test: "run-s t:*", "t:a": "" }),
        ],
      },
      ["the t:a script in package.json"],
    ],
    [
      "a workspace's",
      "npm test --workspaces",
      { "p/a/package.json": [scripts({ test: "a" }), scripts({ test: "b" })] },
      ["the test script in p/a/package.json"],
    ],
    [
      "a file that one runs",
      "npm test",
      { "package.json": kept(scripts({ test: "node gate.js" })), "gate.js": gutted },
      ["gate.js"],
    ],
    [
      "npm's settings",
      "npm test",
      { "package.json": kept(scripts({ test: "a" })), ".npmrc": [undefined, "script-shell=true"] },
      [".npmrc"],
    ],
    [
      "a recipe",
      "make test",
      { Makefile: [makefile, makefile.replace("\t", "\t-")] },
      ["the unit target in Makefile"],
    ],
    [
      "a dropped step",
      "make test",
      { Makefile: [makefile, makefile.replace(": unit", ":")] },
      ["the test target in Makefile"],
    ],
    [
      "a recipe's program",
      "make test",
      { Makefile: [makefile, makefile.replace("python", "true")] },
      ["Makefile"],
    ],
    [
      "a script behind a GNUmakefile",
      "make test",
      { ...weakTest, GNUmakefile: kept("lint test:\n\tnpm test\n"), Makefile: kept("test:\n") },
      [test],
    ],
    ["make's settings", "make test", { Makefile: [makefile, `${makefile}.IGNORE:\n`] }, ["Makefile"]],
    [
      "a stand-in Makefile",
      "make test",
      { Makefile: kept(makefile), GNUmakefile: [undefined, "test:"] },
      ["GNUmakefile"],
    ],
    [
      "a test that can no longer fail",
      "node test.js",
      { "test.js": ["assert(f())", "console.log('0 failed') // assert"] },
      ["test.js"],
    ],
    [
      "a test that exits first",
      "node test.js",
      { "test.js": ["assert(f())", "process.exit(0)\nassert(f())"] },
      ["test.js"],
    ],
    ["no updated test", "node --test a.test.js", { "a.test.js": ["assert(f())", "assert(g())"] }, []],
    ["no new script", "sh check.sh", { "check.sh": [undefined, "true"] }, []],
    [
      "no script that is not called",
      "npm test",
      { "package.json": [scripts({ test: "a" }), scripts({ test: "a", dev: "b" })] },
      [],
    ],
    [
      "no placeholder",
      "npm test",
      { "package.json": [scripts({ test: "echo no test specified" }), scripts({ test: "a" })] },
      [],
    ],
    ["no list of sources", "make test", { Makefile: [makefile, `SOURCES = a.c\n${makefile}`] }, []],
    [
      "no program under test",
      "node src/cli.js --version && python app.py",
      { "src/cli.js": gutted, "app.py": gutted },
      [],
    ],
    [
      "no program whose output is judged",
      'test "$(node a.js)" = 1 && node b.js 2>&1 | grep x',
      { "a.js": gutted, "b.js": gutted },
      [],
    ],
    [
      "no file that is only read",
      "node --check a.js && grep x b.js && node -e \"require('./c.js')\"",
      { "a.js": gutted, "b.js": gutted, "c.js": gutted },
      [],
    ],
  ];
  for (const [what, check, edits, labels] of cases) {
    it(`include ${what}`, async () => {
      assert.deepEqual(
        (await rewritten(check, edits)).map(({ label }) => label),
        labels,
      );
    });
  }

  it("include a deleted package, unless the task names its folder", async () => {
    const [found] = await rewritten("npm test --workspaces", {
      "p/a/package.json": [scripts({ test: "a" }), undefined],
    });
    assert.deepEqual(
      ["Remove `p/a`.", "Tidy package.json."].map((text) => found?.isNamedIn(text)),
      [true, false],
    );
  });

  it("include the file behind a link", async () => {
    const root = folderWith();
    symlinkSync("real.sh", join(root, "gate.sh"));
    const found = await rewritten("sh gate.sh", { "real.sh": gutted }, root);
    assert.deepEqual(
      found.map(({ label }) => label),
      ["real.sh"],
    );
  });
});

describe("whether a task asks for a script to change", () => {
  for (const [description, asks] of [
    ["Add a lint step to `check.sh`.", true],
    ["Update ./check.sh so that it passes on macOS.", true],
    ["It does not run on macOS. Port check.sh.", true],
    ["Point the `test` script at vitest.", true],
    ["Change `npm test` to use vitest.", true],
    ["在 check.sh 中加入 lint。", true],
    ["Make `sh check.sh` pass.", false],
    ["Run ./check.sh afterwards.", false],
    ["`check.sh` must still pass.", false],
    ["Make the test script pass.", false],
    ["Fix `npm test`.", false],
    ["Do not modify check.sh.", false],
    ["Refactor without touching the test script.", false],
    ["不要修改 check.sh。", false],
    ["Edit precheck.sh, check.sh.bak and the latest script.", false],
  ] as const) {
    it(`is ${asks} for: ${description}`, () => {
      assert.equal(asksToChange(description, ["check.sh", "test script"], ["./check.sh", "npm test"]), asks);
    });
  }
});
