import { realpath } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import * as vscode from "vscode";
import type { PlanLocation } from "../../app/find-plans.ts";
import type { Followed, Follower } from "../../app/follow.ts";
import type { PlanStatus } from "../../app/status.ts";
import { followedRun } from "../../app/tool-run.ts";
import type { RunEvent } from "../../loop/run/events.ts";
import type { RunState } from "../../loop/run/state.ts";
import { UserError } from "../../user-error.ts";
import type { ReadPlan } from "./read-plans.ts";
import { isLoop, type WatchedRun } from "./watched-run.ts";

/** A plan as the window shows it. */
export interface ShownPlan extends PlanStatus {
  project: Project;
  path: string;
  uri: vscode.Uri;
  /** Its name, with its folder's where there are several folders. */
  label: string;
  /** Its newest run, ended or not. */
  lastRun: RunState | undefined;
  /** That run was cut short, and left tasks open. */
  interrupted: boolean;
}

export function locationOf({ path, plan }: ShownPlan): PlanLocation {
  return { path, name: plan.name };
}

/** One folder of the workspace: its plans, and the runs in it. */
export class Project {
  readonly folder: vscode.WorkspaceFolder;
  /** The engine knows files by their real paths, and the editor by the path that the folder was opened with. */
  readonly cwd: string;
  readonly ownRuns = new Set<WatchedRun>();
  /** Plans outside the usual places that the user or a run has named. */
  readonly named = new Set<string>();
  #plans: ReadPlan[] = [];
  #follower: Follower | undefined;
  #followed: { run: WatchedRun; phase: Followed["phase"] } | undefined;

  static async open(folder: vscode.WorkspaceFolder): Promise<Project> {
    return new Project(folder, await realpath(folder.uri.fsPath).catch(() => folder.uri.fsPath));
  }

  private constructor(folder: vscode.WorkspaceFolder, cwd: string) {
    this.folder = folder;
    this.cwd = cwd;
  }

  /** Those under way. */
  get runs(): WatchedRun[] {
    return [...this.ownRuns, ...(this.#followed?.phase === "running" ? [this.#followed.run] : [])];
  }

  get loop(): WatchedRun | undefined {
    return this.runs.find(isLoop);
  }

  get plans(): ShownPlan[] {
    return this.#plans.map((plan) => this.#shown(plan));
  }

  /** The plan that a run works on. A Planner's is known only by its name. */
  planOf({ planPath, plan: name }: RunState): ShownPlan | undefined {
    const read = this.#plans.find(({ location }) =>
      planPath === undefined ? location.name === name : location.path === planPath,
    );
    return read && this.#shown(read);
  }

  uriOf(path: string): vscode.Uri {
    return vscode.Uri.joinPath(this.folder.uri, relative(this.cwd, path));
  }

  pathOf(uri: vscode.Uri): string {
    return join(this.cwd, relative(this.folder.uri.fsPath, uri.fsPath));
  }

  /** By real path. */
  unsavedDocuments(): Map<string, vscode.TextDocument> {
    const unsaved = vscode.workspace.textDocuments.filter(
      ({ isDirty, uri }) => isDirty && uri.scheme === "file",
    );
    return new Map(unsaved.map((document) => [this.pathOf(document.uri), document]));
  }

  /** The engine reads the plan and its PROGRESS.md from disk. */
  async savePlan(plan: string): Promise<void> {
    for (const [path, document] of this.unsavedDocuments()) {
      const isRecord = dirname(path) === dirname(plan) && /^progress\.md$/i.test(basename(path));
      if ((path === plan || isRecord) && !(await document.save()))
        throw new UserError(
          vscode.l10n.t("{0} could not be saved. Save or revert it, and try again.", basename(path)),
        );
    }
  }

  /** Whether a change to this file or folder may change the plans. */
  concerns(uri: vscode.Uri): boolean {
    const path = this.pathOf(uri);
    const name = relative(this.cwd, path);
    if (this.#plans.some(({ location }) => location.path.startsWith(path))) return true;
    return (
      !/^\.\.|\.git\b|node_modules/.test(name) &&
      /(prd|plan|tasks|progress).*\.(md|json)$|spec|ralph/i.test(name)
    );
  }

  async readPlans(): Promise<void> {
    const { readPlans } = await import("./read-plans.ts");
    const unsaved = this.unsavedDocuments();
    const unsavedText = (path: string): string | undefined => unsaved.get(path)?.getText();
    this.#plans = readPlans({ cwd: this.cwd, named: this.named, known: this.#plans, unsavedText });
  }

  /** Looks for a run of another process, and tells whether anything has changed. Await one look before the next. */
  async follow(publish: (run: WatchedRun, event: RunEvent) => void): Promise<boolean> {
    const isOurs = (): boolean => [...this.ownRuns].some(isLoop);
    if (!vscode.workspace.isTrusted || isOurs()) return false;
    this.#follower ??= new (await import("../../app/follow.ts")).Follower(this.cwd);
    const seen = await this.#follower.look();
    if (!seen || isOurs() || !this.#holds(seen.state.planPath)) {
      const wasShown = this.#followed !== undefined;
      this.#followed = undefined;
      return wasShown;
    }

    const before = this.#followed?.run.state === seen.state ? this.#followed : undefined;
    const run = before?.run ?? this.#watched(seen);
    this.#followed = { run, phase: seen.phase };
    if (seen.phase === "running" || before?.phase === "running")
      for (const event of seen.news) publish(run, event);
    return before?.phase !== seen.phase;
  }

  /** Several folders may lie in one repository. A run is shown in the one that has its plan. */
  #holds(planPath: string | undefined): boolean {
    if (planPath === undefined || relative(this.cwd, planPath).startsWith("..")) return false;
    this.named.add(planPath);
    return true;
  }

  #watched({ state, face }: Followed): WatchedRun {
    return { ...followedRun(this.cwd, state), project: this, elsewhere: face };
  }

  #shown(read: ReadPlan): ShownPlan {
    const { path, name } = read.location;
    const live = this.loop?.state.planPath === path ? this.loop.state : undefined;
    const recorded = this.#followed?.run.state;
    // The plan at that path may have been replaced since.
    const wasRun =
      recorded?.planPath === path &&
      read.plan.tasks.some(({ key, title }) => recorded.tasks.get(key)?.title === title);
    const status = read.statusIn(live ?? (wasRun && recorded.outcome ? recorded : undefined));
    const crashed = wasRun && !this.loop && this.#followed?.phase === "crashed";
    return {
      ...status,
      project: this,
      path,
      uri: this.uriOf(path),
      label: (vscode.workspace.workspaceFolders?.length ?? 0) > 1 ? `${this.folder.name}/${name}` : name,
      lastRun: live ?? (wasRun ? recorded : undefined),
      interrupted: crashed && status.closed < status.tasks.length,
    };
  }
}
