import type { Roles } from "../agent/roles.ts";
import type { PlanSource } from "../repo/plan-source.ts";
import type { Repo } from "../repo/repo.ts";
import type { Workspaces } from "../repo/workspaces.ts";
import type { Checks } from "./gates/checks.ts";
import type { LandingQueue } from "./landing-queue.ts";
import type { LivePlan } from "./live-plan.ts";
import type { Setup } from "./project/setup.ts";
import type { ProjectFolder } from "./project/toolchains.ts";
import type { Commands } from "./run/commands.ts";
import type { Decisions } from "./run/decisions.ts";
import type { Run } from "./run/run.ts";
import type { Slots } from "./slots.ts";
import type { Shelf } from "./task/shelf.ts";

/** The parts that a plan's tasks share. `open-loop.ts` puts them together. */
export interface Loop {
  run: Run;
  repo: Repo;
  /** Where tasks land, even if the user switches away. */
  branch: string;
  /** Its newest commit. */
  tip(): Promise<string>;
  checkout: ProjectFolder;
  source: PlanSource;
  plan: LivePlan;
  roles: Roles;
  decisions: Decisions;
  commands: Commands;
  workspaces: Workspaces;
  setup: Setup;
  checks: Checks;
  slots: Slots;
  queue: LandingQueue;
  shelf: Shelf;
}
