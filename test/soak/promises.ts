// What must hold after every kill, and at the end of every plan.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { RunEvent } from "../../src/loop/run/events.ts";
import { folderWith, git, read } from "../support/folders.ts";
import { until } from "../support/until.ts";
import { marked, signal } from "./processes.ts";
import { finalFiles, taskIds, taskPaths } from "./project.ts";

export interface Request {
  at: number;
  role: string;
  task: string;
}

const isOurs = (path: string) => path === "PROGRESS.md" || taskPaths.includes(path);
const lines = (text: string) => text.split("\n").filter(Boolean);
const pathsIn = (folder: string) => readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
const ticksIn = (progress: string) => (progress.match(/(?<=^- \[x\] )[\w-]+/gm) ?? []).sort();

/** Every file in the checkout that no task changes, and how each is staged. */
export function usersWork(root: string) {
  const files = pathsIn(root).filter(
    (path) => !path.startsWith(".git/") && !isOurs(path) && lstatSync(join(root, path)).isFile(),
  );
  return {
    files: Object.fromEntries(files.map((path) => [path, readFileSync(join(root, path), "latin1")])),
    index: lines(git(root, "ls-files", "--stage")).filter((line) => !isOurs(line.split("\t")[1] ?? "")),
    config: read(root, ".git/config"),
  };
}

export type UsersWork = ReturnType<typeof usersWork>;

/** A draft of PROGRESS.md may lie there until the next start, so further files are judged at the end. */
export function assertUsersWorkIntact(root: string, before: UsersWork) {
  const now = usersWork(root);
  const files = Object.fromEntries(Object.keys(before.files).map((path) => [path, now.files[path]]));
  assert.deepEqual({ ...now, files }, before, "The user's work has changed.");
}

/** With none of them left, nothing can write later. */
export async function assertNoProcessLeft(mark: string) {
  await until("every process has ended", () => marked(mark).length === 0, 5000).catch(() => {
    const left = marked(mark);
    for (const { pid } of left) signal(pid, "SIGKILL");
    assert.deepEqual(left, [], "Processes outlived the run.");
  });
}

export function landedTasks(root: string, commit = "main") {
  return lines(git(root, "log", "--format=%(trailers:key=Ralph-Task,valueonly)", commit)).sort();
}

export function assertTicksAreEarned(root: string) {
  const landed = landedTasks(root);
  assert.deepEqual(ticksIn(git(root, "show", "main:PROGRESS.md")), landed, "Ticks and commits differ.");
  const progress = read(root, "PROGRESS.md");
  assert.deepEqual(progress.match(/(?<=^- \[.\] )[\w-]+/gm), taskIds, "PROGRESS.md is not whole.");
  const unearned = ticksIn(progress).filter((id) => !landed.includes(id));
  assert.deepEqual(unearned, [], "A task is ticked that has not landed.");
}

/** A start that lived long enough to read the plan found ticked exactly what had landed. */
export function assertFoundAsLanded(events: RunEvent[], landed: string[]) {
  const tasks = events.find((event) => event.type === "plan.read")?.tasks;
  const done = tasks?.filter(({ status }) => status === "done").map(({ id }) => id);
  if (done) assert.deepEqual(done.sort(), landed, "The start found other ticks than commits.");
}

export function assertHistoryIsSound(root: string) {
  assert.deepEqual(landedTasks(root), taskIds.toSorted(), "Not every task has exactly one commit.");
  const commits = lines(git(root, "rev-list", "main")).slice(0, -1);
  assert.equal(commits.length, taskIds.length - 1, "Only the test-first pair shares a commit.");
  for (const commit of commits) {
    const changed = lines(git(root, "show", "--format=", "--name-only", "--no-renames", commit));
    assert.ok(changed.every(isOurs), `${commit} holds more than its task: ${changed.join(", ")}`);
    assert.deepEqual(ticksIn(git(root, "show", `${commit}:PROGRESS.md`)), landedTasks(root, commit));
    const input = execFileSync("git", ["archive", commit], { cwd: root });
    execFileSync("bash", ["-c", "tar x && bash check.sh"], { cwd: folderWith(), input });
  }
  for (const [path, text] of Object.entries(finalFiles)) assert.equal(read(root, path), text, path);
  git(root, "fsck", "--no-dangling");
}

export function assertNothingToCleanUp(root: string, before: UsersWork, temp: string) {
  assert.deepEqual(usersWork(root), before, "The checkout holds stray files.");
  assert.equal(git(root, "status", "--porcelain", "--", "PROGRESS.md", ...taskPaths), "");
  const refs = lines(git(root, "for-each-ref", "--format=%(refname)"));
  const strays = [
    ...refs.filter((ref) => ref !== "refs/heads/main" && !ref.startsWith("refs/ralph/workspaces/")),
    ...pathsIn(join(root, ".git")).filter((path) =>
      /\.lock$|\.tmp-|^ralph\/(lock|landing|scratch\/|work\/)/.test(path),
    ),
    ...readdirSync(temp),
  ];
  assert.ok(strays.length === 0, `Left behind: ${strays.join(", ")}`);
}

/** Requests for work that had been reported or reviewed, and had not been sent back since. */
export function repeatedRequests(requests: Request[], events: RunEvent[]) {
  return requests.filter(({ at, role, task }) => {
    const settles = role === "executor" ? "task.reported" : "review.finished";
    const last = events.findLast(
      (event) =>
        event.at <= at && (event.type === settles || event.type === "task.sent-back") && event.task === task,
    );
    return last?.type === settles;
  });
}
