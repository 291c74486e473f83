import * as vscode from "vscode";
import type { RunHandle } from "../../app/runs.ts";
import type { Options } from "../../app/settings.ts";
import { ownRun } from "../../app/tool-run.ts";
import type { RunEvent } from "../../loop/run/events.ts";
import type { Host } from "../../loop/run/run.ts";
import type { Settings } from "../../loop/run/settings.ts";
import type { Target } from "../board/choose.ts";
import type { Project } from "../board/project.ts";
import type { WatchedRun } from "../board/watched-run.ts";
import { ActionableError } from "../errors.ts";
import { button } from "../messages.ts";
import type { Ralph } from "../ralph.ts";
import { requireTrust } from "../trust.ts";

export interface Request extends Target {
  /** The model picked in the chat that asks. */
  model?: vscode.LanguageModelChat | undefined;
}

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
export async function launch(ralph: Ralph, request: Launch): Promise<WatchedRun> {
  const { kind, project, plan, options = {}, model } = request;
  requireTrust();
  if (plan) await project.savePlan(plan);
  const [engine, { settingsFor }, { backendFor }] = await Promise.all([
    import("../../app/runs.ts"),
    import("./settings.ts"),
    import("./backend.ts"),
  ]);
  const settings = settingsFor(project, kind === "review" ? "start" : kind, options);
  const backend = await backendFor(ralph, model);
  requireFree(project, kind);

  // The engine's first events come before whoever awaits this call can listen for them.
  let early: RunEvent[] | undefined = [];
  const publish = (event: RunEvent): void => {
    if (event.type === "run.finished") project.ownRuns.delete(run);
    ralph.board.publish(run, event);
  };
  const handle = request.begin(engine, settings, {
    backend,
    face: "VS Code",
    onEvent: (event) => (early ? void early.push(event) : publish(event)),
    // Questions are shown from the run's state and answered by orders, as those of another process's run are.
    ask: () => new Promise(() => {}),
    unsavedFiles: () => [...project.unsavedDocuments().keys()],
  });
  const run: WatchedRun = { ...ownRun(kind, handle), project };
  project.ownRuns.add(run);
  setImmediate(() => {
    for (const event of early ?? []) publish(event);
    early = undefined;
  });
  handle.finished.then(() => backend.close()).catch((error: unknown) => ralph.log.warn(String(error)));
  return run;
}

/** Acts on the run's first event of this type, if it has one. */
export function onFirst(
  { board }: Ralph,
  watched: WatchedRun,
  type: RunEvent["type"],
  act: () => Promise<void>,
): void {
  const listener = board.onEvent(({ run, event }) => {
    if (run !== watched) return;
    if (event.type === type || event.type === "run.finished") listener.dispose();
    if (event.type === type) void act();
  });
}

/** A Planner may work beside a loop. One that was left waiting for an answer gives way to the next. */
function requireFree(project: Project, kind: WatchedRun["kind"]): void {
  const other = project.runs.findLast((run) => (run.kind === "plan") === (kind === "plan"));
  if (!other) return;
  if (kind === "plan" && other.state.questions.size > 0) return void other.steer({ type: "stop" });
  throw new ActionableError(
    other.kind !== "plan"
      ? vscode.l10n.t(
          "A loop is already running here, in {0}. Wait for it to end, or stop it first.",
          other.elsewhere ?? vscode.l10n.t("this window"),
        )
      : vscode.l10n.t("The Planner is already at work here. Wait for it to end, or stop it first."),
    button(vscode.l10n.t("Show Progress"), "ralph.progress.focus"),
  );
}
