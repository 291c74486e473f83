// Every bundle lies two levels below the package root, as the sources in src/*/ do, so that one relative
// URL finds agents/ and dist/vendor/ from either.
import { chmod, cp, rm } from "node:fs/promises";
import * as esbuild from "esbuild";

const watch = process.argv.includes("--watch");
const shared = {
  bundle: true,
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  minify: !watch,
  sourcemap: watch,
  logLevel: watch ? "info" : "warning",
};

const extension = {
  ...shared,
  entryPoints: ["src/vscode/extension.ts"],
  outfile: "dist/extension/extension.cjs",
  format: "cjs",
  external: ["vscode", "koffi"],
  define: { "import.meta.url": "importMetaUrl" },
  banner: { js: 'const importMetaUrl = require("node:url").pathToFileURL(__filename).href;' },
};

const node = {
  ...shared,
  entryPoints: { cli: "src/cli/main.ts", index: "src/index.ts" },
  outdir: "dist/node",
  format: "esm",
  splitting: true,
  external: ["@github/copilot-sdk"],
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
};

const only = process.argv.find((argument) => ["extension", "node"].includes(argument));
const bundles = Object.entries({ extension, node }).filter(([name]) => !only || name === only);

const vendored = [
  "seccomp/x64/apply-seccomp",
  "seccomp/arm64/apply-seccomp",
  "java-proxy-agent/srt-proxy-agent.jar",
];
for (const file of vendored)
  await cp(`node_modules/@anthropic-ai/sandbox-runtime/vendor/${file}`, `dist/vendor/${file}`);
for (const [name, options] of bundles) {
  await rm(`dist/${name}`, { recursive: true, force: true });
  if (watch) await (await esbuild.context(options)).watch();
  else await esbuild.build(options);
}
if (!watch && only !== "extension") await chmod("dist/node/cli.js", 0o755);
