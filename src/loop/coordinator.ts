import type { Plan, Task } from "../plan/plan.ts";
import type { Bell } from "./bell.ts";
import { isClosed } from "./live-plan.ts";
import type { Loop } from "./loop.ts";
import type { Spares } from "./project/spares.ts";
import type { Order } from "./run/orders.ts";
import { Interrupted } from "./run/outcome.ts";
import { Scheduler, type Turn } from "./scheduler.ts";
import { awaitingApproval } from "./scope.ts";
import type { Result } from "./task/job.ts";
import { takeTurn } from "./task/take-turn.ts";
import { Waits } from "./waits.ts";

/** How often the plan is read for edits while nothing else happens. */
const LOOK_EVERY_MS = 1000;

interface Running {
  turn: Turn;
  hints: string[];
  cancel: AbortController;
  result?: Result;
}

/** Starts tasks as they become ready, and carries out a person's orders. It spends no token. */
export class Coordinator {
  readonly waits: Waits;
  readonly #loop: Loop;
  readonly #scheduler: Scheduler;
  readonly #spares: Spares;
  readonly #bell: Bell;
  readonly #running = new Map<string, Running>();
  /** Hints for all tasks, until some task is under way. */
  readonly #openHints: string[] = [];
  #unapproved: Task[] = [];

  constructor(loop: Loop, spares: Spares, wanted: ReadonlySet<string> | undefined) {
    this.#loop = loop;
    this.#spares = spares;
    this.waits = new Waits(loop, (key) => this.#scheduler.wake(key));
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
      if (this.#running.size === 0 && this.waits.areOver && (run.orders.length === 0 || run.signal.aborted))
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
    this.waits.forgetEnded();
    if (run.signal.aborted) return;
    for (const order of run.orders.splice(0)) await this.#obey(order);

    const plan = await this.#loop.plan.read();
    this.#unapproved = awaitingApproval(plan, decisions.made.approved);
    this.#letGoOfClosed(plan);
    for (const task of this.#unapproved) this.waits.forApproval(plan, task);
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
    this.#spares.keepAhead({ plan, inUse: this.#running.size, wanted });
  }

  #start(plan: Plan, turn: Turn): void {
    const { run, slots } = this.#loop;
    const { key } = turn.task;
    const running: Running = { turn, hints: [], cancel: new AbortController() };
    this.waits.held.delete(key);
    this.#running.set(key, running);
    slots.take(key);
    const signal = AbortSignal.any([run.signal, running.cancel.signal]);
    void this.#spares
      .claim(key, this.#running.size)
      .then(() => takeTurn(this.#loop, plan, turn, running.hints, signal))
      .catch((error: unknown): Result => run.fail(error) ?? { kind: "interrupted" })
      .then((result) => {
        running.result = result;
        this.#bell.ring();
      });
  }

  #afterTurn(turn: Turn, result: Result): void {
    const { task } = turn;
    this.#running.delete(task.key);
    this.#loop.slots.release(task.key);
    const rests = this.waits.after(task, result);
    this.#scheduler.end(turn, rests ? "resting" : result.kind === "carried" ? "carried" : "over");
  }

  /** A task that a person has ticked, skipped or removed is worth no further token, and no further wait. */
  #letGoOfClosed(plan: Plan): void {
    const live = new Set(
      [...plan.tasks.filter((task) => !isClosed(task)), ...this.#unapproved].map(({ key }) => key),
    );
    for (const key of [...this.#running.keys(), ...this.waits.keys]) {
      if (live.has(key)) continue;
      this.#running.get(key)?.cancel.abort(new Interrupted());
      this.waits.end(key);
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
      this.waits.end(order.task);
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
}
