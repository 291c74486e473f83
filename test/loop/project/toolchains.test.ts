import assert from "node:assert/strict";
import { join } from "node:path";
import { infer } from "../../../src/loop/project/toolchains.ts";
import { type Files, folderWith } from "../../support/folders.ts";

type Row = [title: string, files: Files, expected: string[], folder?: string];

const manifest = (fields: object) => ({ "package.json": JSON.stringify(fields) });
const scripts = (texts: Record<string, string>) => manifest({ scripts: texts });
const dependent = (fields = {}) => manifest({ dependencies: { a: "1" }, ...fields });
const members = {
  "packages/app/package.json": JSON.stringify({
    name: "app",
    dependencies: { lib: "1" },
    scripts: { test: "jest" },
  }),
  "packages/lib/package.json": JSON.stringify({ name: "lib", scripts: { build: "tsc", test: "jest" } }),
};
const monorepo = { ...manifest({ workspaces: ["packages/*"] }), ...members };
const pnpmMonorepo = { ...manifest({}), "pnpm-workspace.yaml": "packages: [packages/*]", ...members };
const pyproject = (more = "") => ({ "pyproject.toml": `[project]\nname = "a"\n${more}` });
const unittest = "import unittest\n";

const checks: Row[] = [
  ["a test script", scripts({ test: "mocha" }), ["npm test"]],
  ["npm's placeholder", scripts({ test: 'echo "Error: no test specified" && exit 1' }), []],
  [
    "the other scripts",
    scripts({ test: "mocha", lint: "eslint", "type-check": "tsc", build: "vite build", dev: "vite" }),
    ["npm run lint", "npm run build", "npm run type-check", "npm test"],
  ],
  [
    "a script that the test runs",
    scripts({ pretest: "npm run lint", test: "mocha", lint: "eslint" }),
    ["npm test"],
  ],
  [
    "a test that reads the build",
    scripts({ test: "mocha build/", build: "tsc" }),
    ["npm run build && npm test"],
  ],
  ["a watcher", scripts({ test: "jest --watchAll --ci" }), ["jest --ci"]],
  [
    "a watcher with a variant",
    scripts({ test: "vitest watch", "test:run": "vitest run" }),
    ["npm run test:run"],
  ],
  ["a watcher behind a script", scripts({ test: "npm run unit", unit: "mocha -w" }), ["mocha"]],
  ["a watcher by default", scripts({ test: "ng test" }), ["ng test --watch=false"]],
  ["a watcher that is turned off", scripts({ test: "jest --watchAll=false" }), ["npm test"]],
  ["a watcher with no way out", scripts({ test: "nodemon test.js" }), []],
  ["-w for a workspace", scripts({ build: "tsc && npm run build -w a" }), ["npm run build"]],
  ["fixers", scripts({ lint: "eslint --fix . && prettier --write ." }), ["eslint . && prettier --check ."]],
  ["snapshot updates", scripts({ test: "jest -u" }), ["jest"]],
  ["a script that calls itself", scripts({ test: "npm test" }), ["npm test"]],
  ["bun", { ...scripts({ test: "vitest" }), "bun.lock": "" }, ["bun run test"]],
  ["a broken package.json", { "package.json": "{" }, []],
  [
    "a monorepo",
    monorepo,
    ["(cd packages/lib && npm run build) && (cd packages/lib && npm test) && (cd packages/app && npm test)"],
  ],
  ["a pnpm monorepo", pnpmMonorepo, ["pnpm --recursive run build && pnpm --recursive run test"]],
  ["a package in one", pnpmMonorepo, ["(cd ../lib && pnpm run build) && pnpm test"], "packages/app"],
  [
    "pytest in the settings",
    { ...pyproject("[tool.pytest]"), "tests/test_a.py": unittest },
    ["python -m pytest"],
  ],
  ["pytest in the tests", { ...pyproject(), "tests/test_a.py": "def test_a(): ..." }, ["python -m pytest"]],
  ["pytest with no test", pyproject("[tool.pytest]"), []],
  ["unittest", { ...pyproject(), "tests/test_a.py": unittest }, ["python -m unittest discover -s tests"]],
  ["Django", { ...pyproject(), "manage.py": "", "a/tests.py": unittest }, ["python manage.py test"]],
  ["a Cargo workspace", { "Cargo.toml": "[workspace]" }, ["cargo test --workspace"]],
  ["a package in a Go module", { "go.mod": "", "a/a.go": "" }, ["go test ./..."], "a"],
  ["Maven", { "pom.xml": "", mvnw: "" }, ["./mvnw -q test"]],
  ["Make", { Makefile: "test := a\nall: a\nlint check: a\n" }, ["make check"]],
  ["Make with only a build", { GNUmakefile: "main: main.c\n" }, ["make"]],
  ["Make whose default is no build", { Makefile: ".PHONY: deploy\ndeploy:\n" }, []],
  ["Make beside a manifest with no check", { ...manifest({}), Makefile: "test:\n" }, ["make test"]],
];

