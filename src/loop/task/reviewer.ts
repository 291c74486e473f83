import type { Briefing } from "../../agent/assignment.ts";
import { mayRunCommands, type Role } from "../../agent/roles.ts";
import { submitReview, type Verdict } from "../../agent/tools/submit-review.ts";
import { readingTools } from "../../agent/tools/toolsets.ts";
import { joined } from "../../plan/markdown/pieces.ts";
import type { Candidate } from "../gates/checks.ts";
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
import { section } from "../prompt-parts.ts";
import { filesSection, guidanceSection } from "./brief.ts";
import { companionsLine, companionsOf } from "./companions.ts";
import { commandTool } from "./execute.ts";
import type { Job } from "./job.ts";
import type { Checked } from "./stacking.ts";

/** A Reviewer whose conversation is open, and who has yet to be shown the change. */
export interface Summoned {
  role: Role;
  /** Undefined when it gives none. */
  verdictOn(checked: Checked): Promise<Verdict | undefined>;
  close(): Promise<void>;
}

export async function summon(reviewer: Role, job: Job): Promise<Summoned> {
  const { loop, tasks, site, plan } = job;
  const { companions, folder } = await companionsOf(job);
  const standby = loop.run.models.standBy(
    {
      model: await loop.run.models.pick(reviewer),
      instructions: (room) => instructionsFor(reviewer, loop.checkout, room, plan),
      tools: [...readingTools(folder), ...(mayRunCommands(reviewer) ? [commandTool(job)] : [])],
      serverTools: loop.run.furtherTools.lend(reviewer, site),
      terminal: submitReview(criteriaOf(tasks).length),
    },
    { task: job.task.key, role: reviewer.name },
    site.signal,
  );
  return {
    role: reviewer,
    async verdictOn(checked) {
      const conclusion = await standby.carryOut(briefingOn(checked, job, companions));
      return conclusion.kind === "finished" ? conclusion.result : undefined;
    },
    close: () => standby.close(),
  };
}

function briefingOn(checked: Checked, job: Job, companions: readonly string[]): Briefing {
  const { tasks } = job;
  // A check may have changed the files. Many reviews need only the diff, so they are put back on first use.
  let restored: Promise<void> | undefined;
  const restore = (): Promise<void> => (restored ??= restoreFiles(job, checked));
  return {
    beforeTools: restore,
    async brief(room) {
      const candidate = await job.candidate();
      if (candidate.diff.length === 0) await restore();
      return joined([
        ...tasks.map(taskSection),
        companionsLine(companions),
        guidanceSection(job),
        checksSection(checked.findings.checks, tasks, room),
        testsSection(candidate.diff),
        await evidence(job, candidate, room),
        verdictSection(tasks),
      ]);
    },
  };
}

/** What Setup and the checks built stays, unless they built it from other code. */
async function restoreFiles({ loop, site, plan, work }: Job, { stacked }: Checked): Promise<void> {
  const { commit } = work.change;
  await (commit === stacked.commit
    ? site.workspace.checkout(commit)
    : loop.setup.prepare(site, plan, commit));
}

async function evidence(
  { loop, work, tasks, site }: Job,
  { change, diff }: Candidate,
  room: number,
): Promise<string> {
  if (diff.length > 0) return diffSection(loop.repo, { base: change.base, diff }, site.logDir, room);
  return joined([
    section("No change", `The Executor claims that the code already does this: ${work.report?.summary}`),
    await filesSection(
      tasks.flatMap(({ files }) => files),
      folderOf(site),
      room,
    ),
  ]);
}
