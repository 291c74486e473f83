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

/** A mix's name, and its times in seconds. */
type Row = [name: string, best: number, blind: number, ours: number, other: number];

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

export const checkedSchedules = () => compared(mixesFrom(7, [0, 0.1, 0.2, 0.3]), { check: CHECK_SECONDS });

/** Each mix is run twice: from a plan that gives no sizes, and from one that gives rough ones. */
export async function sizedSchedules() {
  const densities = times(3).flatMap(() => [0, 0.1, 0.2, 0.3]);
  const rows: Row[] = [];
  for (const { seed, pieces } of mixesFrom(11, densities)) {
    rows.push([
      nameOf(seed, pieces),
      bestSeconds(pieces, JOBS),
      blindSeconds(pieces, JOBS),
      await ralph(pieces, 0),
      await ralph(roughlySized(pieces, seed), 0),
    ]);
  }
  return table(
    [
      "Ten tasks",
      "Best (s)",
      "Blind (s)",
      "No sizes (s)",
      "Of the best",
      "Rough sizes (s)",
      "Of the best",
      "Within 15%",
    ],
    withTotal(rows).map(([name, best, blind, plain, sized]) => [
      name,
      best,
      blind,
      plain,
      plain / best,
      sized,
      sized / best,
      verdict(sized / best, TARGET),
    ]),
  );
}

function nameOf(seed: number, pieces: Piece[]) {
  return `Seed ${seed}, dependencies: ${pieces.flatMap(({ after }) => after).length}`;
}

function withTotal(rows: Row[]): Row[] {
  const total = (column: 1 | 2 | 3 | 4) => sum(rows.map((row) => row[column]));
  return [...rows, ["All", total(1), total(2), total(3), total(4)]];
}

function lasting(pieces: Piece[], length: (seconds: number) => number) {
  return pieces.map((piece) => ({ ...piece, seconds: length(piece.seconds) }));
}

/** Even the best loop runs the check once for each task, and once before the first. */
async function compared(
  mixes: typeof MIXES,
  { check = 0, ralphy }: { check?: number; ralphy?: (pieces: Piece[]) => Promise<number> } = {},
) {
  const rows: Row[] = [];
  for (const { seed, pieces } of mixes) {
    const checked = lasting(pieces, (seconds) => seconds + check);
    rows.push([
      nameOf(seed, pieces),
      check + bestSeconds(checked, JOBS),
      check + blindSeconds(checked, JOBS),
      await ralph(pieces, check),
      (await ralphy?.(pieces)) ?? 0,
    ]);
  }
  const head = ["Ten tasks", "Best (s)", "Blind (s)", "Ralph (s)", "Of the best", "Within 15%"];
  return table(
    [...head, ...(ralphy ? ["ralphy (s)", "Of ralphy's"] : [])],
    withTotal(rows).map(([name, best, blind, ours, theirs]) => [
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