const setups: Row[] = [
  ["no dependencies", manifest({}), []],
  ["npm", { ...dependent(), "package-lock.json": "" }, ["npm ci --no-audit --no-fund"]],
  ["no lockfile", dependent(), ["npm install --no-package-lock --no-audit --no-fund"]],
  [
    "an install that sets up git",
    { ...dependent({ scripts: { prepare: "git config core.hooksPath hooks" } }), "yarn.lock": "" },
    ['GIT_CONFIG="$(mktemp)" yarn install --frozen-lockfile'],
  ],
  ["Yarn 2", { ...dependent(), "yarn.lock": "", ".yarnrc.yml": "" }, ["yarn install --immutable"]],
  [
    "the named tool, over a stray lockfile",
    { ...dependent({ packageManager: "pnpm@10" }), "yarn.lock": "" },
    ["pnpm install --no-frozen-lockfile"],
  ],
  [
    "a package in a monorepo",
    { ...monorepo, "yarn.lock": "" },
    ["(cd ../.. && yarn install --frozen-lockfile)"],
    "packages/app",
  ],
  [
    "a package below another that does not name it",
    { ...manifest({}), "yarn.lock": "", ...members },
    ["npm install --no-package-lock --no-audit --no-fund"],
    "packages/app",
  ],
  [
    "requirements files",
    { "requirements.txt": "a", "requirements-dev.txt": "pytest>=8", "test_a.py": "" },
    ["python -m pip install -q -r requirements.txt -r requirements-dev.txt"],
  ],
  [
    "an extra for tests",
    pyproject('[project.optional-dependencies]\ndocs = ["b"]\ntest = ["a[x]"]'),
    ["python -m pip install -q -e '.[test]'"],
  ],
  [
    "a dependency group",
    pyproject('[dependency-groups]\ndev = [\n  "a[x]>1", # "b"\n  { include-group = "c" },\n]'),
    ["python -m pip install -q -e . 'a[x]>1'"],
  ],
  ["uv", { ...pyproject(), "uv.lock": "" }, ["uv sync --locked"]],
  ["Poetry", { "pyproject.toml": "[tool.poetry]" }, ["POETRY_VIRTUALENVS_IN_PROJECT=true poetry install"]],
];

for (const [part, rows] of Object.entries({ checks, setup: setups })) {
  describe(`the inferred ${part}`, () => {
    for (const [title, files, expected, folder = ""] of rows) {
      it(`for ${title}`, () => {
        const root = folderWith(files);
        assert.deepEqual(infer({ root, cwd: join(root, folder) })?.[part as "checks" | "setup"], expected);
      });
    }
  });
}

describe("a folder with no manifest", () => {
  it("is a new project, unlike one whose toolchain is unknown", () => {
    const root = folderWith({ "README.md": "", "ruby/Gemfile": "" });
    const found = ["", "missing", "ruby"].map((folder) => infer({ root, cwd: join(root, folder) }));
    assert.deepEqual(found, [undefined, undefined, { setup: [], checks: [] }]);
  });
});
