import { mayRunCommands, type Role } from "../../agent/roles.ts";
import { passes, submitReview, type Verdict } from "../../agent/tools/submit-review.ts";
import type { ToolDefinition } from "../../agent/tools/tool.ts";
import { readingTools } from "../../agent/tools/toolsets.ts";
import { joined } from "../../plan/markdown/pieces.ts";
import { mask } from "../../shell/secrets.ts";
import type { Candidate } from "../gates/checks.ts";
import { type Objection, objection } from "../gates/objection.ts";
import {
  checksSection,
  criteriaOf,
  diffSection,
  taskSection,
  testsSection,
  verdictSection,
} from "../gates/review-brief.ts";
import { instructionsFor } from "../project/instructions.ts";
import { folderOf } from "../project/workspace-site.ts";
import { bullets, section } from "../prompt-parts.ts";
import { filesSection, guidanceSection } from "./brief.ts";
import { companionsLine, companionsOf } from "./companions.ts";
import { commandTool } from "./execute.ts";
import type { Job, Result } from "./job.ts";
import type { Checked } from "./stacking.ts";

/**
 * Every Reviewer must pass the change. What lands is the commit, so nothing that they do can alter it. They never see
 * it stacked: work beneath it could meet its criteria, or hide an edit that both make, and then fail to land.
 */
export async function review(job: Job, checked: Checked): Promise<Result | Objection | undefined> {
  for (const reviewer of job.loop.roles.reviewers) {
    if (job.work.passedBy.includes(reviewer.name)) continue;
    job.step("reviewing");
    const ask = (): Promise<Verdict | undefined> => verdictOf(reviewer, job, checked);
    // Silence is nothing that an Executor could mend, so it is the Reviewer that gets another go.
    const verdict = (await ask()) ?? (await ask());
    if (!verdict)
      return {
        kind: "blocked",
        reason: `${reviewer.name} gave no verdict, twice. Try another model for it.`,
      };
    // A pass is shelved before it is told, so that no kill can have it asked for again.
    if (passes(verdict)) await job.save({ passedBy: [...job.work.passedBy, reviewer.name] });
    const objected = record(reviewer, job, verdict);
    if (objected) return objected;
  }
  return undefined;
}

async function verdictOf(reviewer: Role, job: Job, checked: Checked): Promise<Verdict | undefined> {
  const { loop, tasks, site, plan } = job;
  const candidate = await job.candidate();
  const { companions, folder } = await companionsOf(job);
  const serverTools = loop.run.furtherTools.lend(reviewer, site);
  // A check may have changed the files. Many reviews need only the diff, so they are put back on first use.
  let restored: Promise<void> | undefined;
  const restore = (): Promise<void> => (restored ??= restoreFiles(job, checked));
  if (serverTools || candidate.diff.length === 0) await restore();
  const tools = [...readingTools(folder), ...(mayRunCommands(reviewer) ? [commandTool(job)] : [])];
  const conclusion = await loop.run.models.carryOut(
    {
      model: await loop.run.models.pick(reviewer),
      prompt: async (room) => ({
        instructions: instructionsFor(reviewer, loop.checkout, room, plan),
        brief: joined([
          ...tasks.map(taskSection),
          companionsLine(companions),
          guidanceSection(job),
          checksSection(checked.findings.checks, tasks, room),
          testsSection(candidate.diff),
          await evidence(job, candidate, room),
          verdictSection(tasks),
        ]),
      }),
      tools: tools.map((tool) => after(restore, tool)),
      serverTools,
      terminal: submitReview(criteriaOf(tasks).length),
    },
    { task: job.task.key, role: reviewer.name },
    site.signal,
  );
  return conclusion.kind === "finished" ? conclusion.result : undefined;
}

/** What Setup and the checks built stays, unless they built it from other code. */
async function restoreFiles({ loop, site, plan, work }: Job, { stacked }: Checked): Promise<void> {
  const { commit } = work.change;
  await (commit === stacked.commit
    ? site.workspace.checkout(commit)
    : loop.setup.prepare(site, plan, commit));
}

function after(first: () => Promise<void>, tool: ToolDefinition): ToolDefinition {
  return {
    ...tool,
    prepare(args) {
      const call = tool.prepare(args);
      return { ...call, run: (step) => first().then(() => call.run(step)) };
    },
  };
}

async function evidence({ work, tasks, site }: Job, { diff }: Candidate, room: number): Promise<string> {
  if (diff.length > 0) return diffSection(diff, site.logDir, room);
  return joined([
    section("No change", `The Executor claims that the code already does this: ${work.report?.summary}`),
    await filesSection(
      tasks.flatMap(({ files }) => files),
      folderOf(site),
      room,
    ),
  ]);
}

function record(reviewer: Role, job: Job, verdict: Verdict): Objection | undefined {
  const names = criteriaOf(job.tasks);
  const criteria = verdict.criteria.map(({ met, evidence }, at) => ({
    criterion: names[at] ?? "",
    met,
    evidence: mask(evidence),
  }));
  const feedback = verdict.feedback && mask(verdict.feedback);
  const passed = passes(verdict);
  job.loop.run.emit({
    type: "review.finished",
    task: job.task.key,
    reviewer: reviewer.name,
    passed,
    criteria,
    feedback,
  });
  if (passed) return undefined;

  const unmet = criteria
    .filter(({ met }) => !met)
    .map(({ criterion, evidence }) => `Not met: ${criterion} (${evidence})`);
  const [first = "It gave no reason.", ...rest] = (feedback?.trim() || unmet.shift())?.split("\n") ?? [];
  return objection("review", `${reviewer.name} failed it: ${first}`, rest.join("\n"), bullets(unmet));
}
