import * as l10n from "@vscode/l10n";
import { loadRoles } from "../agent/roles.ts";
import { planOf } from "../plan/parse.ts";
import { requireSound } from "../plan/problems.ts";
import { recoverLanding } from "../repo/landing.ts";
import { acquireLock } from "../repo/lock.ts";
import { PlanSource } from "../repo/plan-source.ts";
import { readPlanFiles } from "../repo/plan-store.ts";
import {
  emptyCommit,
  findRepo,
  headOf,
  initRepo,
  type Repo,
  requireReady,
  switchBranch,
} from "../repo/repo.ts";
import { Workspaces } from "../repo/workspaces.ts";
import { UserError } from "../user-error.ts";
import { commandGate } from "./from-issue.ts";
import { CheckRunner } from "./gates/check-runner.ts";
import { Checks } from "./gates/checks.ts";
import { Standing } from "./gates/standing.ts";
import { LandingQueue } from "./landing-queue.ts";
import { LivePlan } from "./live-plan.ts";
import type { Loop } from "./loop.ts";
import { restoreTicks } from "./lost-ticks.ts";
import { isBlank } from "./project/new-project.ts";
import { Setup } from "./project/setup.ts";
import { Commands } from "./run/commands.ts";
import { Decisions } from "./run/decisions.ts";
import { Journal, pruneJournal } from "./run/journal.ts";
import { watchInbox } from "./run/orders.ts";
import type { Run } from "./run/run.ts";
import { requireScope } from "./scope.ts";
import { Slots } from "./slots.ts";
import { Shelf } from "./task/shelf.ts";

/** A plan's absolute path, and the name that the user knows it by. */
export interface PlanLocation {
  path: string;
  name: string;
}

/** Takes the repository for this run, puts right what a killed run left, and assembles the loop. */
export async function openLoop(
  run: Run,
  location: PlanLocation,
  enterBranch?: () => Promise<void>,
): Promise<Loop> {
  const { cwd, branch: wantedBranch, check } = run.settings;
  const found = (await findRepo(cwd)) ?? (await offerGitInit(run, location));
  const repo = { ...found, signal: run.signal };
  await takeLock(run, repo, location);
  await recoverLanding(repo);
  if (enterBranch) await enterBranch();
  else if (wantedBranch !== undefined) await switchBranch(repo, wantedBranch);
  const decisions = Decisions.load(repo.stateDir);
  // The sandbox is tried out while the plan is read.
  const opening = Commands.open(run, decisions, repo);
  const branch = await requireReady(repo);
  const tip = await watchTip(repo, branch);

  const source = await PlanSource.open(repo, branch, location.path, location.name);
  await restoreTicks(source);
  const first = requireSound(planOf(await source.read()));
  const { title, tasks } = first;
  requireScope(first, run.settings);
  await record(run, repo);
  run.emit({ type: "run.started", runId: run.id, plan: location.name, planPath: location.path, branch });

  const checkout = { root: repo.root, cwd };
  const roles = await loadRoles([cwd, repo.root]);
  const commands = await opening;
  const workspaces = await Workspaces.open(source, commands.shell);
  const shelf = new Shelf(repo, [branch, location.path, title]);
  await shelf.salvage(workspaces);
  await shelf.discardLanded(tasks, branch);

  const runner = new CheckRunner(run, commands, decisions);
  const setup = new Setup(run.id, source, checkout, runner, decisions);
  const checks = new Checks({ repo, planPaths: source.paths, setup, runner, standing: new Standing(check) });
  const slots = new Slots(() =>
    checks.standing.onTrial.size > 0 ? 1 : run.models.pacer.share(run.settings.jobs),
  );
  const queue = new LandingQueue(tip);
  const plan = new LivePlan(run, source, commandGate({ run, checkout, commands, decisions }));
  return {
    run,
    repo,
    branch,
    tip,
    checkout,
    source,
    plan,
    roles,
    decisions,
    commands,
    workspaces,
    setup,
    checks,
    slots,
    queue,
    shelf,
  };
}

async function offerGitInit(run: Run, { path, name }: PlanLocation): Promise<Repo> {
  const folder = run.settings.cwd;
  requireSound(planOf(readPlanFiles(path, name)));
  const answer = await run.ask({ kind: "git-init", folder });
  run.signal.throwIfAborted();
  if (answer === "yes" || (!run.attended && isBlank(folder))) return initRepo(folder);
  throw new UserError(
    l10n.t(
      "{0} is not a git repository, and each task becomes a commit. Run `git init`, commit your files, and start again.",
      folder,
    ),
  );
}

/** Tasks start from the branch's newest commit. Only a project without files may begin without one. */
async function watchTip(repo: Repo, branch: string): Promise<() => Promise<string>> {
  let last = await headOf(repo, branch);
  if (!last && !isBlank(repo.root)) {
    throw new UserError(
      l10n.t(
        'The repository has no commit yet, so tasks would see none of your files. Check your .gitignore, run `git add -A && git commit -m "Start"`, and start again.',
      ),
    );
  }
  return async () => {
    const head = await headOf(repo, branch);
    if (last && !head) {
      throw new UserError(
        `The branch ${branch} was renamed or deleted during the run. To keep the work under way, bring it back (\`git switch -c ${branch} ${last.slice(0, 12)}\`), and start again.`,
      );
    }
    last = head;
    return head ?? emptyCommit(repo);
  };
}

async function takeLock(run: Run, repo: Repo, { path }: PlanLocation): Promise<void> {
  const lock = await acquireLock(repo.stateDir, {
    face: run.host.face ?? "a program",
    plan: path,
    runId: run.id,
  });
  run.defer(() => lock.release());
}

/** Lets other processes follow the run, and steer it. */
async function record(run: Run, { stateDir }: Repo): Promise<void> {
  await pruneJournal(stateDir);
  const journal = new Journal(stateDir, run.id);
  run.feed.on("event", (event) => journal.append(event));
  run.defer(() => journal.close());
  run.defer((last) => journal.append(last));
  run.defer(await watchInbox(stateDir, run.id, (order) => run.steer(order)));
}
