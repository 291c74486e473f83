import * as vscode from "vscode";
import { namesOf } from "../../app/wording/names.ts";
import { commitEdits } from "../../app/worktree.ts";
import { looseEdits } from "../../repo/hand-work.ts";
import { findRepo } from "../../repo/repo.ts";
import { askInDialog } from "../prompts.ts";

/** Asks about edits to a blocked task's work that are not committed, and that a retry would therefore miss. */
export async function offerToCommit(cwd: string, id: string, branch: string): Promise<void> {
  const repo = await findRepo(cwd);
  const edits = repo && (await looseEdits(repo, branch));
  if (edits && (await shouldCommit(id, edits.worktree.root, edits.paths)))
    await commitEdits(edits.worktree, id);
}

async function shouldCommit(id: string, folder: string, paths: string[]): Promise<boolean> {
  const commit = vscode.l10n.t("Commit Them and Retry");
  const detail = vscode.l10n.t(
    "A retry takes only commits. These edits in {0} stay there either way: {1}",
    folder,
    namesOf(paths),
  );
  const question = vscode.l10n.t("Your work on {0} has edits that are not committed.", id);
  const chosen = await askInDialog(
    "Warning",
    question,
    [detail],
    commit,
    vscode.l10n.t("Retry Without Them"),
  );
  return chosen === commit;
}
