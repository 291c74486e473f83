// The pages about past work.
import * as vscode from "vscode";
import { asMarkdown } from "../../app/history/as-text.ts";
import { evidenceFor } from "../../app/history/evidence.ts";
import { reportOn } from "../../app/history/report.ts";
import { choosePlan, chooseTask, requireTrust, type Target } from "../board/choose.ts";
import { locationOf, type ShownPlan } from "../board/project.ts";
import type { Ralph } from "../ralph.ts";

export async function showEvidence({ board, pages }: Ralph, target: Target): Promise<void> {
  requireTrust();
  const { shown, task } = await chooseTask(
    board,
    target,
    ({ state }) => state === "done" || state === "blocked",
  );
  const { blocks } = await evidenceFor(shown.project.cwd, locationOf(shown), task.id);
  await pages.show(`evidence ${shown.path} ${task.key}`, vscode.l10n.t("{0} Evidence", task.id), blocks);
}

export async function showReport({ board, pages }: Ralph, target: Target): Promise<void> {
  const shown = await choosePlan(board, target, wasRun);
  const blocks = await reportOn(shown.project.cwd, locationOf(shown));
  await pages.show(`report ${shown.path}`, vscode.l10n.t("Report on {0}", shown.label), blocks);
}

/** Copies the page in the active editor, else the report. */
export async function copyAsMarkdown({ board, pages }: Ralph): Promise<string> {
  const report = (shown: ShownPlan): ReturnType<typeof reportOn> =>
    reportOn(shown.project.cwd, locationOf(shown));
  const blocks = pages.active ?? (await report(await choosePlan(board, {}, wasRun)));
  await vscode.env.clipboard.writeText(asMarkdown(blocks));
  return vscode.l10n.t("Copied as Markdown.");
}

function wasRun({ lastRun }: ShownPlan): boolean {
  return lastRun !== undefined;
}
