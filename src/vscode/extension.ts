import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import { hideInstalledAgents } from "./agents/installed.ts";
import { Board } from "./board/board.ts";
import { registerParticipants } from "./chat/participants.ts";
import { registerCommands } from "./commands.ts";
import { Documents } from "./documents.ts";
import { provideCommitFiles } from "./history/commit-files.ts";
import { provideTranscripts } from "./history/transcripts.ts";
import { Pages } from "./pages.ts";
import { notifyOfQuestions } from "./questions/notify.ts";
import type { Ralph } from "./ralph.ts";
import { announceRuns, offerToResume } from "./runs/announce.ts";
import { logRuns } from "./runs/log.ts";
import { EDITOR_REMEDIES } from "./runs/remedies.ts";
import { registerTools } from "./tools.ts";
import { showCodeLenses } from "./views/code-lenses.ts";
import { setContextKeys } from "./views/context-keys.ts";
import { showDiagnostics } from "./views/diagnostics.ts";
import { showProgress } from "./views/progress-view.ts";
import { showStatusBar } from "./views/status-bar.ts";

/**
 * Only wires things up: the plan reader and the engine are imported where they are first used. Nothing stops a
 * run when the window closes, so that the next window finds it cut short and offers to resume.
 */
export function activate(context: vscode.ExtensionContext): void {
  l10n.config({ contents: { ...EDITOR_REMEDIES, ...vscode.l10n.bundle } });
  const log = vscode.window.createOutputChannel("Ralph", { log: true });
  const ralph: Ralph = {
    context,
    log,
    board: new Board(log),
    documents: new Documents(),
    pages: new Pages(),
  };
  const parts = [
    registerCommands,
    registerParticipants,
    registerTools,
    showProgress,
    showStatusBar,
    showDiagnostics,
    showCodeLenses,
    provideTranscripts,
    provideCommitFiles,
    setContextKeys,
    logRuns,
    announceRuns,
    offerToResume,
    notifyOfQuestions,
    hideInstalledAgents,
  ];
  context.subscriptions.push(
    ralph.board,
    ralph.documents,
    ralph.pages,
    log,
    ...parts.flatMap((part) => part(ralph)),
  );
}
