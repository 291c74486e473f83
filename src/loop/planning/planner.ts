import { join } from "node:path";
import { isSameName, loadRoles, type Role } from "../../agent/roles.ts";
import { askUserTool } from "../../agent/tools/ask-user.ts";
import { fetchUrlTool } from "../../agent/tools/fetch-url.ts";
import { projectFiles } from "../../agent/tools/find-files.ts";
import { outline } from "../../agent/tools/list-files.ts";
import { type Submission, submitPlan } from "../../agent/tools/submit-plan.ts";
import { readingTools } from "../../agent/tools/toolsets.ts";
import { fenced, joined } from "../../plan/markdown/pieces.ts";
import { ignoredYetTracked } from "../../repo/loose-files.ts";
import { findRepo } from "../../repo/repo.ts";
import { clip } from "../../shell/clip.ts";
import { textIfAny } from "../../shell/files.ts";
import { messageOf, UserError } from "../../user-error.ts";
import { instructionsFor } from "../project/instructions.ts";
import { infer, type ProjectFolder } from "../project/toolchains.ts";
import { bullets, section } from "../prompt-parts.ts";
import { Decisions } from "../run/decisions.ts";
import { mayReach } from "../run/hosts.ts";
import type { Run } from "../run/run.ts";

const MAX_QUESTIONS = 4;
const MAP_LINES = 120;
const MAX_MANIFEST_CHARS = 2500;
const MANIFESTS = ["package.json", "pyproject.toml", "Cargo.toml", "go.mod", "Makefile"];
const ASSUME = "Choose what the project's conventions suggest, and list your assumptions in the overview.";

export interface PlannerRequest {
  /** What is wanted. `room` is as in `Assignment.prompt`. */
  brief(room: number): string;
  /** What the Planner must mend. A UserError counts as one more fault. */
  faults(submission: Submission): string[] | Promise<string[]>;
  /** Whether an answer in prose will do. */
  mayReply?: boolean;
}

/** Throws a UserError unless the Planner submits a sound plan. */
export async function askForPlan(run: Run, request: PlannerRequest): Promise<Submission> {
  const answer = await askPlanner(run, request);
  if (typeof answer === "string") throw noPlan(`It said: ${clip(answer, 1500)}`);
  return answer;
}

/** Has the Planner explore the user's checkout, which it can only read. Gives its sound plan, or its prose. */
export async function askPlanner(run: Run, request: PlannerRequest): Promise<Submission | string> {
  const { cwd } = run.settings;
  const repo = await findRepo(cwd).catch(() => undefined);
  const place = { root: repo?.root ?? cwd, cwd, ignoredYetTracked: repo && (() => ignoredYetTracked(repo)) };
  const planner = await chosenPlanner(run, place);
  const decisions = Decisions.load(repo?.stateDir);
  await run.furtherTools.admit([planner], { checkout: place, place, decisions });
  const ask = questioner(run);
  const paths = await projectFiles(place);
  const conclusion = await run.models.carryOut(
    {
      model: await run.models.pick(planner),
      instructions: (room) => instructionsFor(planner, place, room),
      brief: (room) =>
        joined([
          mapOf(place, paths, room),
          request.brief(room),
          !run.attended && `Nobody can answer questions. ${ASSUME}`,
        ]),
      tools: [...readingTools(place), fetchUrlTool(mayReach(run, decisions)), askUserTool(ask)],
      serverTools: run.furtherTools.lend(planner, place),
      terminal: submitPlan((submission) => faultsIn(request, submission)),
      mayReply: request.mayReply,
      ask,
    },
    { role: planner.name },
    run.signal,
  );
  if (conclusion.kind === "finished") return conclusion.result;
  if (conclusion.kind === "gave-up") throw noPlan(conclusion.reason);
  if (conclusion.text.trim() === "") throw noPlan("It said nothing.");
  return conclusion.text.trim();
}

function noPlan(why: string): UserError {
  return new UserError(
    `The Planner submitted no plan, and nothing was changed. ${why}\nTry again with more detail, or with another model.`,
  );
}

async function chosenPlanner({ settings }: Run, { root, cwd }: ProjectFolder): Promise<Role> {
  const { planners } = await loadRoles([cwd, root]);
  const wanted = settings.planner;
  if (!wanted) return planners[0];
  const found = planners.find(
    ({ name }) => isSameName(name, wanted) || isSameName(name, `Ralph${wanted}Planner`),
  );
  if (found) return found;
  throw new UserError(
    `There is no Planner named ${settings.planner}. Choose from ${planners.map(({ name }) => name).join(", ")}.`,
  );
}

function questioner(run: Run): (text: string, suggestions?: string[]) => Promise<string> {
  let asked = 0;
  return async (text, suggestions = []) => {
    if (++asked > MAX_QUESTIONS) return `That is enough questions. ${ASSUME}`;
    return (await run.ask({ kind: "model", text, suggestions })) ?? `Nobody answered. ${ASSUME}`;
  };
}

async function faultsIn(request: PlannerRequest, submission: Submission): Promise<string[]> {
  try {
    return await request.faults(submission);
  } catch (error) {
    if (error instanceof UserError) return [messageOf(error)];
    throw error;
  }
}

function mapOf(place: ProjectFolder, paths: readonly string[], room: number): string {
  if (paths.length === 0) return section("The project", "The folder is empty.");
  const { setup = [], checks = [] } = infer(place) ?? {};
  const manifests = MANIFESTS.filter((name) => paths.includes(name)).map(
    (name) => `${name}\n${fenced(clip(textIfAny(join(place.cwd, name)) ?? "", MAX_MANIFEST_CHARS * room))}`,
  );
  const inferred = [
    ...setup.map((command) => `setup: ${command}`),
    ...checks.map((command) => `check: ${command}`),
  ];
  return section(
    "The project",
    joined([
      outline(paths, Math.ceil(MAP_LINES * room)).join("\n"),
      ...manifests,
      inferred.length > 0 && `If you give no setup or checks, the loop uses:\n${bullets(inferred)}`,
    ]),
  );
}
