// Finishing a blocked task by hand: commits on its branch go through the checks and the review at the next retry.
import * as vscode from "vscode";
import { checkOut, placeFor } from "../../app/worktree.ts";
import { findRepo, headOf } from "../../repo/repo.ts";
import { UserError } from "../../user-error.ts";
import { chooseTask, type Target } from "../board/choose.ts";
import { askInDialog } from "../prompts.ts";
import type { Ralph } from "../ralph.ts";
import { isBlocked } from "../tasks.ts";
import { requireTrust } from "../trust.ts";
import { branchOf } from "./branch.ts";

export async function openWork({ board }: Ralph, target: Target): Promise<void> {
  requireTrust();
  const { shown, task } = await chooseTask(board, target, isBlocked);
  const { cwd } = shown.project;
  const [repo, branch] = [await findRepo(cwd), branchOf(shown, task)];
  if (!repo || !branch || !(await headOf(repo, branch)))
    throw new UserError(vscode.l10n.t("No branch here holds work on {0}. Retry, split or skip it.", task.id));

  const place = await placeFor(repo, branch);
  const detail = [
    vscode.l10n.t("The branch {0} opens in {1}.", branch, place),
    vscode.l10n.t(
      "Finish the task and commit there, then retry it in this window. Your commits go through the same checks and review, and land as one.",
    ),
    vscode.l10n.t(
      "Ralph never deletes that folder or your commits. When you are done with it, use git worktree remove.",
    ),
  ];
  const question = vscode.l10n.t("Finish {0} by hand?", task.id);
  await askInDialog("Information", question, detail, vscode.l10n.t("Open in New Window"));
  const folder = vscode.Uri.file(await checkOut(repo, branch, place, cwd));
  await vscode.commands.executeCommand("vscode.openFolder", folder, { forceNewWindow: true });
}
