import * as l10n from "@vscode/l10n";
import { mayRunCommands } from "../../agent/roles.ts";
import { runCommandTool } from "../../agent/tools/run-command.ts";
import { passes, submitReview, type Verdict } from "../../agent/tools/submit-review.ts";
import { readingTools } from "../../agent/tools/toolsets.ts";
import { findTask } from "../../plan/graph.ts";
import { joined } from "../../plan/markdown/pieces.ts";
import type { Plan } from "../../plan/plan.ts";
import { diffOf, type FileChange } from "../../repo/change.ts";
import { landedCommits, parentOf, tipOf } from "../../repo/repo.ts";
import { UserError } from "../../user-error.ts";
import { diffSection } from "../gates/review-brief.ts";
import { isClosed } from "../live-plan.ts";
import type { Loop } from "../loop.ts";
import { instructionsFor } from "../project/instructions.ts";
import { folderOf, inWorkspace, type WorkspaceSite } from "../project/workspace-site.ts";
import { bullets, section } from "../prompt-parts.ts";
import type { End } from "../run/outcome.ts";
import { TASK_TRAILER } from "../task/commit-message.ts";
import { askPlanner } from "./planner.ts";
import { applyEdit, editOf, revisionOf } from "./revision.ts";

/** Every task can pass while the feature is broken. This judges the whole against what was first asked for. */
export async function reviewFeature(loop: Loop, plan: Plan): Promise<End> {
  const verdict = await inWorkspace(loop, (site) => judge(loop, plan, site));
  const evidence = verdict.criteria.map((each) => each.evidence).join(" ");
  if (passes(verdict))
    return { outcome: "complete", reason: l10n.t("The whole feature passed its review. {0}", evidence) };

  const gaps = verdict.feedback?.trim() || evidence;
  // The gaps have been paid for, so they are told even when no task comes of them.
  const proposal = await propose(loop, plan, gaps).catch((error: unknown) => {
    if (error instanceof UserError) return error.message;
    throw error;
  });
  return {
    outcome: "failed",
    reason: joined([l10n.t("The review of the whole feature found gaps."), gaps, proposal]),
  };
}

/** Adds tasks that close the gaps, unless the user declines them, and tells of those. */
async function propose({ run, source, plan: live }: Loop, plan: Plan, gaps: string): Promise<string> {
  const location = { path: source.planPath, name: plan.name };
  const files = await source.read();
  const change = `A review of the finished work found these gaps. Add tasks that close them, and change no other.\n\n${gaps}`;
  const answer = await askPlanner(run, revisionOf(location, files, change));
  const added = typeof answer === "string" ? [] : answer.tasks.filter(({ id }) => !findTask(plan, id));
  if (added.length === 0) return "";
  const tasks = added.map(({ id, title, verification = [] }) => ({ id, title, commands: verification }));
  if (run.attended && (await run.ask({ kind: "gaps", plan: plan.name, gaps, tasks })) !== "yes") return "";

  await applyEdit(run, location, editOf(run, files, { title: "", overview: "", tasks: added }));
  await live.read();
  const headline = l10n.t("These tasks are proposed in {0}. Read them, and start again.", plan.name);
  return `${headline}\n${listOf(tasks)}`;
}

function listOf(tasks: readonly { id: string; title: string }[]): string {
  return bullets(tasks.map(({ id, title }) => `${id}: ${title}`));
}

async function judge(loop: Loop, plan: Plan, site: WorkspaceSite): Promise<Verdict> {
  const { run, roles, checkout, decisions, checks, commands } = loop;
  const [reviewer] = roles.reviewers;
  const tip = await tipOf(loop.repo, loop.branch);
  const feature = await featureDiff(loop, plan, tip);
  await loop.setup.prepare(site, plan, tip);
  await run.furtherTools.admit([reviewer], { checkout, place: site, decisions });
  const folder = folderOf(site);
  const planned = [...checks.standing.checks(plan), ...plan.tasks.flatMap((task) => task.checks)];
  const conclusion = await run.models.carryOut(
    {
      model: await run.models.pick(reviewer),
      instructions: (room) => instructionsFor(reviewer, checkout, room, plan),
      brief: async (room) =>
        joined([
          section(
            "The whole feature",
            "Each task has passed on its own. Judge whether together they give the user what was asked for: look for what no task covered, and for parts that do not meet.",
          ),
          section("What the user asked for", plan.request ?? plan.title),
          section("Still to come, and so no gaps", listOf(plan.tasks.filter((task) => !isClosed(task)))),
          await diffSection(loop.repo, feature, site.logDir, room),
          "Give exactly 1 entry in criteria: the feature works as asked. On a fail, list each gap in feedback.",
        ]),
      tools: [
        ...readingTools(folder),
        ...(mayRunCommands(reviewer) ? [runCommandTool(commands.forModel(site, planned))] : []),
      ],
      serverTools: run.furtherTools.lend(reviewer, site),
      terminal: submitReview(1),
    },
    { role: reviewer.name },
    run.signal,
  );
  if (conclusion.kind !== "finished")
    throw new UserError(`${reviewer.name} gave no verdict on the whole feature. Review it again.`);
  return conclusion.result;
}

/** From before the plan's first commit to now. An earlier plan may have used the same ids, so each id counts once. */
async function featureDiff(
  { repo, branch, source }: Loop,
  plan: Plan,
  tip: string,
): Promise<{ base: string; diff: FileChange[] }> {
  const landed = await landedCommits(repo, branch, TASK_TRAILER);
  const done = plan.tasks.filter(({ status }) => status === "done");
  const first =
    landed[Math.max(-1, ...done.map(({ id }) => landed.findIndex(({ values }) => values.includes(id))))];
  if (!first)
    throw new UserError(
      `No task of ${plan.name} has a commit on ${branch}, so there is nothing to review. Run the plan first.`,
    );
  const base = await parentOf(repo, first.commit);
  const diff = await diffOf(repo, { base, commit: tip });
  return { base, diff: diff.filter(({ path }) => !source.paths.includes(path)) };
}
