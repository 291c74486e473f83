import { realpath } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { ifPresent } from "../shell/files.ts";
import { pathWithin } from "../shell/paths.ts";
import { gitFailure, tryGit } from "./git.ts";
import { progressPathOf } from "./plan-store.ts";
import type { Repo } from "./repo.ts";

type Part = "plan" | "progress";

/** Where in the repository one of the plan files lies. */
export interface PlanPlace {
  part: Part;
  path: string;
  /** Whether commits hold it, which they do unless git ignores it. */
  committed: boolean;
}

export async function placesOf(repo: Repo, planPath: string): Promise<PlanPlace[]> {
  const progressPath = progressPathOf(planPath);
  const places = await Promise.all([
    placeOf(repo, "plan", planPath),
    placeOf(repo, "progress", progressPath),
  ]);
  return places.filter((place) => place !== undefined);
}

/** A link stands for the file that it leads to, since that is the one that a tick changes. */
async function placeOf(repo: Repo, part: Part, file: string): Promise<PlanPlace | undefined> {
  const real = (await ifPresent(realpath(file))) ?? join(await realpath(dirname(file)), basename(file));
  const path = pathWithin(repo.root, real);
  if (path === undefined || pathWithin(repo.gitDir, real) !== undefined) return undefined;
  const args = ["check-ignore", "--quiet", "--", `./${path}`];
  const { exitCode, stderr } = await tryGit(repo, args, { env: { GIT_LITERAL_PATHSPECS: "0" } });
  if (stderr.includes("is in submodule")) return undefined;
  if (exitCode !== 0 && exitCode !== 1) throw gitFailure(args, stderr);
  return { part, path, committed: exitCode === 1 };
}
