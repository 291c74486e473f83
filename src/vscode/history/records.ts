// The pages about past work.
import * as vscode from "vscode";
import { asMarkdown } from "../../app/history/as-text.ts";
import type { Block } from "../../app/history/document.ts";
import { evidenceFor } from "../../app/history/evidence.ts";
import { reportOn } from "../../app/history/report.ts";
import { choosePlan, chooseTask, type Target } from "../board/choose.ts";
import { locationOf, type ShownPlan } from "../board/project.ts";
import type { Ralph } from "../ralph.ts";
import { isBlocked, isDone } from "../tasks.ts";
import { requireTrust } from "../trust.ts";

export async function showEvidence({ board, pages }: Ralph, target: Target): Promise<void> {
  requireTrust();
  const { shown, task } = await chooseTask(board, target, (each) => isDone(each) || isBlocked(each));
  const { blocks } = await evidenceFor(shown.project.cwd, locationOf(shown), task.id);
  await pages.show(`evidence ${shown.path} ${task.key}`, vscode.l10n.t("{0} Evidence", task.id), blocks);
}

export async function showReport({ board, pages }: Ralph, target: Target): Promise<void> {
  const shown = await choosePlan(board, target, wasRun);
  const blocks = await reportOf(shown);
  await pages.show(`report ${shown.path}`, vscode.l10n.t("Report on {0}", shown.label), blocks);
}

/** Copies the page in the active editor, else the report. */
export async function copyAsMarkdown({ board, pages }: Ralph): Promise<string> {
  const blocks = pages.active ?? (await reportOf(await choosePlan(board, {}, wasRun)));
  await vscode.env.clipboard.writeText(asMarkdown(blocks));
  return vscode.l10n.t("Copied as Markdown.");
}

function reportOf(shown: ShownPlan): Promise<Block[]> {
  return reportOn(shown.project.cwd, locationOf(shown));
}

function wasRun({ lastRun }: ShownPlan): boolean {
  return lastRun !== undefined;
}
