import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { planOf } from "../../src/plan/parse.ts";
import type { Change } from "../../src/repo/change.ts";
import { land } from "../../src/repo/landing.ts";
import { PlanSource } from "../../src/repo/plan-source.ts";
import { findRepo, requireReady, tipOf } from "../../src/repo/repo.ts";
import { Workspaces } from "../../src/repo/workspaces.ts";
import { plainShell } from "../../src/shell/bash.ts";
import { type Files, git, repoWith, write } from "../support/folders.ts";

export const planFiles = {
  "PRD.md": "# Feature: Counting\n\n## Tasks\n\n### T-1: One\n\nAdd one.\n\n### T-2: Two\n\nAdd two.\n",
  "PROGRESS.md": "# Progress Log\n\n## Tasks\n\n- [ ] T-1: One\n- [ ] T-2: Two\n\n## Blockers\n\n## Notes\n",
};

export function projectWith(files: Files = {}, prefix?: string) {
  return repoWith({ ...planFiles, "a.txt": "a\n", "b.txt": "b\n", ...files }, prefix);
}

export async function repoOf(root: string) {
  const repo = await findRepo(root);
  assert.ok(repo);
  return repo;
}

export async function sourceOf(root: string, plan = "PRD.md", signal?: AbortSignal) {
  const repo = { ...(await repoOf(root)), signal };
  return PlanSource.open(repo, await requireReady(repo), join(root, plan), plan);
}

export async function statesOf(source: PlanSource) {
  return planOf(await source.read()).tasks.map((task) => task.status);
}

/** A run up to the moment when a model would start work. */
export async function begin(
  root: string,
  { plan = "PRD.md", shell = plainShell, signal = new AbortController().signal } = {},
) {
  const source = await sourceOf(root, plan, signal);
  const { repo } = source;
  const workspaces = await Workspaces.open(source, shell);
  const workspace = await workspaces.acquire();
  const base = await tipOf(repo, source.branch);
  await workspace.checkout(base);
  return {
    repo,
    source,
    workspaces,
    workspace,
    base,
    change: (files: Files) => {
      write(workspace.root, files);
      return workspace.snapshot(base);
    },
    land: (change: Change, key = "T-1") => {
      const marks = [{ key, status: "done" as const }];
      return land(source, { onto: change.base, commit: change.commit, message: `feat: ${key}`, marks });
    },
  };
}

export function changedBy(root: string, commit: string) {
  const lines = git(
    root,
    "-c",
    "core.quotePath=false",
    "show",
    "--format=",
    "--name-only",
    "--no-renames",
    commit,
  );
  return lines.split("\n").filter(Boolean);
}

export function statusOf(root: string) {
  return git(root, "status", "--porcelain", "--untracked-files=all");
}

export function commitFiles(root: string, files: Files) {
  write(root, files);
  git(root, "add", "--", ...Object.keys(files));
  git(root, "commit", "--quiet", "--message", "By the user", "--", ...Object.keys(files));
  return git(root, "rev-parse", "HEAD");
}

export function writeScript(root: string, path: string, body: string) {
  write(root, { [path]: `#!/bin/sh\n${body}\n` });
  chmodSync(join(root, path), 0o755);
}

export function isInstalled(program: string) {
  return spawnSync(program, ["-?"]).error === undefined;
}
