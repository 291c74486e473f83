// A run takes up edits to its plan, and runs a plan's commands without asking. So the Planner's need consent first.
import * as l10n from "@vscode/l10n";
import { planOf } from "../../plan/parse.ts";
import type { PlanFiles } from "../../plan/plan.ts";
import { lockHolder } from "../../repo/lock.ts";
import { findStateDir } from "../../repo/state-dir.ts";
import { spelledOut } from "../../shell/plain-text.ts";
import { UserError } from "../../user-error.ts";
import { bullets } from "../prompt-parts.ts";
import { journalPieces } from "../run/journal.ts";
import type { Run } from "../run/run.ts";

/** The commands that an edit adds, if a run of that plan would take them up where commands need approval. */
export async function commandsNeedingConsent(
  run: Run,
  path: string,
  before: PlanFiles,
  after: PlanFiles,
): Promise<string[]> {
  const known = new Set(commandsIn(before));
  const added = [...new Set(commandsIn(after))].filter((command) => !known.has(command));
  return added.length > 0 && (await isRunUnderApproval(run, path)) ? added : [];
}

/** Returns only if the user agrees to them. */
export async function requireConsent(run: Run, plan: string, commands: string[]): Promise<void> {
  const answer = await run.ask({ kind: "new-commands", plan, commands });
  if (answer === "no") run.stop({ outcome: "cancelled", reason: l10n.t("{0} is as it was.", plan) });
  run.signal.throwIfAborted();
  if (answer === "yes") return;
  const headline = l10n.t(
    "{0} is being run outside any sandbox, and nobody agreed to the Planner's new commands. Stop the run first, or edit the plan yourself.",
    plan,
  );
  throw new UserError(`${headline}\n\n${bullets(commands.map(spelledOut))}`);
}

function commandsIn(files: PlanFiles): string[] {
  const { setup, checks, tasks } = planOf(files);
  return [...setup, ...checks, ...tasks.flatMap((task) => task.checks)];
}

async function isRunUnderApproval({ id, settings }: Run, path: string): Promise<boolean> {
  const stateDir = await findStateDir(settings.cwd);
  const holder = stateDir && (await lockHolder(stateDir));
  // A run proposes tasks for its own plan only as it ends.
  if (!stateDir || !holder || holder.plan !== path || holder.runId === id) return false;
  for await (const { events } of journalPieces(stateDir, holder.runId)) {
    const policy = events.find((event) => event.type === "run.preflight")?.preflight.commands;
    if (policy) return policy.kind !== "confined" && policy.kind !== "all";
  }
  return true;
}
