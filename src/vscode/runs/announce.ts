import { resolve } from "node:path";
import * as vscode from "vscode";
import { wordMilestone } from "../../app/wording/events.ts";
import type { Outcome } from "../../loop/run/outcome.ts";
import type { Project } from "../board/project.ts";
import type { WatchedRun } from "../board/watched-run.ts";
import { button, notify, showLogButton } from "../messages.ts";
import type { Ralph } from "../ralph.ts";
import { nextSteps } from "./next-steps.ts";

const OFFERED = "offeredToResume";

/** Opens a plan that has been written, and tells when a run of this window ends or waits for the user's edit. */
export function announceRuns({ board }: Ralph): vscode.Disposable {
  return board.onEvent(async ({ run, event }) => {
    const { project } = run;
    if (run.elsewhere) return;
    if (event.type === "plan.written") {
      const uri = project.uriOf(resolve(project.cwd, event.plan));
      await vscode.window.showTextDocument(uri, { preview: false, preserveFocus: run.inChat ?? false });
    } else if (event.type === "waiting" && event.wait.kind === "in-the-way") {
      notify("Warning", wordMilestone(event, run.state) ?? "", [showEditButton(project, event.wait.paths)]);
    } else if (event.type === "run.finished" && !run.inChat) {
      await board.refresh();
      announceEnd(run, event);
    }
  });
}

/** Once for each run that was cut short. The view keeps the offer. */
export function offerToResume({ board, context: { workspaceState } }: Ralph): vscode.Disposable {
  return board.onChange(({ plans }) => {
    for (const { label, path, lastRun } of plans.filter(({ interrupted }) => interrupted)) {
      if (workspaceState.get(`${OFFERED} ${path}`) === lastRun?.runId) continue;
      void workspaceState.update(`${OFFERED} ${path}`, lastRun?.runId);
      notify(
        "Warning",
        vscode.l10n.t("The Ralph loop on {0} was interrupted. Its work so far is kept.", label),
        [button(vscode.l10n.t("Resume"), "ralph.resume", { plan: path })],
      );
    }
  });
}

/** `paths` are from the repository's root, which may lie above the folder. */
function showEditButton(project: Project, paths: readonly string[]): vscode.Command {
  const unsaved = [...project.unsavedDocuments().values()].find(({ uri }) =>
    paths.some((path) => uri.path.endsWith(`/${path}`)),
  );
  return unsaved
    ? button(vscode.l10n.t("Open the File"), "vscode.open", unsaved.uri)
    : button(vscode.l10n.t("Show Source Control"), "workbench.view.scm");
}

function announceEnd(run: WatchedRun, outcome: Outcome): void {
  if (outcome.outcome === "cancelled") return;
  const wentWell = outcome.outcome === "complete" || outcome.outcome === "paused";
  const level = wentWell ? "Information" : outcome.outcome === "failed" ? "Error" : "Warning";
  // A command's output may stand between the cause and the remedy. The log has it.
  const [headline = ""] = outcome.reason.split("\n\n");
  const steps = nextSteps(run, outcome, { start: "ralph.start", review: "ralph.review" });
  notify(level, headline, wentWell && steps.length > 0 ? steps : [...steps, showLogButton()]);
}
