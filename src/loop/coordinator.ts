import * as l10n from "@vscode/l10n";
import type { Plan, Task } from "../plan/plan.ts";
import { pause } from "../shell/pause.ts";
import type { Bell } from "./bell.ts";
import { stillInTheWay, unsavedAmong } from "./in-the-way.ts";
import { isClosed } from "./live-plan.ts";
import type { Loop } from "./loop.ts";
import type { Spares } from "./project/spares.ts";
import type { Order } from "./run/orders.ts";
import { Interrupted } from "./run/outcome.ts";
import { Scheduler, type Turn } from "./scheduler.ts";
import { approvalOf, awaitingApproval } from "./scope.ts";
import type { Result } from "./task/job.ts";
import { takeTurn } from "./task/take-turn.ts";

/** How often the plan is read for edits while nothing else happens. */
const LOOK_EVERY_MS = 1000;

interface Running {
  turn: Turn;
  hints: string[];
  cancel: AbortController;
  result?: Result;
}

/** Starts tasks as they become ready, and sees to those that wait for a person. It spends no token. */
export class Coordinator {
  /** Why each task that is neither done nor blocked could go no further, by key. */
  readonly held = new Map<string, string>();
  readonly #loop: Loop;
  readonly #scheduler: Scheduler;
  readonly #spares: Spares;
  readonly #bell: Bell;
  readonly #running = new Map<string, Running>();
  /** What is being waited for on a task's behalf, without a job. */
  readonly #errands = new Map<string, AbortController>();
  /** Hints for all tasks, until some task is under way. */
  readonly #openHints: string[] = [];
  #unapproved: Task[] = [];

