// `npm run package:standalone [folder]`: the executable for this system. It is a copy of the Node that runs
// this script, made into a single executable application.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { chmod, copyFile, cp, mkdtemp, readFile, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import * as esbuild from "esbuild";
import { inject } from "postject";
import { glob } from "tinyglobby";
import { bundling, vendored } from "./bundling.mjs";
import { bundledPackages, noticeOf, NOTICES, notices } from "./notices.mjs";

const NAMES = {
  "linux-x64": "copilot-ralph-linux-x64",
  "darwin-arm64": "copilot-ralph-macos-arm64",
  "darwin-x64": "copilot-ralph-macos-x64",
  "win32-x64": "copilot-ralph.exe",
};

const system = `${process.platform}-${process.arch}`;
const runtimePackage = `node_modules/@github/copilot-sdk-${system}`;
const { version } = JSON.parse(await readFile("package.json", "utf8"));

async function build(folder, scratch) {
  checkSystem();
  const own = await packAll({ ...vendored, ...(await inPlace(["package.json", "LICENSE", "agents/*"])) });
  const runtime = await packAll(await inPlace([`${runtimePackage}/**`]));
  const { outputFiles, metafile } = await bundle();
  const executable = join(scratch, NAMES[system]);
  await injectIntoNode(await blobOf(outputFiles[0].text, assetsOf(own, runtime), scratch), executable);

  const target = join(folder, NAMES[system]);
  await cp(executable, target);
  await writeFile(`${target}.${NOTICES}`, await noticesOf(metafile));
  console.log(target);
}

function checkSystem() {
  if (!NAMES[system])
    throw new Error(`Executables are built on ${Object.keys(NAMES).join(", ")}, not ${system}.`);
  if (!existsSync(runtimePackage))
    throw new Error(`There is no ${runtimePackage}. Run \`npm ci --include=optional\`.`);
  const isShared = ([name, value]) => name.startsWith("node_shared") && String(value) === "true";
  if (Object.entries(process.config.variables).some(isShared))
    throw new Error("This Node needs libraries that users may lack. Build with one from nodejs.org.");
}

async function inPlace(patterns) {
  const paths = await glob(patterns, { dot: true });
  return Object.fromEntries(paths.sort().map((path) => [path, path]));
}

function packAll(sources) {
  const pack = async ([path, source]) => ({
    path,
    mode: (await stat(source)).mode & 0o111 ? 0o755 : 0o644,
    gzipped: await promisify(gzip)(await readFile(source)),
  });
  return Promise.all(Object.entries(sources).map(pack));
}

/** What src/cli/standalone-files.ts unpacks from. */
function assetsOf(own, runtime) {
  const files = [...own, ...runtime];
  const hash = createHash("sha256");
  for (const { path, gzipped } of files) hash.update(path).update(gzipped);
  const id = `${version}-${hash.digest("hex").slice(0, 12)}`;
  return [
    ["contents", JSON.stringify({ id, own, runtime }, ["id", "own", "runtime", "path", "mode"])],
    ...files.map(({ path, gzipped }) => [path, gzipped]),
  ];
}

function bundle() {
  return esbuild.build({
    ...bundling,
    entryPoints: ["src/cli/main.ts"],
    format: "cjs",
    write: false,
    external: ["koffi"],
    inject: ["src/cli/standalone-files.ts"],
    define: { "import.meta.url": "unpacked.url", __filename: "unpacked.filename" },
    plugins: [fixedVersion],
  });
}

/** Every command asks for the version, and reading it from package.json would unpack. */
const fixedVersion = {
  name: "fixed-version",
  setup: (build) =>
    build.onLoad({ filter: /src[\\/]cli[\\/]version\.ts$/ }, () => ({
      contents: `export const version = () => ${JSON.stringify(version)};`,
    })),
};

async function blobOf(script, assets, scratch) {
  const config = {
    main: "copilot-ralph.cjs",
    output: "blob",
    assets: Object.fromEntries(assets.map(([name], index) => [name, `asset-${index}`])),
    useCodeCache: true,
    disableExperimentalSEAWarning: true,
  };
  for (const [name, content] of assets) await writeFile(join(scratch, config.assets[name]), content);
  await writeFile(join(scratch, config.main), script);
  await writeFile(join(scratch, "sea.json"), JSON.stringify(config));
  execFileSync(process.execPath, ["--experimental-sea-config", "sea.json"], { cwd: scratch, stdio: "pipe" });
  return readFile(join(scratch, config.output));
}

async function injectIntoNode(blob, executable) {
  const isMac = process.platform === "darwin";
  await copyFile(process.execPath, executable);
  await chmod(executable, 0o755);
  if (isMac) execFileSync("codesign", ["--remove-signature", executable]);
  await inject(executable, "NODE_SEA_BLOB", blob, {
    sentinelFuse: "NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2",
    machoSegmentName: "NODE_SEA",
  });
  // Apple silicon runs nothing unsigned, and takes an ad hoc signature.
  if (isMac) execFileSync("codesign", ["--sign", "-", executable]);
}

async function noticesOf(metafile) {
  const nodeLicence = ["LICENSE", "../LICENSE", "../share/doc/nodejs/LICENSE"]
    .map((path) => join(dirname(process.execPath), path))
    .find((path) => existsSync(path));
  if (!nodeLicence) throw new Error("This Node came without its LICENSE. Build with one from nodejs.org.");
  const fromFile = async (title, path) => ({ title, text: await readFile(path, "utf8") });
  const inRuntime = await glob(`${runtimePackage}/**/*LICENSE*`);
  return notices([
    ...[...bundledPackages(metafile), runtimePackage].map(noticeOf),
    ...(await Promise.all(inRuntime.map((path) => fromFile(path.replace("node_modules/", ""), path)))),
    await fromFile(`Node.js ${process.versions.node}`, nodeLicence),
  ]);
}

const scratch = await mkdtemp(join(tmpdir(), "ralph-standalone-"));
try {
  await build(process.argv[2] ?? "dist/standalone", scratch);
} finally {
  await rm(scratch, { recursive: true, force: true });
}
