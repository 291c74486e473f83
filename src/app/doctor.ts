import { loadRoles } from "../agent/roles.ts";
import { isClosed } from "../loop/live-plan.ts";
import { describeProblem, requireSound } from "../plan/problems.ts";
import { git } from "../repo/git.ts";
import { findRepo, requireReady } from "../repo/repo.ts";
import { type Finding, finding, type Seen } from "../shell/finding.ts";
import { openSandbox } from "../shell/sandbox.ts";
import { messageOf } from "../user-error.ts";
import { choosePlan, readPlan } from "./find-plans.ts";

/** Looks at all that a run needs, and spends no tokens. Each face knows its own way to a model. */
export async function examine(
  cwd: string,
  modelFindings: Promise<Finding[]> | Finding[],
  plan?: string,
): Promise<Finding[]> {
  const findings = await Promise.all([
    finding("Git", () => examineGit(cwd)),
    modelFindings,
    finding("Sandbox", () => examineSandbox(cwd)),
    finding("Agents", () => examineAgents(cwd)),
    finding("Plan", () => examinePlan(cwd, plan)),
  ]);
  return findings.flat();
}

async function examineGit(cwd: string): Promise<Seen> {
  const version = await git({ root: cwd }, ["--version"]);
  const repo = await findRepo(cwd);
  if (repo) return { detail: `${version}, on the branch ${await requireReady(repo)}` };
  return {
    warning: true,
    detail: `${cwd} is not a git repository. To run a plan, run \`git init\` and commit your files.`,
  };
}

async function examineSandbox(cwd: string): Promise<Seen> {
  const sandbox = await openSandbox({ cwd, allowedHosts: [] });
  if ("unavailable" in sandbox)
    return { warning: true, detail: `A model's commands will need your approval. ${sandbox.unavailable}` };
  await sandbox.close();
  return { detail: "Commands are confined" };
}

async function examineAgents(cwd: string): Promise<Seen> {
  const root = (await findRepo(cwd).catch(() => undefined))?.root ?? cwd;
  const { planners, executor, reviewers } = await loadRoles([cwd, root]);
  return { detail: [...planners, executor, ...reviewers].map(({ name }) => name).join(", ") };
}

async function examinePlan(cwd: string, named: string | undefined): Promise<Seen> {
  // Having no plan yet, or several, is no fault.
  const location = await choosePlan(cwd, named).catch(messageOf);
  if (typeof location === "string") return { warning: true, detail: location };
  const { name, tasks, problems } = requireSound(readPlan(location));
  const doubts = problems.map((problem) => describeProblem(name, problem));
  const open = tasks.filter((task) => !isClosed(task)).length;
  return {
    warning: doubts.length > 0,
    detail: [`${name}: ${open} of ${tasks.length} tasks open`, ...doubts].join("\n"),
  };
}
