// How well several jobs are kept busy.
import { setTimeout as sleep } from "node:timers/promises";
import { sizeLine } from "../../src/plan/size.ts";
import { diligent, projectWith } from "../support/project.ts";
import type { Script } from "../support/script.ts";
import { bestSeconds, blindSeconds, mix, type Piece, roughlySized } from "./best-schedule.ts";
import { start } from "./program.ts";
import { installRalphy, RALPHY } from "./ralphy.ts";
import { figures, sum, table, times, verdict } from "./table.ts";

const JOBS = 4;
const TARGET = 1.15;
const REVIEWERS_SHARE = 0.2;
/** Real tasks take minutes. This is as long as a benchmark can wait. */
const LONGER = 5;
const CHECK_SECONDS = 2;
const DENSITIES = [0, 0.1, 0.2, 0.3];
const MIXES_PER_DENSITY = 8;

const mixesFrom = (firstSeed: number, densities: number[]) =>
  densities.map((density, at) => ({ seed: firstSeed + at, pieces: mix(firstSeed + at, density) }));
const MIXES = mixesFrom(1, [0, 0.1, 0.2, 0.1, 0.2, 0.3]);

export async function schedules() {
  const ralphy = await installRalphy();
  if (typeof ralphy === "string") return `${await compared(MIXES)}\n\nSkipped ${RALPHY}: ${ralphy}.`;
  return compared(MIXES, { ralphy: (pieces) => ralphy(pieces, JOBS) });
}

export const longerSchedules = () =>
  compared(
    MIXES.map(({ seed, pieces }) => ({ seed, pieces: lasting(pieces, (seconds) => seconds * LONGER) })),
  );

export const checkedSchedules = () => compared(mixesFrom(7, DENSITIES), { check: CHECK_SECONDS });

/** Each mix is run twice: from a plan that gives no sizes, and from one that gives rough ones. */
export async function sizedSchedules() {
  const runs: { density: number; best: number; blind: number; plain: number; sized: number }[] = [];
  const densities = times(MIXES_PER_DENSITY).flatMap(() => DENSITIES);
  for (const [at, { seed, pieces }] of mixesFrom(11, densities).entries()) {
    runs.push({
      density: densities[at],
      best: bestSeconds(pieces, JOBS),
      blind: blindSeconds(pieces, JOBS),
      plain: await ralph(pieces, 0),
      sized: await ralph(roughlySized(pieces, seed), 0),
    });
  }
  const row = (name: string, some: typeof runs) => {
    const total = (column: "best" | "blind" | "plain" | "sized") => sum(some.map((run) => run[column]));
    const ratios = (["blind", "plain", "sized"] as const).map((column) => total(column) / total("best"));
    const each = some.map(({ sized, best }) => sized / best);
    const within = `${each.filter((ratio) => ratio <= TARGET).length} of ${each.length}`;
    return [
      name,
      total("best"),
      ...ratios.map((ratio) => ratio.toFixed(3)),
      verdict(ratios[2], TARGET),
      within,
      Math.max(...each),
    ];
  };
  return table(
    [
      "Chance of a dependency",
      "Best (s)",
      "Blind",
      "No sizes",
      "Rough sizes",
      "Within 15%",
      "Mixes within",
      "Worst mix",
    ],
    [
      ...DENSITIES.map((chance) =>
        row(
          String(chance),
          runs.filter(({ density }) => density === chance),
        ),
      ),
      row("All", runs),
    ],
  );
}

function lasting(pieces: Piece[], length: (seconds: number) => number) {
  return pieces.map((piece) => ({ ...piece, seconds: length(piece.seconds) }));
}

/** Even the best loop runs the check once for each task, and once before the first. */
async function compared(
  mixes: typeof MIXES,
  { check = 0, ralphy }: { check?: number; ralphy?: (pieces: Piece[]) => Promise<number> } = {},
) {
  const rows: [name: string, best: number, blind: number, ours: number, theirs: number][] = [];
  for (const { seed, pieces } of mixes) {
    const checked = lasting(pieces, (seconds) => seconds + check);
    rows.push([
      `Seed ${seed}, dependencies: ${pieces.flatMap(({ after }) => after).length}`,
      check + bestSeconds(checked, JOBS),
      check + blindSeconds(checked, JOBS),
      await ralph(pieces, check),
      (await ralphy?.(pieces)) ?? 0,
    ]);
  }
  const total = (column: 1 | 2 | 3 | 4) => sum(rows.map((row) => row[column]));
  rows.push(["All", total(1), total(2), total(3), total(4)]);
  const head = ["Ten tasks", "Best (s)", "Blind (s)", "Ralph (s)", "Of the best", "Within 15%"];
  return table(
    [...head, ...(ralphy ? ["ralphy (s)", "Of ralphy's"] : [])],
    rows.map(([name, best, blind, ours, theirs]) => [
      name,
      best,
      blind,
      ours,
      ours / best,
      verdict(ours / best, TARGET),
      ...(ralphy ? [theirs, ours / theirs] : []),
    ]),
  );
}

async function ralph(pieces: Piece[], check: number) {
  const cwd = projectWith(
    pieces.map(({ after, size }, at) => ({
      id: `T-${at}`,
      after: after.map((each) => `T-${each}`),
      fields: size && sizeLine(size),
    })),
    check > 0 ? { "check.sh": `sleep ${check}\n` } : {},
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
