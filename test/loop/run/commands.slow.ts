import assert from "node:assert/strict";
import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { openSandbox } from "../../../src/shell/sandbox.ts";
import { withVariables } from "../../shell/commands.ts";
import { folderWith, git, read } from "../../support/folders.ts";
import { diligent, eventsOf, person, projectWith, run } from "../../support/project.ts";
import { startProvider } from "../../support/provider-server.ts";
import { call, finish, runCommand, withLenientReviewer, writeFile } from "../../support/script.ts";

/** The Executor runs each command in a reply of its own, and then finishes. */
const running = (...commands: string[]) =>
  withLenientReviewer(({ step }) => {
    const command = commands[step];
    return command === undefined ? [writeFile(`after-${step}`, ""), finish()] : runCommand(command);
  });

describe("a host that the user has refused", () => {
  it("is not asked about again in that task, but is in the next", async () => {
    const site = await startProvider(() => "");
    const script = withLenientReviewer(({ step, task }) =>
      step < 2 ? call("fetch_url", { url: `${site.url}/${step}` }) : [writeFile(`${task}`, ""), finish()],
    );
    const { ask, asked } = person({ host: ["no", "no"] });
    await run(projectWith(["A-1", "A-2"]), script, { ask }).finally(() => site.close());
    assert.deepEqual(
      asked.map((question) => "task" in question && question.task),
      ["A-1", "A-2"],
    );
  });
});

describe("a model's commands without a sandbox", () => {
  it("run when allowed, pipes and redirects included, and each other part is refused by name", async () => {
    const [cwd, outside] = [projectWith(["A-1"]), folderWith()];
    const refused = [
      `git status; touch ${outside}/a`,
      `echo $(touch ${outside}/b)`,
      `seq 1 > ${outside}/c`,
      "git push",
    ];
    const result = await run(cwd, running("seq 3 | tail -1 > last", "sh check.sh 2>&1 | head", ...refused), {
      allowCommand: "seq",
    });
    assert.deepEqual([result.refused, read(cwd, "last"), readdirSync(outside)], [refused, "3\n", []]);
  });

  it("do not include the install that a manifest of its own implies", async () => {
    const install = "npm install --no-package-lock --no-audit --no-fund";
    const script = withLenientReviewer(({ step }) =>
      step > 0
        ? [call("delete_file", { path: "package.json" }), writeFile("a", ""), finish()]
        : [writeFile("package.json", '{ "dependencies": { "a": "file:a" } }'), runCommand(install)],
    );
    assert.deepEqual((await run(projectWith(["A-1"]), script)).refused, [install]);
  });

  it("include the install that the project implies", async () => {
    const install = "npm install --no-package-lock --no-audit --no-fund";
    const files = { "package.json": '{ "dependencies": { "a": "file:a" } }', "a/package.json": "{}" };
    const [ran] = eventsOf(await run(projectWith(["A-1"], files), running(install)), "tool.finished");
    assert.deepEqual([ran?.subject, ran?.ok], [install, true]);
  });

  it("are approved once, always or not at all, and the answers are remembered", async () => {
    const cwd = projectWith(["A-1", "A-2"]);
    const { ask, asked } = person({
      "command-policy": ["ask"],
      command: ["once", "no, b is mine", "always"],
    });
    const first = await run(cwd, running("touch a", "touch b", "mkdir c", "mkdir d"), { ask, task: "A-1" });
    const second = await run(cwd, running("mkdir e"), { ask });
    assert.deepEqual([first.refused, second.refused], [["touch b"], []]);
    assert.match(JSON.stringify(first.requests), /The user says: no, b is mine/);
    assert.deepEqual(
      asked.map((question) =>
        "commands" in question ? question.commands : "command" in question && question.command,
      ),
      [["sh check.sh"], "touch a", "touch b", "mkdir c"],
    );
  });

  it("see no provider key or git credential, and none reaches the journal", async () => {
    const cwd = projectWith(["A-1"]);
    git(cwd, "config", "http.extraHeader", "Authorization: hidden-credential");
    const result = await withVariables({ COPILOT_PROVIDER_API_KEY: "hidden-provider-key" }, () =>
      run(cwd, running("env", "git config --list"), { allowAllCommands: true }),
    );
    const told = JSON.stringify([result.requests, result.events]);
    assert.match(told, /CI=1[^]*user\.name/);
    assert.doesNotMatch(told, /hidden-(credential|provider)/);
  });
});

describe("a run in the sandbox", () => {
  before(async function () {
    const sandbox = await openSandbox({ cwd: folderWith(), allowedHosts: [] });
    if ("close" in sandbox) await sandbox.close();
    else this.skip();
  });

  it("asks nothing, and confines the model's commands, the checks and the hooks", async () => {
    const outside = folderWith();
    const cwd = projectWith(["A-1"], {
      "hooks/pre-commit": "#!/bin/sh\nsh hooked.sh\n",
      "hooked.sh": "",
      "check.sh": `touch ${outside}/check; true`,
    });
    chmodSync(join(cwd, "hooks/pre-commit"), 0o755);
    git(cwd, "commit", "--all", "--amend", "--no-edit");
    git(cwd, "config", "core.hooksPath", "hooks");
    const script = running(
      `touch ${outside}/model ${cwd}/model`,
      `echo 'touch ${outside}/hook; touch ran; git add ran' > hooked.sh`,
    );
    const { ask, asked } = person({ "command-policy": [] });
    const result = await run(cwd, script, { sandbox: true, ask });
    assert.deepEqual(
      [result.exitCode, asked, readdirSync(outside), git(cwd, "status", "--short")],
      [0, [], [], ""],
    );
    assert.equal(git(cwd, "ls-files", "ran"), "ran");
  });

  it("runs a red check outside it when the user says so", async () => {
    const cwd = projectWith(["A-1"], { "check.sh": `touch ${folderWith()}/database` });
    const { ask, asked } = person({ "red-check": ["unconfined"] });
    const result = await run(cwd, diligent, { sandbox: true, ask });
    assert.deepEqual([result.exitCode, asked.length], [0, 1]);
  });
});
