import { setImmediate as nextTurn } from "node:timers/promises";
import pLimit from "p-limit";
import * as vscode from "vscode";
import { type OpenQuestion, openQuestions } from "../../app/wording/open-questions.ts";
import type { RunEvent } from "../../loop/run/events.ts";
import { messageOf } from "../../user-error.ts";
import { Project, type ShownPlan } from "./project.ts";
import type { WatchedRun } from "./watched-run.ts";

/** However fast events come, the views are drawn no more often than this. */
const REDRAW_MS = 100;
/** How often clocks move on, and runs in other processes are looked for. */
const POLL_MS = 1000;
const CHANGES_PLAN = /^(plan\.|run\.(started|finished)|task\.(landed|blocked|skipped))/;

/** All that the views show, at one moment. */
export interface Snapshot {
  plans: ShownPlan[];
  runs: WatchedRun[];
  questions: OpenQuestion<WatchedRun>[];
}

/** The plans and runs of every folder in the window, kept up to date. It runs no git and writes nothing. */
export class Board implements vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<Snapshot>();
  readonly #happened = new vscode.EventEmitter<{ run: WatchedRun; event: RunEvent }>();
  readonly onChange = this.#changed.event;
  readonly onEvent = this.#happened.event;
  readonly #log: vscode.LogOutputChannel;
  readonly #stale = new Set<Project>();
  readonly #listeners: vscode.Disposable;
  readonly #poller = setInterval(() => void this.#enqueue(() => this.#poll()), POLL_MS);
  readonly #queue = pLimit(1);
  #projects: Project[] = [];
  #redraw: NodeJS.Timeout | undefined;
  #lastWarning: string | undefined;

  constructor(log: vscode.LogOutputChannel) {
    this.#log = log;
    const watcher = vscode.workspace.createFileSystemWatcher("**");
    const touched = (uri: vscode.Uri): void => this.#markStale(uri);
    this.#listeners = vscode.Disposable.from(
      this.#changed,
      this.#happened,
      watcher,
      watcher.onDidCreate(touched),
      watcher.onDidChange(touched),
      watcher.onDidDelete(touched),
      vscode.workspace.onDidChangeTextDocument(({ document }) => touched(document.uri)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => touched(uri)),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.refresh()),
    );
    this.#redraw = setTimeout(() => void this.refresh());
  }

  get projects(): readonly Project[] {
    return this.#projects;
  }

  get plans(): ShownPlan[] {
    return this.#projects.flatMap((project) => project.plans);
  }

  /** Those under way. */
  get runs(): WatchedRun[] {
    return this.#projects.flatMap((project) => project.runs);
  }

  get questions(): OpenQuestion<WatchedRun>[] {
    return openQuestions(this.runs);
  }

  /** Reads everything again, for a caller that must not act on an old snapshot. */
  refresh(): Promise<void> {
    return this.#enqueue(async () => {
      await this.#openProjects();
      await this.#follow();
      for (const project of this.#projects) this.#stale.add(project);
      await this.#draw();
    });
  }

  /** Takes each event of each run. A listener's fault cannot reach the run. */
  publish(run: WatchedRun, event: RunEvent): void {
    if (CHANGES_PLAN.test(event.type)) this.#stale.add(run.project);
    this.#happened.fire({ run, event });
    this.#drawSoon();
  }

  dispose(): void {
    clearInterval(this.#poller);
    clearTimeout(this.#redraw);
    this.#listeners.dispose();
  }

  async #openProjects(): Promise<void> {
    const folders = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file");
    const known = new Map(this.#projects.map((project) => [project.folder.uri.fsPath, project]));
    this.#projects = await Promise.all(
      folders.map(async (folder) => known.get(folder.uri.fsPath) ?? Project.open(folder)),
    );
    // Nothing could stop the run of a folder that has left the window.
    for (const gone of [...known.values()].filter((project) => !this.#projects.includes(project)))
      for (const run of gone.ownRuns) await run.steer({ type: "stop" });
  }

  #markStale(uri: vscode.Uri): void {
    if (uri.scheme !== "file") return;
    for (const project of this.#projects) if (project.concerns(uri)) this.#stale.add(project);
    if (this.#stale.size > 0) this.#drawSoon();
  }

  async #poll(): Promise<void> {
    await this.#follow();
    if (this.#stale.size > 0 || this.runs.length > 0) this.#drawSoon();
  }

  async #follow(): Promise<void> {
    for (const project of this.#projects) {
      const following = project.follow((run, event) => this.publish(run, event));
      if (await following.catch((error: unknown) => this.#warn(error))) this.#stale.add(project);
    }
  }

  #drawSoon(): void {
    this.#redraw ??= setTimeout(() => void this.#enqueue(() => this.#draw()), REDRAW_MS);
  }

  async #draw(): Promise<void> {
    clearTimeout(this.#redraw);
    this.#redraw = undefined;
    const stale = [...this.#stale];
    this.#stale.clear();
    await Promise.all(stale.map((project) => project.readPlans()));
    // Parsing a long plan and drawing it are each as long as other extensions should have to wait.
    if (stale.length > 0) await nextTurn();
    this.#changed.fire({ plans: this.plans, runs: this.runs, questions: this.questions });
  }

  #enqueue(work: () => Promise<void>): Promise<void> {
    return this.#queue(work).catch((error: unknown) => this.#warn(error));
  }

  /** The same error comes again at each poll. */
  #warn(error: unknown): undefined {
    if (messageOf(error) !== this.#lastWarning) this.#log.warn(messageOf(error));
    this.#lastWarning = messageOf(error);
  }
}
