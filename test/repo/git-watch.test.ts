import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gitAnswer, tryGit } from "../../src/repo/git.ts";
import { platform } from "../../src/shell/platform.ts";
import { folderWith, git, read } from "../support/folders.ts";
import { until } from "../support/until.ts";
import { begin, projectWith, statusOf, writeScript } from "./project.ts";

/** A program that never ends, not even when it is asked to. */
function hangingProgram() {
  const folder = folderWith();
  writeScript(folder, "hang", `trap '' TERM\necho $$ > '${folder}/pid'\nexec sleep 600`);
  const pid = () => existsSync(join(folder, "pid")) && Number(read(folder, "pid"));
  return {
    path: join(folder, "hang"),
    started: () => until("the program runs", pid),
    ended: () => until("the program has ended", async () => !(await platform.startOf(Number(pid())))),
  };
}

describe("a git that hangs", () => {
  it("in signing ends on stop, with its signer, and nothing lands", async () => {
    const [root, signer, stop] = [projectWith(), hangingProgram(), new AbortController()];
    const { base, change, land } = await begin(root, { signal: stop.signal });
    git(root, "config", "commit.gpgSign", "true");
    git(root, "config", "gpg.program", signer.path);
    const landing = land(await change({ "a.txt": "new\n" }));
    await signer.started();
    stop.abort();
    await assert.rejects(landing, /git commit-tree was stopped/);
    await signer.ended();
    assert.deepEqual([git(root, "rev-parse", "HEAD"), statusOf(root)], [base, ""]);
  });

  it("in a partial clone's fetch ends on stop, with the fetch", async () => {
    const [root, remote, stop] = [folderWith(), hangingProgram(), new AbortController()];
    const origin = projectWith({ "far/away.txt": "far\n" });
    git(origin, "config", "uploadpack.allowFilter", "true");
    git(root, "clone", "--quiet", "--filter=blob:none", "--sparse", pathToFileURL(origin).href, ".");
    git(root, "config", "remote.origin.uploadpack", remote.path);
    const beginning = begin(root, { signal: stop.signal });
    await remote.started();
    stop.abort();
    await assert.rejects(beginning, /git read-tree was stopped/);
    await remote.ended();
  });

  it("is given up at its time limit, with the remedy", async () => {
    const site = { root: projectWith(), settings: [`gpg.program=${hangingProgram().path}`] };
    const signing = tryGit(site, ["commit-tree", "-S", "-m", "Signed", "HEAD^{tree}"], { limitMs: 200 });
    await assert.rejects(signing, /did not end within 200ms\. It may wait for a passphrase/);
  });

  it("and is killed has not answered no", async () => {
    const site = { root: projectWith(), settings: ["alias.die=!kill -KILL $PPID"] };
    await assert.rejects(gitAnswer(site, ["die"]), /git die was ended by SIGKILL/);
  });
});
