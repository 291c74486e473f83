// A run takes up edits to its plan, runs its commands without asking, and is done when no task is left.
// So the Planner needs consent to add a command to it, or to remove an open task.
import * as l10n from "@vscode/l10n";
import { planOf } from "../../plan/parse.ts";
import type { Plan, PlanFiles } from "../../plan/plan.ts";
import { spelledOut } from "../../shell/plain-text.ts";
import { UserError } from "../../user-error.ts";
import { isClosed } from "../live-plan.ts";
import { bullets } from "../prompt-parts.ts";
import { journalPieces } from "../run/journal.ts";
import type { Question } from "../run/questions.ts";
import type { Run } from "../run/run.ts";
import { runUnderWay } from "./running.ts";

type Consent = Extract<Question, { kind: "new-commands" | "removed-tasks" }>;

/** What the user must agree to before this edit is made. Nothing, unless another run has that plan. */
export async function consentsFor(
  { id, settings }: Run,
  path: string,
  before: PlanFiles,
  after: PlanFiles,
): Promise<Consent[]> {
  const running = await runUnderWay(settings.cwd, path);
  // A run proposes tasks for its own plan only as it ends.
  if (!running || running.runId === id) return [];

  const [was, is] = [planOf(before), planOf(after)];
  const kept = new Set(is.tasks.map(({ key }) => key));
  const removed = was.tasks.filter((task) => !isClosed(task) && !kept.has(task.key));
  const known = new Set(commandsIn(was));
  const commands = [...new Set(commandsIn(is))].filter((command) => !known.has(command));

  const consents: Consent[] = [];
  if (removed.length > 0) {
    const tasks = removed.map((task) => `${task.id}: ${task.title}`);
    consents.push({ kind: "removed-tasks", plan: was.name, tasks });
  }
  if (commands.length > 0 && (await needsApproval(running.stateDir, running.runId)))
    consents.push({ kind: "new-commands", plan: was.name, commands });
  return consents;
}

/** Returns only if the user agrees. */
export async function requireConsent(run: Run, consent: Consent): Promise<void> {
  const { plan } = consent;
  const answer = await run.ask(consent);
  if (answer === "no") run.stop({ outcome: "cancelled", reason: l10n.t("{0} is as it was.", plan) });
  run.signal.throwIfAborted();
  if (answer === "yes") return;
  const [headline, items] =
    consent.kind === "new-commands"
      ? [
          l10n.t(
            "{0} is being run outside any sandbox, and nobody agreed to the Planner's new commands. Stop the run first, or edit the plan yourself.",
            plan,
          ),
          consent.commands,
        ]
      : [
          l10n.t(
            "{0} is being run, and nobody agreed to the removal of these open tasks. Stop the run first, or edit the plan yourself.",
            plan,
          ),
          consent.tasks,
        ];
  throw new UserError(`${headline}\n\n${bullets(items.map(spelledOut))}`);
}

function commandsIn({ setup, checks, tasks }: Plan): string[] {
  return [...setup, ...checks, ...tasks.flatMap((task) => task.checks)];
}

async function needsApproval(stateDir: string, runId: string): Promise<boolean> {
  for await (const { events } of journalPieces(stateDir, runId)) {
    const policy = events.find((event) => event.type === "run.preflight")?.preflight.commands;
    if (policy) return policy.kind !== "confined" && policy.kind !== "all";
  }
  return true;
}
