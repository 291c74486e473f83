import { upTo } from "../../plan/graph.ts";
import type { Plan, Task } from "../../plan/plan.ts";
import { type Change, diffOf } from "../../repo/change.ts";
import { digest } from "../digest.ts";
import type { Candidate } from "../gates/checks.ts";
import { type Objection, objection } from "../gates/objection.ts";
import { isClosed } from "../live-plan.ts";
import type { Loop } from "../loop.ts";
import type { WorkspaceSite } from "../project/workspace-site.ts";
import type { Step } from "../run/events.ts";
import type { Turn } from "../scheduler.ts";
import type { Work } from "./shelf.ts";

/** How a job ends. */
export type Result =
  | { kind: "landed" }
  | { kind: "blocked"; reason: string }
  /** It wrote tests that a later task will pass. */
  | { kind: "carried" }
  /** It is ready, but landing it would overwrite these files of the user's. */
  | { kind: "in-the-way"; paths: string[] }
  /** It is ready, but a person has not let it land. */
  | { kind: "unapproved" }
  /** A person closed, removed or reworded the task meanwhile. The work is kept for the task as it now reads. */
  | { kind: "withdrawn" }
  | { kind: "interrupted" };

export function fingerprintOf(tasks: readonly Task[]): string {
  return digest(tasks.map(({ text }) => text));
}

/** One turn of one task: its workspace, and its work so far. Each step is shelved as it is made. */
export class Job {
  readonly loop: Loop;
  /** As it was when the turn began. */
  readonly plan: Plan;
  readonly turn: Turn;
  readonly site: WorkspaceSite;
  /** Hints that the Executor has not been told of yet. */
  readonly hints: string[];
  work: Work;
  attempt = 1;
  /** It comes sooner when the ordinary model repeats itself, and there is a stronger one to try. */
  lastAttempt: number;
  /** False while all the work is from an earlier turn. An objection to that spends no attempt. */
  executed = false;
  #latest: Plan;

  constructor(start: Pick<Job, "loop" | "plan" | "turn" | "site" | "hints" | "work">) {
    this.loop = start.loop;
    this.plan = this.#latest = start.plan;
    this.turn = start.turn;
    this.site = start.site;
    this.hints = start.hints;
    this.work = start.work;
    this.lastAttempt = start.loop.run.settings.attempts;
  }

  get task(): Task {
    return this.turn.task;
  }

  /** All that lands together, this task last. */
  get tasks(): Task[] {
    return [...this.turn.carried, this.turn.task];
  }

  /** What the change is held to. */
  get demands(): Pick<Candidate, "plan" | "tasks" | "alongside"> {
    const { tasks } = this.loop.run.state;
    const landedSince = this.plan.tasks.filter((task) => !isClosed(task) && tasks.get(task.key)?.landed);
    return {
      plan: this.#latest,
      tasks: this.tasks,
      alongside: [...new Set(landedSince.flatMap(({ checks }) => checks))],
    };
  }

  step(step: Step): void {
    this.site.signal.throwIfAborted();
    this.loop.run.emit({ type: "task.step", task: this.task.key, step, attempt: this.attempt });
  }

  async save(changes: Partial<Work>): Promise<void> {
    this.work = { ...this.work, ...changes };
    await this.loop.shelf.put(this.task.key, this.work);
  }

  /** Keeps the files, and voids all that was said in their favour. */
  async sendBack({ gate, summary, feedback }: Objection): Promise<void> {
    this.loop.run.emit({ type: "task.sent-back", task: this.task.key, gate, summary, feedback });
    await this.save({ feedback, report: undefined, message: undefined, passedBy: [], approved: undefined });
  }

  /** Takes in the files as the Executor left them. */
  async gather(): Promise<void> {
    if (!this.work.workspace) return;
    await this.save({
      change: await this.site.workspace.snapshot(this.work.change.base),
      workspace: undefined,
    });
  }

  /** The work on top of another commit. Where the two conflict, it holds both sides between markers. */
  async rebased(onto: string): Promise<{ change: Change; conflict?: Objection | undefined }> {
    const { change } = this.work;
    if (change.base === onto) return { change };
    if (change.base === change.commit) return { change: { base: onto, commit: onto } };
    const rebased = await this.site.workspace.rebase(change, onto);
    return { change: rebased.change, conflict: conflictIn(rebased.conflicts) };
  }

  /** Moves the work onto the branch's newest commit. A clean move costs no new review. */
  async catchUp(): Promise<Objection | undefined> {
    const { change, conflict } = await this.rebased(await this.loop.tip());
    if (conflict) await this.save({ change, report: undefined, message: undefined, passedBy: [] });
    else if (change !== this.work.change) await this.save({ change });
    return conflict;
  }

  /** `ahead` are the Verification commands of the changes that it is stacked on. */
  async candidate(change = this.work.change, ahead: readonly string[] = []): Promise<Candidate> {
    const { demands } = this;
    return {
      ...demands,
      alongside: [...new Set([...demands.alongside, ...ahead])],
      site: this.site,
      change,
      diff: await diffOf(this.loop.repo, change),
    };
  }

  /** The tasks as the plan now has them, unless a person has closed or reworded one, or reopened what it builds on. */
  async stillPlanned(): Promise<Task[] | undefined> {
    this.#latest = await this.loop.plan.read();
    const open = new Map(
      this.#latest.tasks.filter((task) => !isClosed(task)).map((task) => [task.key, task]),
    );
    const current = this.tasks.flatMap(({ key }) => open.get(key) ?? []);
    const isUndermined = upTo(this.plan.tasks, this.task.key).some(
      (task) => isClosed(task) && open.has(task.key),
    );
    return !isUndermined && fingerprintOf(current) === this.work.fingerprint ? current : undefined;
  }

  /** Takes up the hints that were given before this turn, and that no Executor has been told of. */
  recallHints(): void {
    const shelved = this.loop.shelf.hintsFor(this.task.key);
    const known = new Set([...this.work.guidance, ...this.hints]);
    this.hints.unshift(...shelved.filter((hint) => !known.has(hint)));
  }

  /** The hints that have come since the last call. From then on they are part of the guidance. */
  takeHints(): string[] {
    const hints = this.hints.splice(0);
    this.work.guidance.push(...hints);
    return hints;
  }
}

export function conflictIn(paths: readonly string[]): Objection | undefined {
  if (paths.length === 0) return undefined;
  return objection(
    "conflict",
    `The change conflicts with newer work in ${paths.join(", ")}.`,
    "The files now hold both sides between conflict markers. Resolve each, keeping what both sides meant.",
  );
}
