import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { commandLine } from "../../src/cli/command-line.ts";
import { COMMANDS } from "../../src/cli/command-table.ts";
import { COMMON_FLAGS } from "../../src/cli/flags.ts";
import { folderWith, read } from "../support/folders.ts";
import { diligent, planText, projectWith } from "../support/project.ts";
import { CLI, type Env, jsonLines, launchProgram, providers, ralph } from "./launch.ts";

const fromRoot = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

/** Runs the CLI, and gives the names of the chunks that it loaded, one a line. */
async function withLoadedFiles(cwd: string, args: string[], env: Env) {
  const folder = folderWith({
    "spy.cjs": `process.on("exit", () => {
      const names = Object.keys(require.cache).map((path) => require("node:path").basename(path));
      require("node:fs").writeFileSync(__dirname + "/loaded", names.join("\\n"));
    });`,
  });
  const spy = ["--require", join(folder, "spy.cjs")];
  const { code } = await launchProgram(cwd, process.execPath, [...spy, CLI, ...args], env).ended;
  return { code, loaded: read(folder, "loaded") };
}

describe("the command line", () => {
  const serve = providers();
  const cwd = folderWith({ "PRD.md": planText(["A-1", "B-1"]) });

  it("shows a command's options, defaults and examples", async () => {
    const { code, stdout } = await ralph(cwd, ["run", "--help"]);
    assert.equal(code, 0);
    assert.match(stdout, /-m, --max-iterations <number>[^-]+Default: 10\./);
    assert.match(stdout, /--no-sandbox/);
    assert.match(stdout, /Examples:\n {2}copilot-ralph run /);
    assert.doesNotMatch(stdout, /--jobs/);
  });

  it("prints the package's version", async () => {
    const { version } = JSON.parse(fromRoot("package.json"));
    for (const { stdout } of await Promise.all([
      ralph(cwd, ["--version"]),
      ralph(cwd, ["version", "--short"]),
    ]))
      assert.equal(stdout, `${version}\n`);
  });

  it("gives the status without the SDK, the loop or git", async () => {
    const { code, loaded } = await withLoadedFiles(cwd, ["status"], { PATH: "" });
    assert.equal(code, 0);
    assert.match(loaded, /^status-/m);
    assert.doesNotMatch(loaded, /^(dist|start)-/m);
  });

  it("runs a plan without loading what only a terminal, GitHub or MCP needs", async () => {
    const { env } = await serve(diligent);
    const { code, loaded } = await withLoadedFiles(projectWith(["A-1"]), ["start", "--no-sandbox"], env);
    assert.equal(code, 0);
    assert.match(loaded, /^start-/m);
    assert.doesNotMatch(loaded, /^(live-list|wrap|asker|pull-request|execa|role-servers)-/m);
  });

  const refusals: [args: string[], cause: RegExp][] = [
    [["start", "--job", "2"], /Unknown option '--job'[^]*--jobs[^]*start --help/],
    [["strat"], /Unknown command 'strat'[^]*start/],
    [["run", "fix", "the", "bug"], /Put quotes around/],
    [["run", "Go on", "--timeout", "30"], /--timeout is "30", but must be a duration with its unit/],
    [["run", " "], /The prompt is empty/],
    [["run", "tsak.md"], /tsak\.md does not exist/],
    [["status", "--working-dir", "nowhere"], /nowhere does not exist/],
    [["start", "--provider", "openai"], /has no address\. Give --base-url/],
    [["run", "Go on", "--no-sandbox"], /GitHub Copilot is out of reach.*--base-url/],
  ];
  it("refuses bad input with the cause, the remedy and no stack, and still ends its JSON", async () => {
    await Promise.all(
      refusals.map(async ([args, cause]) => {
        const { code, stdout, stderr } = await ralph(cwd, [...args, "--json"]);
        assert.equal(code, 1, args.join(" "));
        assert.match(stderr, cause);
        assert.doesNotMatch(stderr, /\n +at /);
        const { type, outcome, reason, usage } = jsonLines(stdout).at(-1);
        assert.deepEqual(
          [type, outcome, `${reason}\n`, usage.requests],
          ["run.finished", "failed", stderr, 0],
        );
      }),
    );
  });

  it("does not quote the value of a mistyped option", async () => {
    const { stdout, stderr } = await ralph(cwd, ["run", "Go on", "--azure-api-kye=secret-value"]);
    assert.match(stderr, /--azure-api-kye/);
    assert.doesNotMatch(stdout + stderr, /secret-value/);
  });

  it("hides a provider's key in JSON as it does in text", async () => {
    const key = "sk-pasted-0123456789";
    const leaky = folderWith({ "PRD.md": planText([{ id: "A-1", title: `Use ${key}` }]) });
    for (const args of [["status"], ["status", "--json"], ["start", "--dry-run", "--json"]]) {
      const { stdout } = await ralph(leaky, args, { OPENAI_API_KEY: key });
      assert.match(stdout, /Use \*\*\*/);
      assert.ok(!stdout.includes(key), args.join(" "));
    }
  });

  it("suggests commands that carry the user's flags, but not their key", () => {
    const flags = {
      model: "my model",
      check: ["a", "b"],
      sandbox: false,
      azureApiKey: "secret",
      plan: "x.md",
    };
    assert.equal(commandLine("skip", "A;B", flags), "copilot-ralph skip 'A;B' --plan x.md");
    assert.equal(
      commandLine("start", undefined, flags),
      "copilot-ralph start --model 'my model' --check a --check b --no-sandbox --azure-api-key YOUR_KEY --plan x.md",
    );
  });

  it("has every command and flag in its manual", () => {
    const manual = fromRoot("docs/cli.md");
    const flags = [...COMMON_FLAGS, ...COMMANDS.flatMap((row) => row.flags ?? [])].map(({ long }) => long);
    const names = COMMANDS.map(({ usage }) => `\`${usage.split(" ")[0]}`);
    const missing = [...names, ...flags].filter((word) => !new RegExp(`${word}[\` ]`).test(manual));
    assert.deepEqual(missing, []);
  });
});
