import type { Assignment } from "../../agent/assignment.ts";
import { askUserTool } from "../../agent/tools/ask-user.ts";
import { fetchUrlTool } from "../../agent/tools/fetch-url.ts";
import { finishTask, type Report } from "../../agent/tools/finish-task.ts";
import type { Folder } from "../../agent/tools/folder.ts";
import { runCommandTool } from "../../agent/tools/run-command.ts";
import type { ToolDefinition } from "../../agent/tools/tool.ts";
import { readingTools, writingTools } from "../../agent/tools/toolsets.ts";
import { clip } from "../../shell/clip.ts";
import { mask } from "../../shell/secrets.ts";
import { type Deeds, lostFiles } from "../gates/lost-files.ts";
import { type Objection, objection } from "../gates/objection.ts";
import { instructionsFor } from "../project/instructions.ts";
import { bullets } from "../prompt-parts.ts";
import type { Concluded } from "../run/models.ts";
import { Interrupted } from "../run/outcome.ts";
import { briefFor } from "./brief.ts";
import { companionsOf } from "./companions.ts";
import type { Job } from "./job.ts";
import { prepare } from "./preparation.ts";

type Ask = (text: string, suggestions?: string[]) => Promise<string>;

/** One Executor with a fresh context. Its files stay in the workspace, and its report is shelved. */
export async function execute(job: Job): Promise<Report | Objection> {
  const { loop, task } = job;
  const { run, roles } = loop;
  const isLastOfSeveral = job.attempt > 1 && job.attempt === job.lastAttempt;
  const model = await run.models.pick(
    roles.executor,
    (isLastOfSeveral && run.settings.escalateModel) || task.model,
  );
  run.models.beginIteration(model, { task: task.key, attempt: job.attempt });
  job.executed = true;
  job.step("running");

  const outcome = await converse(job, model);
  if ("gate" in outcome) return outcome;

  const report = { ...outcome, summary: mask(outcome.summary), notes: outcome.notes && mask(outcome.notes) };
  await job.save({ report });
  run.emit({ type: "task.reported", task: task.key, report });
  return report;
}

/** The plan's own commands need no approval, and nor do those that Setup has run here. */
export function commandTool({ loop, plan, tasks, site }: Job, onRun?: () => void): ToolDefinition {
  return runCommandTool((...call) => {
    onRun?.();
    const checks = [...loop.checks.standing.checks(plan), ...tasks.flatMap((task) => task.checks)];
    return loop.commands.forModel(site, [...loop.setup.commandsIn(site), ...checks])(...call);
  });
}

async function converse(job: Job, model: string): Promise<Report | Objection> {
  const { run } = job.loop;
  const unanswered = new AbortController();
  const ask: Ask = async (text, suggestions = []) => {
    const answer = await run.ask(
      { kind: "model", task: job.task.key, text: mask(text), suggestions },
      job.site.signal,
    );
    if (answer === undefined) unanswered.abort(text);
    else await job.save({ guidance: [...job.work.guidance, `Asked "${text}", they said: ${answer}`] });
    return answer ?? "Nobody answered.";
  };
  const signal = AbortSignal.any([job.site.signal, unanswered.signal]);
  const conclusion = await carryOut(job, model, ask, signal).catch((error: unknown) => {
    if (!(error instanceof Interrupted && unanswered.signal.aborted)) throw error;
  });

  // Whatever it went on to claim in the same reply, it did so without the answer.
  if (!conclusion || unanswered.signal.aborted) {
    job.site.signal.throwIfAborted();
    return { status: "blocked", summary: `It needs an answer: ${String(unanswered.signal.reason)}` };
  }
  if (conclusion.kind === "finished") return conclusion.result;
  if (conclusion.kind === "gave-up") return objection("executor", conclusion.reason);
  const said = conclusion.text.trim();
  return objection(
    "executor",
    "The Executor ended without finish_task.",
    said && `It said: ${clip(said, 500)}`,
  );
}

/** The conversation opens beside the checkout. */
async function carryOut(job: Job, model: string, ask: Ask, signal: AbortSignal): Promise<Concluded<Report>> {
  const { run, roles } = job.loop;
  const { companions, folder } = await companionsOf(job);
  const speaker = { task: job.task.key, role: roles.executor.name };
  const executor = run.models.standBy(assignment(job, model, folder, ask), speaker, signal);
  try {
    const briefing = await prepare(job, (room) => briefFor(job, folder, companions, room));
    return await executor.carryOut(briefing).finally(() => briefing.setup);
  } finally {
    await executor.close();
  }
}

function assignment(job: Job, model: string, folder: Folder, ask: Ask): Assignment<Report> {
  const { run, roles, checkout, commands } = job.loop;
  const serverTools = run.furtherTools.lend(roles.executor, job.site);
  const created = new Set<string>();
  const deeds: Deeds = {
    start: job.work.change.commit,
    created,
    ranProgram: serverTools !== undefined,
    asked: new Set(),
  };
  return {
    model,
    instructions: (room) => instructionsFor(roles.executor, checkout, room, job.plan),
    tools: [
      ...readingTools(folder),
      ...writingTools({ ...folder, created }),
      commandTool(job, () => (deeds.ranProgram = true)),
      fetchUrlTool(commands.mayReach(job.task.key)),
      askUserTool(ask),
    ],
    serverTools,
    terminal: { ...finishTask, faults: (report) => lostFiles(report, deeds, job.site) },
    sheds: true,
    ask,
    news: () => (job.hints.length > 0 ? `A hint from the user:\n${bullets(job.takeHints())}` : undefined),
  };
}