  constructor(loop: Loop, spares: Spares, wanted: ReadonlySet<string> | undefined) {
    this.#loop = loop;
    this.#spares = spares;
    this.#bell = loop.slots.changed;
    this.#scheduler = new Scheduler({
      wants: ({ key }) => wanted?.has(key) ?? true,
      holdsBack: (task) => this.#unapproved.includes(task),
    });
  }

  /** Resolves when nothing is under way and nothing more can start. */
  async work(): Promise<void> {
    const { run } = this.#loop;
    const onOrder = (): void => this.#bell.ring();
    run.feed.on("order", onOrder);
    const clock = setInterval(() => this.#bell.ring(), LOOK_EVERY_MS);
    for (;;) {
      const rung = this.#bell.next;
      await this.#advance().catch((error: unknown) => run.fail(error));
      if (this.#running.size + this.#errands.size === 0 && (run.orders.length === 0 || run.signal.aborted))
        break;
      await rung;
    }
    clearInterval(clock);
    run.feed.off("order", onOrder);
  }

  /** Finished turns are put away before the plan is read, so that the plan is never older than they are. */
  async #advance(): Promise<void> {
    const { run, decisions } = this.#loop;
    for (const { turn, result } of this.#running.values()) if (result) this.#afterTurn(turn, result);
    for (const [key, errand] of this.#errands) if (errand.signal.aborted) this.#errands.delete(key);
    if (run.signal.aborted) return;
    for (const order of run.orders.splice(0)) await this.#obey(order);

    const plan = await this.#loop.plan.read();
    this.#unapproved = awaitingApproval(plan, decisions.made.approved);
    this.#letGoOfClosed(plan);
    for (const task of this.#unapproved) if (!this.held.has(task.key)) this.#seekApproval(plan, task);
    if (!run.ending.aborted) this.#fillSlots(plan);
    await this.#shareHints();
  }

  #fillSlots(plan: Plan): void {
    const { slots } = this.#loop;
    // A task that is leaving is about to free a warm workspace, which is quicker to use than a new one.
    if (plan.tasks.some((task) => isClosed(task) && this.#running.has(task.key))) return;
    while (slots.haveRoomBeside(this.#running.size)) {
      const turn = this.#scheduler.next(plan.tasks);
      if (!turn) break;
      this.#start(plan, turn);
    }
    const wanted = Math.min(slots.limit, this.#scheduler.upcoming(plan.tasks));
    this.#spares.keepAhead(plan, { inUse: this.#running.size, wanted });
  }

  #start(plan: Plan, turn: Turn): void {
    const { run, slots } = this.#loop;
    const { key } = turn.task;
    const running: Running = { turn, hints: [], cancel: new AbortController() };
    this.held.delete(key);
    this.#running.set(key, running);
    slots.take(key);
    const signal = AbortSignal.any([run.signal, running.cancel.signal]);
    void this.#spares
      .claim(this.#running.size)
      .then(() => takeTurn(this.#loop, plan, turn, running.hints, signal))
      .catch((error: unknown): Result => run.fail(error) ?? { kind: "interrupted" })
      .then((result) => {
        running.result = result;
        this.#bell.ring();
      });
  }

  #afterTurn(turn: Turn, result: Result): void {
    const { task } = turn;
    const rests = result.kind === "blocked" || result.kind === "in-the-way" || result.kind === "unapproved";
    this.#running.delete(task.key);
    this.#loop.slots.release(task.key);
    this.#scheduler.end(turn, rests ? "resting" : result.kind === "carried" ? "carried" : "over");
    if (result.kind === "blocked") this.#seekHelp(task, result.reason);
    if (result.kind === "in-the-way") this.#waitForRoom(task, result.paths);
    if (result.kind === "unapproved")
      this.held.set(task.key, l10n.t("{0} is ready, and waits for approval to land.", task.id));
  }

  /** A task that a person has ticked, skipped or removed is worth no further token, and no further wait. */
  #letGoOfClosed(plan: Plan): void {
    const live = new Set(
      [...plan.tasks.filter((task) => !isClosed(task)), ...this.#unapproved].map(({ key }) => key),
    );
    for (const key of [...this.#running.keys(), ...this.#errands.keys(), ...this.held.keys()]) {
      if (live.has(key)) continue;
      this.#running.get(key)?.cancel.abort(new Interrupted());
      this.#errands.get(key)?.abort();
      this.held.delete(key);
      this.#scheduler.wake(key);
    }
  }

  async #obey(order: Order): Promise<void> {
    const { run, source } = this.#loop;
    if (order.type === "hint") {
      if (order.task === undefined) this.#openHints.push(order.text);
      else await this.#hint(order.task, order.text);
      await this.#shareHints();
    } else if (order.type === "retry") {
      if (order.note) await this.#hint(order.task, order.note);
      this.#errands.get(order.task)?.abort();
      this.#scheduler.wake(order.task);
    } else if (order.type === "skip") {
      const running = this.#running.get(order.task);
      running?.cancel.abort(new Interrupted());
      while (running && !running.result) await this.#bell.next;
      if (run.state.tasks.get(order.task)?.state === "done") return;
      await source.mark([{ key: order.task, status: "skipped" }]);
      run.emit({ type: "task.skipped", task: order.task });
      this.#scheduler.wake(order.task);
    }
  }

  async #shareHints(): Promise<void> {
    const keys = [...this.#running].filter(([, { result }]) => !result).map(([key]) => key);
    if (keys.length === 0) return;
    for (const text of this.#openHints.splice(0)) for (const key of keys) await this.#hint(key, text);
  }

  async #hint(key: string, text: string): Promise<void> {
    this.#running.get(key)?.hints.push(text);
    await this.#loop.shelf.addHint(key, text);
    this.#loop.run.emit({ type: "task.hinted", task: key, text });
  }

  #seekHelp({ key }: Task, reason: string): void {
    const { run } = this.#loop;
    this.#errand(key, async (signal) => {
      const answer = await run.ask(
        { kind: "blocked", task: key, reason, branch: run.state.tasks.get(key)?.branch },
        signal,
      );
      if (answer === "skip") run.steer({ type: "skip", task: key });
      else if (answer && answer !== "leave")
        run.steer({ type: "retry", task: key, note: answer === "retry" ? undefined : answer });
    });
  }

  #seekApproval(plan: Plan, task: Task): void {
    const { run, decisions } = this.#loop;
    this.held.set(
      task.key,
      l10n.t(
        "{0} is done, and the tasks after it wait for your approval. Start again with --approve {0}.",
        task.id,
      ),
    );
    this.#errand(task.key, async (signal) => {
      if ((await run.ask({ kind: "checkpoint", task: task.key }, signal)) !== "yes") return;
      await decisions.add("approved", [approvalOf(plan, task)]);
      this.#scheduler.wake(task.key);
      this.held.delete(task.key);
    });
  }

  #waitForRoom({ key, id }: Task, paths: string[]): void {
    const { run } = this.#loop;
    this.held.set(
      key,
      l10n.t(
        "{0} is ready, but would overwrite your own work in {1}. Commit, stash or undo that, and start again: the task then lands with no new request.",
        id,
        paths.join(", "),
      ),
    );
    if (!run.attended) return;
    const unsaved = unsavedAmong(this.#loop, paths).length > 0;
    run.emit({ type: "waiting", task: key, wait: { kind: "in-the-way", paths, unsaved } });
    this.#errand(key, async (signal) => {
      do await pause(LOOK_EVERY_MS, signal);
      while (!signal.aborted && (await stillInTheWay(this.#loop, paths)));
      this.#scheduler.wake(key);
    });
  }

  #errand(key: string, errand: (signal: AbortSignal) => Promise<void>): void {
    const { run } = this.#loop;
    const cancel = new AbortController();
    this.#errands.set(key, cancel);
    void errand(AbortSignal.any([run.ending, cancel.signal]))
      .catch((error: unknown) => run.fail(error))
      .finally(() => {
        cancel.abort();
        this.#bell.ring();
      });
  }
}
