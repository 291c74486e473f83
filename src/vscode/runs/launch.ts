import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import type { RunHandle } from "../../app/runs.ts";
import type { Options } from "../../app/settings.ts";
import { ownRun } from "../../app/tool-run.ts";
import type { RunEvent } from "../../loop/run/events.ts";
import type { Host } from "../../loop/run/run.ts";
import type { Settings } from "../../loop/run/settings.ts";
import { UserError } from "../../user-error.ts";
import { requireTrust } from "../board/choose.ts";
import type { Project } from "../board/project.ts";
import { isLoop, type WatchedRun } from "../board/watched-run.ts";
import { button, Obstacle } from "../messages.ts";
import type { Ralph } from "../ralph.ts";

export interface Launch {
  kind: WatchedRun["kind"];
  project: Project;
  /** The path of the plan that it reads or writes. */
  plan?: string | undefined;
  options?: Options | undefined;
  /** The model picked in the chat that asked for it. */
  model?: vscode.LanguageModelChat | undefined;
  begin(engine: typeof import("../../app/runs.ts"), settings: Settings, host: Host): RunHandle;
}

/** Starts a run of any kind in this window. Its first event comes after the caller has had its turn. */
export async function launch(ralph: Ralph, launching: Launch): Promise<WatchedRun> {
  const { kind, project, plan, options = {}, model } = launching;
  requireTrust();
  if (plan) await savePlan(project, plan);
  const [engine, { settingsFor }, { backendFor }] = await Promise.all([
    import("../../app/runs.ts"),
    import("./settings.ts"),
    import("./backend.ts"),
  ]);
  const settings = settingsFor(project, kind === "review" ? "start" : kind, options);
  const backend = await backendFor(ralph, model);
  makeRoom(project, kind);

  // The engine's first events come before whoever awaits this call can listen for them.
  let early: RunEvent[] | undefined = [];
  const tell = (event: RunEvent): void => {
    if (event.type === "run.finished") project.ownRuns.delete(run);
    ralph.board.tell(run, event);
  };
  const handle = launching.begin(engine, settings, {
    backend,
    face: "VS Code",
    onEvent: (event) => (early ? void early.push(event) : tell(event)),
    // Questions are shown from the run's state and answered by orders, as those of another process's run are.
    ask: () => new Promise(() => {}),
    unsavedFiles: () => [...project.unsavedDocuments().keys()],
  });
  const run: WatchedRun = { ...ownRun(kind, handle), project };
  project.ownRuns.add(run);
  setImmediate(() => {
    for (const event of early ?? []) tell(event);
    early = undefined;
  });
  handle.finished.then(() => backend.close()).catch((error: unknown) => ralph.log.warn(String(error)));
  return run;
}

/** The engine reads the plan and its PROGRESS.md from disk. */
export async function savePlan(project: Project, plan: string): Promise<void> {
  for (const [path, document] of project.unsavedDocuments()) {
    const isRecord = dirname(path) === dirname(plan) && /^progress\.md$/i.test(basename(path));
    if ((path === plan || isRecord) && !(await document.save()))
      throw new UserError(
        vscode.l10n.t("{0} could not be saved. Save or revert it, and try again.", basename(path)),
      );
  }
}

/** A Planner may work beside a loop. One that was left waiting for an answer gives way to the next. */
function makeRoom(project: Project, kind: WatchedRun["kind"]): void {
  const rival = project.runs.findLast((run) => (run.kind === "plan") === (kind === "plan"));
  if (!rival) return;
  if (kind === "plan" && rival.state.questions.size > 0) return void rival.steer({ type: "stop" });
  throw new Obstacle(
    isLoop(rival) || rival.kind === "run"
      ? vscode.l10n.t(
          "A loop is already running here, in {0}. Wait for it to end, or stop it first.",
          rival.elsewhere ?? vscode.l10n.t("this window"),
        )
      : vscode.l10n.t("The Planner is already at work here. Wait for it to end, or stop it first."),
    button(vscode.l10n.t("Show Progress"), "ralph.progress.focus"),
  );
}
