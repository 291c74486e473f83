import assert from "node:assert/strict";
import { join } from "node:path";
import { outline } from "../../../src/agent/tools/list-files.ts";
import { folderWith, git } from "../../support/folders.ts";
import { workspaceWith } from "./use.ts";

const numbered = (count: number) => Array.from({ length: count }, (_, n) => `line ${n + 1}\n`).join("");

describe("read_file", () => {
  it("pages through a long file, naming the next offset", async () => {
    const { call } = workspaceWith({ f: numbered(2500) });
    assert.match(
      await call("read_file", { path: "f" }),
      /line 2000\n\[Lines 1-2000 of 2500. Next offset: 2001.]$/,
    );
    assert.match(await call("read_file", { path: "f" }, 20), /^line 1\nline 2\n.*offset: 3/);
    assert.equal(await call("read_file", { path: "f", offset: "2500", limit: null }), "line 2500");
    await assert.rejects(call("read_file", { path: "f", offset: 2501 }), /only 2500 lines/);
  });

  it("shows a long paragraph whole, and cuts a minified file", async () => {
    const { call } = workspaceWith({ "a.md": `# A\n${"x".repeat(9000)}`, "b.js": "y".repeat(1e6) });
    assert.equal((await call("read_file", { path: "a.md" })).length, 9004);
    assert.equal(await call("read_file", { path: "b.js" }, 100), `${"y".repeat(100)}…`);
  });

  it("says why there is nothing to show", async () => {
    const { call } = workspaceWith({ empty: "", "src/logo.png": new Uint8Array([137, 0, 1]) });
    assert.match(await call("read_file", { path: "empty" }), /is empty/);
    await assert.rejects(call("read_file", { path: "src/logo.png" }), /not a text file/);
    await assert.rejects(call("read_file", { path: "src" }), /list_files/);
    await assert.rejects(call("read_file", { path: "nope" }), /does not exist/);
  });
});

describe("list_files", () => {
  const files = {
    ".gitignore": "*.log\n/dist\n",
    "a.log": "",
    "app/[id]/page.ts": "",
    "dist/out.js": "",
    "node_modules/x/index.js": "",
    "src/.gitignore": "gen/\n!keep.log\n",
    "src/a.ts": "",
    "src/b.log": "",
    "src/dist/b.ts": "",
    "src/gen/c.ts": "",
    "src/keep.log": "",
  };

  it("leaves out what git leaves out, by nested .gitignore files too", async () => {
    const { root, call } = workspaceWith(files);
    const withoutGit = await call("list_files");
    git(root, "init", "--quiet");
    const others = ["ls-files", "--others", "--exclude-standard", "--exclude=node_modules"];
    assert.equal(withoutGit, git(root, ...others));
    assert.equal(await call("list_files", { glob: "src" }), git(root, ...others, "src"));
  });

  it("lists an ignored folder that is named, although it holds a file that keeps it in git", async () => {
    const { call } = workspaceWith({ "logs/.gitignore": "*\n!.gitignore\n", "logs/a.log": "" });
    assert.equal(await call("list_files", { glob: "logs" }), "logs/.gitignore\nlogs/a.log");
  });

  it("takes globs as models write them", async () => {
    const { root, call } = workspaceWith(files);
    const globs = {
      "*.ts": "app/[id]/page.ts\nsrc/a.ts\nsrc/dist/b.ts",
      "./src/*.ts": "src/a.ts",
      "src/**/*.{ts,tsx}": "src/a.ts\nsrc/dist/b.ts",
      "src/dist/": "src/dist/b.ts",
      "page.ts": "app/[id]/page.ts",
      "app/[id]": "app/[id]/page.ts",
      "app/[id]/*.ts": "app/[id]/page.ts",
      [`${root}/src/*.ts`]: "src/a.ts",
      "node_modules/x/**": "node_modules/x/index.js",
      "*.py": "No file matches.",
    };
    for (const [glob, listed] of Object.entries(globs))
      assert.equal(await call("list_files", { glob }), listed, glob);
    assert.match(await call("list_files", {}, 30), /There are more/);
  });

  it("folds a tree of 20,000 files into counts", () => {
    const paths = Array.from({ length: 20_000 }, (_, n) => `packages/p${n % 20}/d${n % 400}/f${n}.js`);
    const lines = outline(["README.md", ...paths], 300);
    assert.deepEqual([lines.length, ...lines.slice(0, 2)], [21, "README.md", "packages/p0/ (1000 files)"]);
  });
});

describe("search", () => {
  it("takes patterns as models write them", async () => {
    const { call } = workspaceWith({ "a.js": "one\r\n  app.get('/Health')\r\n", "b.bin": "\0app.get(" });
    for (const pattern of ["app\\.get", "app.get(", "app.put(|app.get(", "(?i)health", "'\\)$"])
      assert.equal(await call("search", { pattern }), "a.js:2: app.get('/Health')", pattern);
  });

  it("stops at a hundred hits, and shows a long line around its hit", async () => {
    const { call } = workspaceWith({ a: numbered(500), b: `${"x".repeat(9000)}needle${"x".repeat(9000)}` });
    assert.match(await call("search", { pattern: "line" }), /a:100: line 100\n\[There are more/);
    assert.match(await call("search", { pattern: "needle" }), /^b:1: …x+needlex{1,240}…$/);
  });

  it("gives up on a pattern that backtracks for ever", async () => {
    const { call } = workspaceWith({ a: `${"a".repeat(60)}!` });
    await assert.rejects(call("search", { pattern: "^(a+)+$" }), /takes too long/);
  });

  it("finds the one failure in a 5 MB log, which can then be read but not written", async () => {
    const half = "ok - a test that passes\n".repeat(110_000);
    const logs = folderWith({ "1.log": `${half}not ok - the sum\n\0\n${half}` });
    const { call } = workspaceWith({}, () => ({ readable: [logs] }));
    const path = join(logs, "1.log");
    for (const glob of [path, join(logs, "*.log")])
      assert.equal(await call("search", { pattern: "^not ok", glob }), `${path}:110001: not ok - the sum`);
    assert.match(await call("read_file", { path, offset: 110_001, limit: 1 }), /^not ok - the sum\n/);
    await assert.rejects(call("write_file", { path, content: "" }), /outside/);
  });
});
