// How well several jobs are kept busy.
import { setTimeout as sleep } from "node:timers/promises";
import { diligent, projectWith } from "../support/project.ts";
import type { Script } from "../support/script.ts";
import { bestSeconds, blindSeconds, mix, type Piece } from "./best-schedule.ts";
import { start } from "./program.ts";
import { installRalphy, RALPHY } from "./ralphy.ts";
import { figures, table, times, verdict } from "./table.ts";

const JOBS = 4;
const TARGET = 1.15;
const REVIEWERS_SHARE = 0.2;
const MIXES = [
  { seed: 1, density: 0 },
  { seed: 2, density: 0.1 },
  { seed: 3, density: 0.2 },
];

export async function schedules() {
  const ralphy = await installRalphy();
  const rows = [];
  for (const { seed, density } of MIXES) {
    const pieces = mix(seed, density);
    const best = bestSeconds(pieces, JOBS);
    const ours = await ralph(pieces);
    const theirs = typeof ralphy === "string" ? undefined : await ralphy(pieces, JOBS);
    rows.push([
      `Seed ${seed}, ${pieces.flatMap(({ after }) => after).length} dependencies`,
      best,
      blindSeconds(pieces, JOBS),
      ours,
      ours / best,
      verdict(ours / best, TARGET),
      ...(theirs === undefined ? ["", ""] : [theirs, ours / theirs]),
    ]);
  }
  const head = [
    "Ten tasks",
    "Best (s)",
    "Blind (s)",
    "Ralph (s)",
    "Of the best",
    "Within 15%",
    "ralphy (s)",
    "Of ralphy's",
  ];
  return table(head, rows) + (typeof ralphy === "string" ? `\n\nSkipped ${RALPHY}: ${ralphy}.` : "");
}

async function ralph(pieces: Piece[]) {
  const cwd = projectWith(
    pieces.map(({ after }, at) => ({ id: `T-${at}`, after: after.map((each) => `T-${each}`) })),
  );
  const slow: Script = async (seen) => {
    const share = seen.role === "reviewer" ? REVIEWERS_SHARE : 1 - REVIEWERS_SHARE;
    await sleep(pieces[Number(seen.task?.slice(2))].seconds * share * 1000);
    return diligent(seen);
  };
  return (await start(cwd, slow, "--jobs", String(JOBS))).seconds;
}

export async function landing() {
  const tasks = times(6).map((n) => ({ id: `T-${n}`, after: [] }));
  const withJobs = async (jobs: string) =>
    (await start(projectWith(tasks, { "check.sh": "sleep 1\n" }), diligent, "--jobs", jobs)).seconds;
  const [one, three] = [await withJobs("1"), await withJobs("3")];
  return figures([
    { name: "One job", value: one, unit: "s" },
    { name: "Three jobs", value: three, unit: "s" },
    { name: "Time saved by three jobs", value: (1 - three / one) * 100, unit: "%" },
  ]);
}
