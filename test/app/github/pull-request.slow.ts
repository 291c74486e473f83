import assert from "node:assert/strict";
import { chmodSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import which from "which";
import { wordOutcome } from "../../../src/app/wording/summaries.ts";
import { folderWith, git, read, write } from "../../support/folders.ts";
import { diligent, type Extras, landed, planText, projectWith, run } from "../../support/project.ts";
import { finish, runCommand, type Script } from "../../support/script.ts";
import { until } from "../../support/until.ts";
import { HOME, SERVER, TOKEN, useGitHub } from "./github.ts";

const BRANCH = "ralph/sample";
const pr = { pr: true };

function hook(gitDir: string, name: string, script: string) {
  write(gitDir, { [`hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(gitDir, "hooks", name), 0o755);
  return () => rmSync(join(gitDir, "hooks", name));
}

describe("start --pr", () => {
  const on = useGitHub();

  it("pushes its own branch alone, runs no hook, and opens a pull request that closes the issue", async () => {
    const { github } = on;
    const request = `## Request\n\nFrom the GitHub issue ${HOME}/issues/7\n\n## Overview`;
    const cwd = github.host(projectWith([], { "PRD.md": planText(["A-1"]).replace("## Overview", request) }));
    git(cwd, "tag", "--annotate", "--message=Mine", "v1");
    git(cwd, "config", "push.followTags", "true");
    hook(join(cwd, ".git"), "pre-push", "touch hooked");
    const snooping: Script = (seen) =>
      seen.role === "executor" && seen.step === 0 ? runCommand("env | grep ^GH_ | rev") : diligent(seen);

    const result = await run(cwd, snooping, { ...pr, allowAllCommands: true });
    const [pull] = github.pulls;
    assert.deepEqual([result.exitCode, result.pullRequest], [0, `${HOME}/pull/1`]);
    assert.ok(wordOutcome(result).some(({ items }) => items.includes(`${HOME}/pull/1`)));
    assert.deepEqual(
      [github.refs(), landed(github.bare, BRANCH), landed(github.bare)],
      [["main", BRANCH], ["A-1"], []],
    );
    assert.deepEqual([pull?.title, pull?.baseRefName, pull?.isDraft], ["Sample", "main", false]);
    assert.match(
      pull?.body ?? "",
      /Closes acme\/app#7\n[^]*Every task is done[^]*\| A-1: Write part a-1 \| done/,
    );
    assert.ok(!existsSync(join(cwd, "hooked")));
    const seen = result.requests.flatMap(({ results }) => results).join();
    assert.ok(seen.includes("=TSOH_HG") && !seen.includes(Array.from(TOKEN).toReversed().join("")));
  });

  it("keeps one pull request, a draft until every task is done, across clones", async () => {
    const { github } = on;
    const cwd = github.host(projectWith(["A-1", "A-2"]));
    github.open({ headRefName: `stranger:${BRANCH}` });
    await run(cwd, diligent, { ...pr, until: "A-1" });
    const pull = github.pulls[1] ?? assert.fail();
    assert.equal(pull.isDraft, true);

    pull.body = `Mine.\n\n${pull.body}`;
    const second = await run(github.clone("--depth=1"), diligent, pr);
    assert.deepEqual([...new Set(second.requests.map(({ task }) => task))], ["A-2"]);
    assert.deepEqual([github.pulls.length, pull.isDraft], [2, false]);
    assert.match(pull.body, /^Mine\.[^]*2 of 2 tasks closed/);

    write(cwd, { "PRD.md": planText(["A-1", "A-2", "A-3"]) });
    const stuck = await run(cwd, () => finish("blocked", `See ${cwd}/app.txt`), pr);
    assert.deepEqual([stuck.outcome, stuck.pullRequest, pull.isDraft], ["blocked", pull.url, true]);
    assert.deepEqual(landed(cwd), ["A-1", "A-2"]);
    assert.match(pull.body, /A-3: .*See \.\/app\.txt/);

    pull.state = "MERGED";
    assert.match(
      (await run(cwd, diligent, pr)).reason,
      /has been merged in .*pull\/2, and PRD\.md has open tasks/,
    );
  });

  it("loses nothing when a push or the pull request is refused", async () => {
    const { github } = on;
    const cwd = github.host(projectWith(["A-1"]));
    const unhook = hook(github.bare, "pre-receive", "echo Frozen for the release; exit 1");
    const refused = await run(cwd, diligent, pr);
    assert.deepEqual([refused.exitCode, landed(cwd), github.refs()], [1, ["A-1"], ["main"]]);
    assert.match(refused.reason, /safe in this clone.*start again with --pr[^]*Frozen for the release/);

    unhook();
    github.refusal = "GitHub Actions is not permitted to create pull requests";
    assert.match((await run(cwd, diligent, pr)).reason, /could not be opened[^]*not permitted/);
    github.refusal = undefined;
    const { exitCode, requests } = await run(cwd, diligent, pr);
    assert.deepEqual(
      [exitCode, requests, landed(github.bare, BRANCH), github.pulls.length],
      [0, [], ["A-1"], 1],
    );
  });

  it("never overwrites what another has pushed", async () => {
    const { github } = on;
    const cwd = github.host(projectWith(["A-1"]));
    const theirs = git(github.bare, "commit-tree", "-p", "main", "-m", "Theirs", "main^{tree}");
    const racing: Script = (seen) => (git(github.bare, "branch", "--force", BRANCH, theirs), diligent(seen));
    const remedy = /git pull --rebase origin ralph\/sample/;
    assert.match((await run(cwd, racing, pr)).reason, remedy);
    assert.match((await run(cwd, diligent, pr)).reason, remedy);
    assert.equal(git(github.bare, "rev-parse", BRANCH), theirs);
  });

  it("finds what would fail before the first request, and leaves the checkout as it was", async () => {
    const cwd = projectWith(["A-1"]);
    const refusal = async (extras: Extras = {}) => {
      const { exitCode, requests, reason } = await run(cwd, diligent, { ...pr, ...extras });
      assert.deepEqual([exitCode, requests, git(cwd, "branch")], [1, [], "* main"]);
      return reason;
    };
    assert.match(await refusal(), /no remote named origin.*git remote add/);
    on.github.host(cwd);
    assert.match(await refusal({ branch: "main" }), /main is the default branch/);
    git(cwd, "config", "remote.origin.pushurl", folderWith());
    assert.match(await refusal(), /origin does not take your pushes/);
    delete process.env.GH_TOKEN;
    assert.match(await refusal(), /not signed in/);
  });

  it("proposes the current branch of a fork, with its LFS objects", async function () {
    if (!which.sync("git-lfs", { nothrow: true })) this.skip();
    const { github } = on;
    const cwd = github.host(projectWith(["A-1"], { ".gitattributes": "A-1.txt filter=lfs -text\n" }));
    git(cwd, "lfs", "install", "--local");
    git(cwd, "switch", "--quiet", "--create", "mine");
    git(cwd, "remote", "set-url", "origin", `${SERVER}/ada/app.git`);
    git(cwd, "config", `url.${pathToFileURL(github.bare).href}.insteadOf`, `${SERVER}/ada/app.git`);

    assert.equal((await run(cwd, diligent, pr)).outcome, "complete");
    assert.deepEqual(
      github.pulls.map(({ owner, headRefName }) => [owner, headRefName]),
      [["ada", "mine"]],
    );
    const [, id = ""] = /sha256:(\w+)/.exec(git(github.bare, "show", "mine:A-1.txt")) ?? [];
    assert.equal(read(github.bare, `lfs/objects/${id.slice(0, 2)}/${id.slice(2, 4)}/${id}`), "A-1\n");
  });

  it("ends a push that hangs when it is stopped", async () => {
    const { github } = on;
    const cwd = github.host(projectWith(["A-1"]));
    hook(github.bare, "pre-receive", "touch reached; sleep 600");
    const stop = new AbortController();
    const finished = run(cwd, diligent, { ...pr, signal: stop.signal });
    await until("the push arrives", () => existsSync(join(github.bare, "reached")));
    stop.abort();
    const { outcome, reason } = await finished;
    assert.deepEqual([outcome, github.pulls], ["cancelled", []]);
    assert.match(reason, /Start again with --pr/);
  });

  it("pushes nothing without the option, or with nothing to propose", async () => {
    const { github } = on;
    const cwd = github.host(projectWith(["A-1"]));
    await run(cwd, diligent);
    assert.deepEqual([github.refs(), landed(github.bare)], [["main"], []]);

    git(cwd, "push", "--quiet", "origin", "main");
    assert.match((await run(cwd, diligent, pr)).reason, /nothing that main lacks/);
    assert.deepEqual([github.refs(), github.pulls], [["main"], []]);
  });
});
