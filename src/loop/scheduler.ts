import { dependentsOf, inOrder, readyTasks, upTo } from "../plan/graph.ts";
import type { Task } from "../plan/plan.ts";
import { isClosed } from "./live-plan.ts";

/** At most this many tasks land as one commit. Spec Kit puts models and services between a test and its code. */
const MAX_GROUP = 24;

/** A task to work on, with the test-first tasks whose work it takes along. */
export interface Turn {
  task: Task;
  carried: Task[];
  /** Whether there can be a later task to carry this one into. */
  mayCarry: boolean;
}

export interface Scope {
  /** Whether the run was asked to do this task. */
  wants(task: Task): boolean;
  /** Whether this finished task holds back those that wait for it. */
  holdsBack(task: Task): boolean;
}

/** Decides which task starts next. It does no I/O, and is given the plan anew each time. */
export class Scheduler {
  readonly #scope: Scope;
  readonly #turns = new Set<Turn>();
  /** Tasks that ended with `needs_next`, and that no later task has taken along yet. */
  readonly #waiting = new Set<string>();
  /** Tasks that do not start again until they are woken, each with the task whose turn it was. */
  readonly #resting = new Map<string, string>();

  constructor(scope: Scope) {
    this.#scope = scope;
  }

  /** How many tasks could start, once those under way have landed. */
  upcoming(tasks: readonly Task[]): number {
    const underWay = new Set(this.#underWay.map(({ key }) => key));
    return readyTasks(tasks, (task) => this.#isOutOfTheWay(task) || underWay.has(task.key)).filter(
      (task) => !isClosed(task) && !this.#resting.has(task.key),
    ).length;
  }

  /** Claims the best task that can start now. */
  next(tasks: readonly Task[]): Turn | undefined {
    const underWay = this.#underWay;
    const taken = new Set([...underWay.map(({ key }) => key), ...this.#resting.keys()]);
    const filesInUse = new Set(underWay.flatMap(filesToChange));
    const task = readyTasks(tasks, (each) => this.#isOutOfTheWay(each)).find(
      (ready) =>
        !isClosed(ready) &&
        !taken.has(ready.key) &&
        !filesToChange(ready).some((file) => filesInUse.has(file)),
    );
    const turn = task ? this.#turnOf(task, tasks) : this.#lastResort(tasks);
    if (!turn) return undefined;
    for (const { key } of [...turn.carried, turn.task]) this.#waiting.delete(key);
    this.#turns.add(turn);
    return turn;
  }

  /** After `over`, the plan decides whether the task is still to do. */
  end(turn: Turn, how: "over" | "carried" | "resting"): void {
    this.#turns.delete(turn);
    for (const { key } of [...turn.carried, turn.task]) {
      if (how === "carried") this.#waiting.add(key);
      if (how === "resting") this.#resting.set(key, turn.task.key);
    }
  }

  wake(key: string): void {
    for (const [resting, owner] of this.#resting) if (owner === key) this.#resting.delete(resting);
  }

  get #underWay(): Task[] {
    return [...this.#turns].flatMap(({ carried, task }) => [...carried, task]);
  }

  #isOutOfTheWay(task: Task): boolean {
    if (isClosed(task)) return !this.#scope.holdsBack(task);
    return this.#waiting.has(task.key) || !this.#scope.wants(task);
  }

  /** A task takes along the waiting tasks that it builds on, and earlier ones that nothing builds on. */
  #turnOf(task: Task, tasks: readonly Task[]): Turn {
    if (this.#waiting.size === 0) return { task, carried: [], mayCarry: true };
    const earlier = this.#orphansIn(tasks).filter((each) => tasks.indexOf(each) < tasks.indexOf(task));
    const carried = this.#waitingBehind([...earlier, task], tasks);
    return { task, carried, mayCarry: carried.length + 1 < MAX_GROUP };
  }

  /** With no task left to carry it into, waiting work must pass as it is. */
  #lastResort(tasks: readonly Task[]): Turn | undefined {
    const carried = this.#turns.size === 0 ? this.#waitingBehind(this.#orphansIn(tasks), tasks) : [];
    const task = carried.pop();
    return task && { task, carried, mayCarry: false };
  }

  /** The waiting tasks among these and all that they build on, each after what it needs. */
  #waitingBehind(heads: readonly Task[], tasks: readonly Task[]): Task[] {
    const needed = new Set(heads.flatMap(({ key }) => upTo(tasks, key)));
    return inOrder(tasks).filter((task) => needed.has(task) && this.#isWaiting(task));
  }

  /** The waiting tasks that could land now, and that no task is left to take along. */
  #orphansIn(tasks: readonly Task[]): Task[] {
    const isHeir = (task: Task): boolean => !isClosed(task) && !this.#isOutOfTheWay(task);
    return tasks.filter(
      (task) =>
        this.#isWaiting(task) &&
        !dependentsOf(tasks, task.key).some(isHeir) &&
        upTo(tasks, task.key).every((each) => this.#isOutOfTheWay(each)),
    );
  }

  #isWaiting(task: Task): boolean {
    return this.#waiting.has(task.key) && !isClosed(task);
  }
}

/** Files that only a task's verification names are run, not changed. */
function filesToChange({ files, description }: Task): string[] {
  return files.filter((file) => description.includes(file));
}
