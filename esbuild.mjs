// Every bundle lies two levels below the package root, as the sources in src/*/ do, so that one relative
// URL finds agents/ and dist/vendor/ from either.
import { chmod, cp, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import * as esbuild from "esbuild";
import { bundling, vendored } from "./.github/scripts/bundling.mjs";
import { noticesIn } from "./.github/scripts/notices.mjs";

const watch = process.argv.includes("--watch");
const shared = watch ? { ...bundling, minify: false, sourcemap: true, logLevel: "info" } : bundling;

// Splitting keeps the engine from being compiled until it is needed, and esbuild splits only ES modules.
// Each chunk is then turned into CommonJS, which VS Code requires and Node loads faster.
const asCommonJs = {
  name: "as-commonjs",
  setup: (build) =>
    build.onEnd(async ({ metafile }) => {
      for (const path of Object.keys(metafile?.outputs ?? {}).filter((name) => /\.c?js$/.test(name))) {
        const { code } = await esbuild.transform(await readFile(path), {
          format: "cjs",
          platform: "node",
          minify: !watch,
          sourcefile: "chunk.js",
          supported: { "dynamic-import": false },
          define: { "import.meta.url": "importMetaUrl" },
          banner: '"use strict"; const importMetaUrl = require("node:url").pathToFileURL(__filename).href;',
        });
        await writeFile(path, code);
      }
    }),
};

// In CommonJS, each `import * as vscode` would copy every name of the API. Through one module, that happens once.
const oneVscodeImport = {
  name: "one-vscode-import",
  setup(build) {
    build.onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === "api" ? { path, external: true } : { path, namespace: "api" },
    );
    build.onLoad({ filter: /./, namespace: "api" }, () => ({ contents: 'export * from "vscode";' }));
  },
};

const extension = {
  entryPoints: ["src/vscode/extension.ts"],
  // Modules share a chunk when the same entry points reach them. With every file importing this one, all that
  // activation needs is one chunk.
  inject: ["src/vscode/extension.ts"],
  outdir: "dist/extension",
  outExtension: { ".js": ".cjs" },
  format: "esm",
  splitting: true,
  external: ["koffi"],
  plugins: [oneVscodeImport, asCommonJs],
};

const node = {
  entryPoints: { cli: "src/cli/main.ts", index: "src/index.ts" },
  outdir: "dist/node",
  format: "esm",
  splitting: true,
  external: ["koffi"],
  inject: [".github/scripts/installed-sdk.mjs"],
  define: { __filename: "installedSdk.filename" },
  plugins: [oneVscodeImport, asCommonJs],
};

const only = process.argv.find((argument) => ["extension", "node"].includes(argument));
const bundles = Object.entries({ extension, node }).filter(([name]) => !only || name === only);

for (const [path, source] of Object.entries(vendored)) await cp(source, path);
for (const [name, own] of bundles) {
  const options = { ...shared, ...own, plugins: [...own.plugins, noticesIn(`dist/${name}`)] };
  await rm(`dist/${name}`, { recursive: true, force: true });
  if (watch) await (await esbuild.context(options)).watch();
  else await esbuild.build(options);
}
if (only !== "extension") {
  await mkdir("dist/node", { recursive: true });
  await writeFile("dist/node/package.json", '{ "type": "commonjs" }\n');
  if (!watch) await chmod("dist/node/cli.js", 0o755);
}
