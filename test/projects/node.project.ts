import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import type { RequestListener } from "node:http";
import { join } from "node:path";
import { withVariables } from "../shell/commands.ts";
import { type Files, folderWith, git, read } from "../support/folders.ts";
import { landed } from "../support/project.ts";
import { runCommand, writeFile } from "../support/script.ts";
import { attempts, catchesThenLands, inOneShell, json, plan, project, serving } from "./real-project.ts";

const tarballs = new Map(
  ["first", "second"].map((name) => {
    const cwd = folderWith({
      "package/package.json": json({ name, version: "1.0.0" }),
      "package/index.js": "",
    });
    return [name, execFileSync("tar", ["cz", "package"], { cwd })];
  }),
);

const registry: RequestListener = ({ url = "", headers }, response) => {
  const name = url.split("/")[1] ?? "";
  const tarball = tarballs.get(name);
  if (!tarball || url.endsWith(".tgz")) return void response.writeHead(tarball ? 200 : 404).end(tarball);
  const shasum = createHash("sha1").update(tarball).digest("hex");
  const dist = { tarball: `http://${headers.host}/${name}/-/${name}-1.0.0.tgz`, shasum };
  const versions = { "1.0.0": { name, version: "1.0.0", dist } };
  response.setHeader("content-type", "application/json");
  response.end(json({ name, "dist-tags": { latest: "1.0.0" }, versions }));
};

/** A project that has been installed from a registry of its own, which is there for as long as `use` takes. */
function withRegistry<T>(files: Files, tool: string, use: (cwd: string) => Promise<T>) {
  return serving(registry, (url) =>
    withVariables({ npm_config_registry: `${url}/`, YARN_REGISTRY: `${url}/` }, async () => {
      const settings = { ".npmrc": `registry=${url}/\n`, ".yarnrc": `registry "${url}/"\n` };
      return use(await project({ ...files, ...settings }, `${tool} install`));
    }),
  );
}

describe("npm workspaces with TypeScript, husky and lint-staged", () => {
  const tsconfig = json({
    compilerOptions: {
      outDir: "dist",
      rootDir: "src",
      declaration: true,
      module: "nodenext",
      types: [],
      lib: ["es5"],
    },
    include: ["src"],
  });
  const member = (name: string, more: object) =>
    json({ name, version: "1.0.0", main: "dist/index.js", ...more });
  const made = () =>
    project(
      {
        ".gitignore": "node_modules\ndist\n",
        "package.json": json({
          private: true,
          workspaces: ["packages/*"],
          scripts: { prepare: "husky" },
          "lint-staged": { "*.ts": "prettier --write" },
        }),
        ".husky/pre-commit": "npx lint-staged\n",
        "packages/sum/package.json": member("sum", { scripts: { build: "tsc" } }),
        "packages/sum/tsconfig.json": tsconfig,
        "packages/sum/src/index.ts": "export const sum = (a: number, b: number) => a + b;\n",
        "packages/app/package.json": member("app", {
          dependencies: { sum: "1.0.0" },
          scripts: { build: "tsc", test: "tsx test.ts" },
        }),
        "packages/app/tsconfig.json": tsconfig,
        "packages/app/src/index.ts": 'import { sum } from "sum";\nexport const three = sum(1, 2);\n',
        "packages/app/test.ts":
          'import { three } from "./src";\nif (three !== 3) throw new Error("not three");\n',
      },
      "npm install -D --no-audit --prefer-offline typescript@7 tsx@4 husky@9 lint-staged@15 prettier@3 && npm run prepare",
    );

  inOneShell("is built in order, checked and formatted by its hook, with no install", [], async (shell) => {
    const cwd = await made();
    const path = "packages/sum/src/index.ts";
    const { setup } = await catchesThenLands(
      cwd,
      {
        path,
        broken: "export const sum = (a: number, b: number) => a - b;\n",
        mended: "export const sum=(a:number,b:number)=>b+a",
        check:
          "(cd packages/sum && npm run build) && (cd packages/app && npm run build) && (cd packages/app && npm test)",
      },
      shell,
    );
    assert.equal(read(cwd, path), "export const sum = (a: number, b: number) => b + a;\n");
    assert.deepEqual(setup, []);
  });
});

for (const tool of ["npm", "pnpm", "yarn"]) {
  describe(`a monorepo on ${tool}`, () => {
    const probes = [`${tool} --version`];
    const files = {
      ".gitignore": "node_modules\ndist\n",
      "package.json": json({ private: true, ...(tool !== "pnpm" && { workspaces: ["packages/*"] }) }),
      ...(tool === "pnpm" && { "pnpm-workspace.yaml": "packages:\n  - packages/*\n" }),
      "packages/sum/package.json": json({
        name: "sum",
        version: "1.0.0",
        main: "dist/index.js",
        scripts: { build: "mkdir -p dist && cp index.js dist" },
      }),
      "packages/sum/index.js": "exports.three = 3;\n",
      "packages/app/package.json": json({
        name: "app",
        version: "1.0.0",
        dependencies: { sum: tool === "pnpm" ? "workspace:*" : "1.0.0", first: "1.0.0" },
        scripts: { test: "node --test" },
      }),
      "packages/app/PRD.md": plan(["T-1", "T-2"]),
      "packages/app/index.js": 'require("first");\nexports.three = require("sum").three;\n',
      "packages/app/index.test.js": 'require("assert").equal(require(".").three, 3);\n',
    };

    inOneShell("is checked against the workspace's own packages, offline", probes, async (shell) => {
      const cwd = await withRegistry(files, tool, async (made) => made);
      const check =
        tool === "pnpm"
          ? "pnpm --recursive run build && pnpm --recursive run test"
          : `(cd packages/sum && ${tool} run build) && (cd packages/app && ${tool} test)`;
      const change = {
        path: "packages/sum/index.js",
        broken: "exports.three = 4;\n",
        mended: "exports.three = 1 + 2;\n",
      };
      assert.deepEqual((await catchesThenLands(cwd, { ...change, check }, shell)).setup, []);
    });

    inOneShell("lets a task in one package add a dependency, which the next one has", probes, (shell) =>
      withRegistry(files, tool, async (root) => {
        const source = `require("second");\n${files["packages/app/index.js"]}`;
        const calls = [
          [runCommand(`${tool} add second`), writeFile("index.js", source)],
          [writeFile("b.js", "")],
        ];
        const outcome = await attempts(join(root, "packages/app"), calls, shell);
        assert.deepEqual(
          [outcome.exitCode, outcome.red, landed(root)],
          [0, [], ["T-1", "T-2"]],
          outcome.story,
        );
        assert.match(git(root, "show", "--stat", "HEAD~"), /lock/);

        // The checkout now declares a package that its node_modules lacks.
        const again = await attempts(root, [[writeFile("c.js", "")]], shell);
        assert.deepEqual([again.exitCode, again.red], [0, []], again.story);
      }),
    );
  });
}
