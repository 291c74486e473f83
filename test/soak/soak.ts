// Kills the real CLI at seeded random instants, and starts it again each time: npm run test:soak -- --kills 20 --seed 1
// A seed fixes the choice of instants, though not how far the machine has come by each.
import assert from "node:assert/strict";
import { createHash, randomInt } from "node:crypto";
import { parseArgs } from "node:util";
import prettyMs from "pretty-ms";
import type { RunEvent } from "../../src/loop/run/events.ts";
import { openSandbox } from "../../src/shell/sandbox.ts";
import { messageOf } from "../../src/user-error.ts";
import { folderWith } from "../support/folders.ts";
import { startProvider } from "../support/provider-server.ts";
import { assertSurvivesFullDisk, mountSmallDisk } from "./full-disk.ts";
import { model, newProject, taskOf } from "./project.ts";
import * as promised from "./promises.ts";
import { installCli, type Kill, type Launch, start } from "./start.ts";

/** Where kills are aimed. A moment that is listed twice is hit twice as often. */
const moments = [
  "launch",
  "run.started",
  "run.preflight",
  "iteration.started",
  "tool.started",
  "task.reported",
  "task.step",
  "check.started",
  "check.finished",
  "task.sent-back",
  "task.set-aside",
  "review.finished",
  "review.finished",
  "landing",
  "landing",
  "landing",
  "task.landed",
  "task.landed",
];
const longestDelaysMs = [0, 20, 100, 400, 1500];
/** A kill can fall between an answer's event and its record. */
const repeatsPerKill = 0.01;
const mark = `RALPH_SOAK_${process.pid}`;

const { kills, seed } = readOptions();
const cli = installCli();
const canConfine = await sandboxWorks();
const beganAt = Date.now();
const tally = {
  passed: 0,
  failed: 0,
  kills: 0,
  wholeTree: 0,
  plans: 0,
  confined: 0,
  requests: 0,
  repeats: 0,
};
const killsAfter = new Map<string, number>();
const sentBackBy = new Map<string, number>();
let draws = 0;

console.log(`Seed ${seed}, ${kills} kills`);
do await soakOnePlan();
while (tally.kills < kills && tally.failed < 10);
await judge("Paid work", () =>
  assert.ok(tally.repeats <= Math.ceil(kills * repeatsPerKill), `${tally.repeats} requests were repeats.`),
);
const disk = mountSmallDisk();
if (disk) await judge("A full disk", () => assertSurvivesFullDisk(cli, disk));
report();
process.exitCode = tally.failed > 0 ? 1 : 0;

function readOptions() {
  const { values } = parseArgs({ options: { kills: { type: "string" }, seed: { type: "string" } } });
  const kills = Number(values.kills ?? 200);
  assert.ok(Number.isInteger(kills) && kills >= 0, "--kills takes a whole number.");
  assert.equal(process.platform, "linux", "The soak finds processes in /proc, so it needs Linux.");
  return { kills, seed: values.seed ?? String(randomInt(1_000_000)) };
}

async function sandboxWorks() {
  const sandbox = await openSandbox({ cwd: folderWith(), allowedHosts: [] });
  if ("close" in sandbox) await sandbox.close();
  return "close" in sandbox;
}

async function soakOnePlan() {
  const requests: promised.Request[] = [];
  const provider = await startProvider((seen) => {
    requests.push({ at: Date.now(), role: seen.role, task: taskOf(seen) });
    return model(seen);
  });
  const root = newProject();
  const temp = folderWith({}, "tmp-");
  const env = { [mark]: "1", TMPDIR: temp, COPILOT_PROVIDER_BASE_URL: provider.url };
  const flags = ++tally.plans % 2 === 0 && canConfine ? [] : ["--allow-all-commands"];
  const before = promised.usersWork(root);

  const events = await killUntilDone({ cli, root, flags, env }, before);
  await provider.close();
  await judge(`Plan ${tally.plans}, its history`, () => promised.assertHistoryIsSound(root));
  await judge(`Plan ${tally.plans}, its end`, () => promised.assertNothingToCleanUp(root, before, temp));

  const repeats = promised.repeatedRequests(requests, events);
  for (const { role, task } of repeats)
    console.log(`Plan ${tally.plans}: ${task}'s ${role} was asked again.`);
  tally.requests += requests.length;
  tally.repeats += repeats.length;
  if (events.some((event) => event.type === "run.preflight" && event.preflight.commands.kind === "confined"))
    tally.confined++;
  for (const event of events) if (event.type === "task.sent-back") count(sentBackBy, event.gate);
  console.log(
    `Plan ${tally.plans} has ended, at ${tally.kills} kills and ${prettyMs(Date.now() - beganAt)}.`,
  );
}

async function killUntilDone(launch: Launch, before: promised.UsersWork) {
  const all: RunEvent[] = [];
  for (;;) {
    const landed = promised.landedTasks(launch.root);
    const kill = tally.kills < kills ? chooseKill() : undefined;
    const { events, stderr, exitCode, wasKilled } = await start(launch, kill);
    all.push(...events);
    if (kill && wasKilled) countKill(kill);
    const ending = wasKilled ? `kill ${tally.kills} ${JSON.stringify(kill)}` : "its last start";
    await judge(`Plan ${tally.plans}, ${ending}`, async () => {
      await promised.assertNoProcessLeft(mark);
      promised.assertFoundAsLanded(events, landed);
      promised.assertTicksAreEarned(launch.root);
      promised.assertUsersWorkIntact(launch.root, before);
      if (!wasKilled) assert.equal(exitCode, 0, `${JSON.stringify(events.at(-1))}\n${stderr}`);
    });
    if (!wasKilled) return all;
  }
}

function chooseKill(): Kill {
  const after = pick(moments);
  // A landing is over within moments.
  const longest = after === "landing" ? 150 : pick(longestDelaysMs);
  return { after, delayMs: Math.floor(random() * longest), wholeTree: random() < 0.5 };
}

function pick<T>(choices: T[]) {
  return choices[Math.floor(random() * choices.length)];
}

function random() {
  return createHash("sha256").update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
}

function countKill({ after, wholeTree }: Kill) {
  tally.kills++;
  if (wholeTree) tally.wholeTree++;
  count(killsAfter, after);
}

function count(counts: Map<string, number>, key: string) {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

async function judge(what: string, assertion: () => unknown) {
  try {
    await assertion();
    tally.passed++;
  } catch (error) {
    tally.failed++;
    console.log(`FAILED ${what}: ${messageOf(error)}`);
  }
}

function report() {
  const listed = (counts: Map<string, number>) => [...counts].map((pair) => pair.join(" ")).join(", ");
  console.log(`Seed ${seed}, ${prettyMs(Date.now() - beganAt)}
Kills: ${tally.kills}, of which ${tally.wholeTree} took the whole tree
Aimed after: ${listed(killsAfter)}
Plans: ${tally.plans}, of which ${tally.confined} ran in the sandbox
Sent back by: ${listed(sentBackBy)}
A full disk: ${disk ? "tried" : "not tried, since no tmpfs could be mounted"}
Model requests: ${tally.requests}, of which ${tally.repeats} for work already reported or reviewed
${tally.passed} passed, ${tally.failed} failed`);
}
