import * as l10n from "@vscode/l10n";
import { readyTasks } from "../plan/graph.ts";
import { joined } from "../plan/markdown/pieces.ts";
import type { Plan, Task } from "../plan/plan.ts";
import { describeProblem } from "../plan/problems.ts";
import { pathsAt } from "../repo/contents.ts";
import { uncommittedPaths } from "../repo/loose-files.ts";
import { UserError } from "../user-error.ts";
import type { Loop } from "./loop.ts";
import { installsApart } from "./project/installation.ts";
import { isNewProject, isPremature } from "./project/new-project.ts";
import { setupCommands } from "./project/setup.ts";
import type { Spares } from "./project/spares.ts";
import { infer } from "./project/toolchains.ts";
import { inWorkspace, type WorkspaceSite } from "./project/workspace-site.ts";
import { settleRedChecks } from "./red-check.ts";
import type { Preflight } from "./run/events.ts";

/** Shows what will happen, proves that the project can be set up and checked, and asks now what would stop the run later. */
export async function preflight(
  loop: Loop,
  plan: Plan,
  open: readonly Task[],
  spares: Spares,
): Promise<void> {
  const { run, roles, checkout, decisions, checks, commands } = loop;
  const picked = open.length > 0 ? await pickModels(loop, open) : { models: [] };
  await inWorkspace(loop, async (site) => {
    const tip = await loop.tip();
    const [facts, tracked] = await Promise.all([
      situation(loop, plan, open),
      pathsAt(loop.repo, tip),
      site.workspace.checkout(tip),
    ]);
    checks.standing.isNewProject = isNewProject(site, tracked);
    checks.standing.adopt(infer(site)?.checks ?? []);
    const setup = setupCommands(plan, site);
    const projectChecks = checks.standing.checks(plan);

    if (open.length > 0)
      await commands.settlePolicy([
        ...new Set([...setup, ...projectChecks, ...open.flatMap((task) => task.checks)]),
      ]);
    const shown = { ...facts, ...picked, commands: commands.policy, setup, checks: projectChecks };
    run.emit({ type: "run.preflight", preflight: shown });

    await runSetup(loop, plan, site, tip);
    // With nothing to do, the checks are those that end every run.
    if (open.length === 0) {
      for (const command of decisions.made.premature) checks.standing.excuse(command, "premature");
      return;
    }
    await run.furtherTools.admit([roles.executor, ...roles.reviewers], { checkout, place: site, decisions });
    const isOpen = new Set(open);
    const ready = readyTasks(plan.tasks, (task) => !isOpen.has(task));
    spares.keepAhead({ plan, inUse: 1, wanted: Math.min(loop.slots.limit, ready.length) });
    await settleRedChecks(loop, projectChecks, { plan, site, tip });
  });
}

async function pickModels(
  { run, roles }: Loop,
  open: readonly Task[],
): Promise<Pick<Preflight, "models" | "escalateModel">> {
  const models: Preflight["models"] = [];
  for (const role of [roles.executor, ...roles.reviewers])
    models.push({ role: role.name, model: await run.models.pick(role) });
  // A mistyped name is better met now than an hour into the run.
  for (const { model } of open) if (model) await run.models.pick(roles.executor, model);
  const { escalateModel, attempts } = run.settings;
  if (!escalateModel) return { models };
  if (attempts > 1) return { models, escalateModel: await run.models.pick(roles.executor, escalateModel) };
  const message = l10n.t("{0} will not be used, since each task has only one attempt.", escalateModel);
  run.emit({ type: "run.notice", message });
  return { models };
}

async function situation(
  loop: Loop,
  plan: Plan,
  open: readonly Task[],
): Promise<Omit<Preflight, "commands" | "setup" | "checks" | "models">> {
  const isOurs = (path: string): boolean => loop.source.paths.includes(path);
  return {
    plan: plan.name,
    branch: loop.branch,
    tasks: open.map(({ id, title, checks }) => ({ id, title, checks })),
    jobs: loop.run.settings.jobs,
    uncommitted: (await uncommittedPaths(loop.repo)).filter((path) => !isOurs(path)),
    doubts: plan.problems.map((problem) => describeProblem(plan.name, problem)),
  };
}

async function runSetup(loop: Loop, plan: Plan, site: WorkspaceSite, tip: string): Promise<void> {
  const { run, setup, checks, commands, decisions } = loop;
  const stated = plan.setup.flatMap(installsApart);
  const results = await setup.afterCheckout(site, plan, tip);
  const failed = results.find(({ ok }) => !ok);
  if (!failed) return decisions.forgetExcuses(stated);
  const { command, output, rewrote } = failed;
  if (await commands.offerRefusedHosts(run.signal)) return runSetup(loop, plan, site, tip);
  if (rewrote) {
    throw new UserError(
      l10n.t(
        'Setup may not change {0}, since no commit would hold that, but `{1}` does. Move it from "## Setup" in {2} into a task, and start again.',
        rewrote.join(", "),
        command,
        plan.name,
      ),
    );
  }
  if (
    isPremature(command, site, checks.standing.isNewProject) ||
    decisions.made.premature.includes(command)
  ) {
    for (const each of stated) checks.standing.excuse(each, "premature");
    return checks.standing.learn(results);
  }
  throw setupFailure(command, output, plan, commands.refusedHosts);
}

function setupFailure(command: string, output: string, plan: Plan, hosts: readonly string[]): UserError {
  const paragraphs = [
    l10n.t("Setup failed in a fresh copy of the project: {0}", command),
    output,
    hosts.length > 0 &&
      l10n.t(
        "The sandbox kept it from {0}. If it needs that, start again with {1}.",
        hosts.join(", "),
        hosts.map((host) => `--allow-host ${host}`).join(" "),
      ),
    l10n.t('Mend it, or give the right commands under "## Setup" in {0}, and start again.', plan.name),
  ];
  return new UserError(joined(paragraphs));
}
