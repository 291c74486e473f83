import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { folderWith, read } from "../support/folders.ts";
import { writeFile } from "../support/script.ts";
import { until } from "../support/until.ts";
import { jsonLines, launch, never, PROMISE, providers, ralph } from "./launch.ts";

const RUN = ["run", "--no-sandbox"];

describe("copilot-ralph run", () => {
  const serve = providers();

  it("shows the model's text and tool calls as plain text, and closes with a summary", async () => {
    const { env, requests } = await serve(({ step }) =>
      step === 0
        ? { text: "On \u001B]0;title\u0007it\u001B[2J.", calls: [writeFile("a.txt", "a")] }
        : "<promise>DONE</promise>",
    );
    const cwd = folderWith({ "task.md": "Write a.txt", "system.txt": "End with {{PROMISE}}." });
    const options = [
      "--promise",
      "DONE",
      "--system-prompt-file",
      "system.txt",
      "--system-prompt-mode",
      "replace",
    ];
    const { code, stdout } = await ralph(
      folderWith(),
      [...RUN, "task.md", "--working-dir", cwd, ...options],
      {
        ...env,
        COPILOT_MODEL: "from-env",
      },
    );

    assert.equal(code, 0);
    assert.match(stdout, /^Iteration 1 of 10 \(from-env\)\nOn it\.\n› write_file a\.txt\n<promise>DONE/);
    assert.match(stdout, /The model gave the promise[^]*Cost .* Requests: 2/);
    assert.equal(read(cwd, "a.txt"), "a");
    assert.match(requests[0].brief, /Write a\.txt/);
    assert.match(requests[0].instructions, /^End with DONE\./);
  });

  it("runs a command line of the older tool on Azure, and exits 4 at the limit", async () => {
    const { url, raw } = await serve(() => "Not yet.");
    const { code, stdout, stderr } = await ralph(
      folderWith(),
      `--no-color run Go -m 2 -t 1H --model mine --streaming false --log-level debug --session-id= --system-prompt=
        --azure-endpoint ${new URL(url).origin}/ --azure-api-key azure-secret --azure-api-version 2025-01-01
        --azure-wire-api completions`.split(/\s+/),
      { COPILOT_MODEL: "from-env" },
    );
    assert.equal(code, 4, stderr);
    assert.deepEqual(
      raw.map(({ url, headers, body }) => [url, headers["api-key"], body.model]),
      Array(2).fill([
        "/openai/deployments/mine/chat/completions?api-version=2025-01-01",
        "azure-secret",
        "mine",
      ]),
    );
    assert.doesNotMatch(stdout + stderr, /azure-secret/);
  });

  it("reads each spelling of --streaming, and a dry run sends and writes nothing", async () => {
    const { env, requests } = await serve(() => PROMISE);
    const cwd = folderWith();
    const spellings = { "--streaming=false Go": "false", "--streaming Go": "true", "Go --streaming": "true" };
    await Promise.all(
      Object.entries(spellings).map(async ([words, streaming]) => {
        const keyed = { ...env, COPILOT_PROVIDER_API_KEY: "a-secret-key" };
        const { stdout } = await ralph(cwd, ["run", "--dry-run", "--json", ...words.split(" ")], keyed);
        const [{ exitCode, dryRun }] = jsonLines(stdout);
        assert.deepEqual([exitCode, dryRun.prompt, dryRun.settings.streaming], [0, "Go", streaming]);
        assert.doesNotMatch(stdout, /a-secret-key/);
      }),
    );
    assert.deepEqual([requests, readdirSync(cwd)], [[], []]);
  });

  it("exits 3 when its time is up", async () => {
    const { env } = await serve(never);
    const { code, stdout } = await ralph(
      folderWith(),
      [...RUN, "Go on", "--timeout", "200ms", "--json"],
      env,
    );
    assert.deepEqual([code, jsonLines(stdout).at(-1).outcome], [3, "timed-out"]);
  });

  it("exits 1 with the remedy for a wrong key, an unknown model and a server that is down", async () => {
    const { env } = await serve(({ model }) => ({ trouble: model === "a" ? "sign-in" : "unknown-model" }));
    const down = await serve(never);
    await down.close();
    const cases = [
      ["a", { ...env, COPILOT_PROVIDER_API_KEY: "wrong-key" }, /401.*Check the key/],
      ["b", env, /404.*--model/],
      ["c", down.env, /Check that the server is running/],
    ] as const;
    await Promise.all(
      cases.map(async ([model, env, remedy]) => {
        const { code, stderr } = await ralph(folderWith(), [...RUN, "Go on", "--model", model], env);
        assert.equal(code, 1);
        assert.match(stderr, remedy);
      }),
    );
  });

  it("stops cleanly on SIGINT, SIGTERM and SIGHUP", async function () {
    if (process.platform === "win32") this.skip();
    await Promise.all(
      (["SIGINT", "SIGTERM", "SIGHUP"] as const).map(async (signal) => {
        const { env, requests } = await serve(never);
        const { child, ended } = launch(folderWith(), [...RUN, "Go on", "--json"], env);
        await until("the model is asked", () => requests.length > 0);
        child.kill(signal);
        const { code, stdout } = await ended;
        assert.deepEqual([code, jsonLines(stdout).at(-1).outcome], [2, "cancelled"]);
      }),
    );
  });

  it("stops quietly when its reader has gone", async () => {
    const { env } = await serve(never);
    const { child, ended } = launch(folderWith(), [...RUN, "Go on"], env);
    child.stdout.destroy();
    const { code, stderr } = await ended;
    assert.deepEqual([code, stderr], [2, ""]);
  });
});
