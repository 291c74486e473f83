// Builds this system's executable, unless RALPH_EXECUTABLE names one.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { basename, delimiter, join, resolve } from "node:path";
import { execa } from "execa";
import { globSync } from "tinyglobby";
import which from "which";
import { quote } from "../../src/shell/quote.ts";
import { type Env, jsonLines, launchProgram, providers } from "../cli/launch.ts";
import { folderWith, read } from "../support/folders.ts";
import { diligent, landed, projectWith } from "../support/project.ts";
import { runCommand } from "../support/script.ts";
import { manifest, root, titlesIn } from "./package.ts";

const isWindows = process.platform === "win32";
const canConfine =
  process.platform === "darwin" || ["bwrap", "socat"].every((name) => which.sync(name, { nothrow: true }));

/** The machine's PATH. A folder that holds Node gives way to one with links to its other programs. */
function pathWithoutNode() {
  const folders = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => {
    if (!existsSync(join(folder, isWindows ? "node.exe" : "node"))) return folder;
    if (isWindows) return [];
    const links = folderWith({}, "bin-");
    for (const name of readdirSync(folder).filter((each) => !/^node(js)?$/.test(each)))
      symlinkSync(join(folder, name), join(links, name));
    return links;
  });
  return folders.join(delimiter);
}

describe("the standalone executable", () => {
  const serve = providers();
  let executable: string;
  let PATH: string;

  before(async () => {
    const build = () => execa("node", [".github/scripts/standalone.mjs", folderWith()], { cwd: root });
    executable = resolve(process.env.RALPH_EXECUTABLE ?? (await build()).stdout);
    PATH = pathWithoutNode();
    assert.equal(which.sync("node", { path: PATH, nothrow: true }), null);
  });

  function newUser() {
    const home = folderWith({ ".gitconfig": read(process.env.HOME ?? "", ".gitconfig") }, "home 家 ");
    const own = { PATH, HOME: home, USERPROFILE: home, LOCALAPPDATA: join(home, "AppData") };
    return {
      ralph: (cwd: string, args: string[], env?: Env) =>
        launchProgram(cwd, executable, args, { ...own, ...env }).ended,
      unpacked: (pattern = "**") =>
        globSync(`**/copilot-ralph/standalone/*/${pattern}`, { cwd: home, dot: true, absolute: true }),
    };
  }

  it("gives help, its version and a status without unpacking", async () => {
    const { ralph, unpacked } = newUser();
    const cwd = projectWith(["A-1"]);

    assert.match((await ralph(cwd, ["--help"])).stdout, /^Usage: copilot-ralph/);
    assert.deepEqual(await ralph(cwd, ["--version"]), {
      code: 0,
      stdout: `${manifest.version}\n`,
      stderr: "",
    });
    assert.equal(JSON.parse((await ralph(cwd, ["status", "--json"])).stdout).tasks[0].id, "A-1");
    assert.equal((await ralph(cwd, ["no-such-command"])).code, 1);
    assert.deepEqual(unpacked(), []);
  });

  it("installs the agent files without unpacking the runtime, and restores one that a cleaner took", async () => {
    const { ralph, unpacked } = newUser();
    await ralph(folderWith(), ["install-agents"]);
    rmSync(unpacked("agents/*")[0] ?? "");

    const cwd = folderWith();
    assert.equal((await ralph(cwd, ["install-agents"])).code, 0);
    assert.deepEqual(readdirSync(join(cwd, ".github/agents")), readdirSync(join(root, "agents")));
    assert.deepEqual(unpacked("node_modules/**"), []);
  });

  it("names the folder that it cannot unpack into", async () => {
    const file = join(folderWith({ file: "" }), "file");
    const env = { HOME: file, LOCALAPPDATA: file };
    const { code, stderr } = await newUser().ralph(folderWith(), ["install-agents"], env);

    assert.equal(code, 1);
    assert.match(stderr, /Could not unpack into .*standalone[^]*can be written to/);
    assert.doesNotMatch(stderr, /^\s+at /m);
  });

  it("unpacks the whole runtime when three first starts race, and never again", async () => {
    const { ralph, unpacked } = newUser();
    const { env } = await serve(diligent);
    const doctor = async () =>
      assert.match((await ralph(folderWith(), ["doctor"], env)).stdout, /Runtime +Copilot runtime \d/);
    await Promise.all([doctor(), doctor(), doctor()]);

    const runtime = `node_modules/@github/copilot-sdk-${process.platform}-${process.arch}/**`;
    const sizes = (paths: string[]) => paths.map((path) => `${basename(path)} ${statSync(path).size}`).sort();
    const original = globSync(runtime, { cwd: root, dot: true, absolute: true });
    assert.deepEqual(sizes(unpacked(runtime)), sizes(original));

    const written = () => Object.fromEntries(unpacked().map((path) => [path, statSync(path).mtimeMs]));
    const before = written();
    await doctor();
    assert.deepEqual(written(), before);
  });

  it("runs a whole plan without Node", async () => {
    const { env } = await serve(diligent);
    const cwd = projectWith(["A-1", "B-1"]);
    const { code, stdout } = await newUser().ralph(cwd, ["start", "--json"], env);

    assert.equal(code, 0, stdout);
    assert.deepEqual(landed(cwd), ["A-1", "B-1"]);
    if (canConfine) assert.match(JSON.stringify(jsonLines(stdout)), /"commands":\{"kind":"confined"\}/);
  });

  it("lets a confined command read its unpacked files, and not change them", async function () {
    if (!canConfine) this.skip();
    const { ralph, unpacked } = newUser();
    const jar = () => unpacked("dist/vendor/**/*.jar")[0] ?? "";
    const { env, requests } = await serve((seen) =>
      seen.role === "executor" && seen.step === 0
        ? runCommand(`test -r ${quote(jar())} && echo "$JAVA_TOOL_OPTIONS"; echo changed >${quote(jar())}`)
        : diligent(seen),
    );
    assert.equal((await ralph(projectWith(["A-1"]), ["start"], env)).code, 0);

    const [result = ""] = requests.flatMap(({ results }) => results);
    assert.ok(result.includes(`-javaagent:${jar()}`), result);
    assert.match(result, /Read-only file system|Operation not permitted/);
    assert.notEqual(readFileSync(jar(), "utf8"), "changed\n");
  });

  it("comes with the licences of Node, the runtime and what is bundled", () => {
    const titles = titlesIn(readFileSync(`${executable}.THIRD-PARTY-NOTICES.txt`, "utf8"));
    const runtime = `@github/copilot-sdk-${process.platform}-${process.arch}`;
    for (const name of ["Node.js", runtime, "@github/copilot-sdk", "commander"])
      assert.ok(titles.includes(name), name);
  });
});
