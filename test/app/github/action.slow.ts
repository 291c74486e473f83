import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "yaml";
import { folderWith, git, read } from "../../support/folders.ts";
import { diligent, landed, planText, projectWith } from "../../support/project.ts";
import { startProvider } from "../../support/provider-server.ts";
import type { Script } from "../../support/script.ts";
import { until } from "../../support/until.ts";
import { SERVER, TOKEN, useGitHub } from "./github.ts";

const actionPath = fileURLToPath(new URL("../../..", import.meta.url));
const action: {
  inputs: Record<string, { default?: string }>;
  runs: { steps: { id: string; run: string; env?: Record<string, unknown> }[] };
} = parse(read(actionPath, "action.yml"));

/** These two install packages. `npm test` has built the CLI already. */
const INSTALLING = ["build", "sandbox"];

/** Runs the action's steps in a clone, as a runner with a home of its own would. */
function runner(cwd: string, inputs: Record<string, string>, providerUrl = "") {
  const valueOf = (name: string): string =>
    ({ "github.server_url": SERVER, "github.token": TOKEN })[name] ??
    inputs[name.replace("inputs.", "")] ??
    expand(action.inputs[name.replace("inputs.", "")]?.default ?? "");
  const expand = (value: unknown) =>
    String(value).replaceAll(/\$\{\{ (\S+) \}\}/g, (_, name) => valueOf(name));
  const machine = {
    ...process.env,
    GH_TOKEN: undefined,
    GH_HOST: undefined,
    HOME: folderWith(),
    GITHUB_ACTION_PATH: actionPath,
    GITHUB_SERVER_URL: SERVER,
    COPILOT_PROVIDER_BASE_URL: providerUrl,
  };
  let [pid, log] = [0, ""];
  const finished = (async () => {
    for (const step of action.runs.steps.filter(({ id }) => !INSTALLING.includes(id))) {
      const own = Object.fromEntries(
        Object.entries(step.env ?? {}).map(([name, value]) => [name, expand(value)]),
      );
      const shell = ["--noprofile", "--norc", "-eo", "pipefail", "-c", step.run];
      const child = spawn("bash", shell, {
        cwd,
        env: { ...machine, ...own },
        detached: true,
        stdio: ["ignore", "pipe", "pipe"],
      });
      pid = child.pid ?? assert.fail();
      for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (log += chunk));
      const [code] = await once(child, "close");
      if (code !== 0) return { code, log };
    }
    return { code: 0, log };
  })();
  return { finished, lose: () => process.kill(-pid, "SIGKILL") };
}

describe("action.yml", () => {
  it("splices no expression into a script", () => {
    assert.deepEqual(
      action.runs.steps.filter(({ run }) => run.includes("${{")),
      [],
    );
  });
});

describe("the action's steps", () => {
  const on = useGitHub();

  it("give each plan one pull request and each task one commit, though a runner is lost", async () => {
    const { github } = on;
    const [first, second] = ["plans/a/PRD.md", "plans/$(touch spliced) b/PRD.md"];
    github.host(
      projectWith([], {
        [first]: planText(["A-1", "A-2"]).replace("Sample", "First"),
        [second]: planText(["B-1"]).replace("Sample", "Second"),
      }),
    );
    let isDoomed = true;
    const script: Script = (seen) =>
      isDoomed && seen.task === "A-2" ? { trouble: "silent" } : diligent(seen);
    const provider = await startProvider(script);
    const start = (plan: string, cwd = github.clone("--depth=1")) =>
      runner(
        cwd,
        { plan, model: "scripted", arguments: "--no-sandbox\n--check=sh check.sh\n" },
        provider.url,
      );

    const other = github.clone("--depth=1");
    const [doomed, beside] = [start(first), start(second, other)];
    try {
      await until("the second task is under way", () => provider.requests.some(({ task }) => task === "A-2"));
      await until("the first is pushed", () => github.refs().includes("ralph/first"));
      doomed.lose();
      isDoomed = false;
      for (const { code, log } of await Promise.all([start(first).finished, beside.finished])) {
        assert.equal(code, 0, log);
        assert.match(log, /^::stop-commands::(.+)\n[^]*Pull request +http\S+\/pull\/\d[^]*\n::\1::\n$/);
      }
    } finally {
      await provider.close();
    }

    assert.deepEqual(
      [landed(github.bare, "ralph/first"), landed(github.bare, "ralph/second")],
      [["A-1", "A-2"], ["B-1"]],
    );
    assert.equal(
      provider.requests.filter(({ task, role }) => task === "A-1" && role === "executor").length,
      1,
    );
    assert.deepEqual(github.pulls.map(({ title, isDraft }) => `${title} ${isDraft}`).toSorted(), [
      "First false",
      "Second false",
    ]);
    assert.equal(git(github.bare, "log", "-1", "--format=%an", "ralph/first"), "github-actions[bot]");
    assert.ok(!existsSync(join(other, "spliced")));
  });

  it("refuse a checkout that holds a token", async () => {
    const cwd = projectWith(["A-1"]);
    git(cwd, "config", `http.${SERVER}/.extraheader`, "AUTHORIZATION: basic c3RhbmQtaW4=");
    const { code, log } = await runner(cwd, {}).finished;
    assert.equal(code, 1);
    assert.match(log, /^::error::.*persist-credentials: false/);
  });
});
