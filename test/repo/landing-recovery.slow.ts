import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import which from "which";
import { recoverLanding } from "../../src/repo/landing.ts";
import { acquireLock } from "../../src/repo/lock.ts";
import { folderWith, git, read, write } from "../support/folders.ts";
import { begin, planFiles, projectWith, statesOf, statusOf, writeScript } from "./project.ts";

const lander = fileURLToPath(new URL("lander.ts", import.meta.url));
const usersWork = "MM b.txt\n?? notes.txt";

/** `aroundMerge` is shell that stands in for the merge, which it runs as `merge`. `midMerge` runs as z.txt is written. */
async function killedLanding({ aroundMerge = "merge", midMerge = ":" }) {
  const root = projectWith({ ".gitattributes": "z.txt filter=pause\n", "gone.txt": "1\n", "z.txt": "z\n" });
  const run = await begin(root);
  rmSync(join(run.workspace.root, "gone.txt"));
  const change = await run.change({ "a.txt": "new\n", "new/one.txt": "1\n", "z.txt": "new\n" });
  write(root, { "b.txt": "staged\n" });
  git(root, "add", "b.txt");
  write(root, { "b.txt": "unstaged\n", "notes.txt": "mine\n" });

  const bin = folderWith();
  const real = `'${which.sync("git")}' "$@"`;
  const script = `case "$*" in *--ff-only*) export MERGER=$$; ${aroundMerge.replace("merge", real)};; *) exec ${real};; esac`;
  writeScript(bin, "git", script);
  git(root, "config", "filter.pause.smudge", `${midMerge}; cat`);
  const env = { ...process.env, PATH: bin + delimiter + process.env.PATH };
  const { signal } = spawnSync(process.execPath, ["--import=tsx", lander, root, change.base, change.commit], {
    env,
  });
  assert.equal(signal, "SIGKILL");
  git(root, "config", "--unset", "filter.pause.smudge");
  await acquireLock(run.repo.stateDir, { face: "test", plan: "PRD.md", runId: "next" });
  return { ...run, root, work: change };
}

function assertTidy(root: string, status = usersWork) {
  const files = readdirSync(join(root, ".git"), { recursive: true, encoding: "utf8" });
  assert.deepEqual(
    files.filter((name) => name.endsWith(".lock")),
    [],
  );
  assert.equal(statusOf(root), status);
  assert.deepEqual([git(root, "show", ":b.txt"), read(root, "b.txt")], ["staged", "unstaged\n"]);
}

describe("after kill -9, a landing", () => {
  it("is undone when only its tick was staged", async () => {
    const { root, repo, base } = await killedLanding({ aroundMerge: "kill -9 $LANDER" });
    await recoverLanding(repo);
    assertTidy(root);
    assert.deepEqual(
      [git(root, "rev-parse", "HEAD"), read(root, "PROGRESS.md")],
      [base, planFiles["PROGRESS.md"]],
    );
  });

  it("is ticked on disk when its commit was made", async () => {
    const { root, repo, source } = await killedLanding({ aroundMerge: "merge; kill -9 $LANDER" });
    await recoverLanding(repo);
    assertTidy(root);
    assert.deepEqual(await statesOf(source), ["done", "pending"]);
  });

  it("is waited for when its merge outlives the run", async () => {
    const midMerge = "kill -9 $LANDER; until [ -e .git/go ]; do sleep 0.02; done";
    const { root, repo, source } = await killedLanding({ midMerge });
    const recovery = recoverLanding(repo);
    write(root, { ".git/go": "" });
    await recovery;
    assertTidy(root);
    assert.deepEqual([await statesOf(source), read(root, "z.txt")], [["done", "pending"], "new\n"]);
  });

  it("is undone when its merge died among the files, and can then be made again", async () => {
    const { root, repo, work, land } = await killedLanding({ midMerge: "kill -9 $LANDER -$MERGER" });
    assert.deepEqual([existsSync(join(root, ".git/index.lock")), read(root, "a.txt")], [true, "new\n"]);
    await recoverLanding(repo);
    assertTidy(root);
    assert.equal(existsSync(join(root, "new")), false);
    assert.equal((await land(work)).kind, "landed");
    assertTidy(root);
  });

  it("leaves alone a half-landed file that the user has edited since", async () => {
    const { root, repo } = await killedLanding({ midMerge: "kill -9 $LANDER -$MERGER" });
    write(root, { "a.txt": "ne" });
    await recoverLanding(repo);
    assertTidy(root, ` M a.txt\n${usersWork}`);
    assert.equal(read(root, "a.txt"), "ne");
  });
});
