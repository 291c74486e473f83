// A plan on a small disk of its own, which fills up at one moment after another. Mounting it needs root.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { folderWith } from "../support/folders.ts";
import { startProvider } from "../support/provider-server.ts";
import { model, newProject } from "./project.ts";
import * as promised from "./promises.ts";
import { type Launch, start } from "./start.ts";

const diskBytes = 6 * 2 ** 20;
const moments = [
  "launch",
  "run.preflight",
  "iteration.started",
  "tool.started",
  "check.started",
  "review.finished",
  "landing",
  "task.landed",
];

/** Undefined where this user may not mount one. */
export function mountSmallDisk() {
  const disk = folderWith({}, "disk-");
  const { status } = spawnSync("mount", ["-t", "tmpfs", "-o", `size=${diskBytes}`, "tmpfs", disk]);
  return status === 0 ? disk : undefined;
}

export async function assertSurvivesFullDisk(cli: string, disk: string) {
  const provider = await startProvider(model);
  try {
    const [root, temp] = [join(disk, "project"), join(disk, "tmp")];
    execFileSync("cp", ["-a", newProject(), root]);
    mkdirSync(temp);
    const env = {
      TMPDIR: temp,
      XDG_CACHE_HOME: join(disk, "cache"),
      COPILOT_PROVIDER_BASE_URL: provider.url,
    };
    const launch = { cli, root, flags: ["--allow-all-commands"], env };
    const before = promised.usersWork(root);
    for (const moment of moments) {
      await assertStopsClearly(launch, moment, join(disk, "filler"));
      promised.assertTicksAreEarned(root);
      promised.assertUsersWorkIntact(root, before);
    }
    const { exitCode, stderr } = await start(launch, undefined);
    assert.equal(exitCode, 0, stderr);
    promised.assertHistoryIsSound(root);
    promised.assertNothingToCleanUp(root, before, temp);
  } finally {
    await provider.close();
    spawnSync("umount", ["--lazy", disk]);
  }
}

async function assertStopsClearly(launch: Launch, after: string, filler: string) {
  const fill = () => assert.throws(() => appendFileSync(filler, Buffer.alloc(diskBytes)), { code: "ENOSPC" });
  const { exitCode, stderr } = await start(launch, { after, delayMs: 0, instead: fill });
  rmSync(filler, { force: true });
  assert.match(`${exitCode} ${stderr}`, /^1 The disk is full/, `Full after ${after}: ${exitCode} ${stderr}`);
}
