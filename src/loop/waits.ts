import * as l10n from "@vscode/l10n";
import type { Plan, Task } from "../plan/plan.ts";
import { pause } from "../shell/pause.ts";
import { quote } from "../shell/quote.ts";
import { stillInTheWay, unsavedAmong } from "./in-the-way.ts";
import type { Loop } from "./loop.ts";
import { approvalOf } from "./scope.ts";
import type { Result } from "./task/job.ts";

const LOOK_EVERY_MS = 1000;

/** The tasks that wait for a person. They hold no job, and other tasks go on meanwhile. */
export class Waits {
  /** Why each task that is neither done nor blocked could go no further, by key. */
  readonly held = new Map<string, string>();
  readonly #loop: Loop;
  readonly #wake: (key: string) => void;
  readonly #open = new Map<string, AbortController>();

  /** `wake` lets a task, or those behind it, start again. */
  constructor(loop: Loop, wake: (key: string) => void) {
    this.#loop = loop;
    this.#wake = wake;
  }

  get keys(): string[] {
    return [...this.#open.keys(), ...this.held.keys()];
  }

  get areOver(): boolean {
    return this.#open.size === 0;
  }

  /** Begins the wait that a turn's result calls for, and tells whether it calls for one. */
  after(task: Task, result: Result): boolean {
    if (result.kind === "blocked") this.#forHelp(task, result.reason);
    else if (result.kind === "in-the-way") this.#forRoom(task, result.paths);
    else if (result.kind === "unapproved")
      this.held.set(task.key, l10n.t("{0} is ready, and waits for approval to land.", task.id));
    else return false;
    return true;
  }

  forApproval(plan: Plan, task: Task): void {
    const { run, decisions } = this.#loop;
    if (this.held.has(task.key)) return;
    this.held.set(
      task.key,
      l10n.t(
        "{0} is done, and the tasks after it wait for your approval. Start again with --approve {0}.",
        quote(task.id),
      ),
    );
    this.#begin(task.key, async (signal) => {
      if ((await run.ask({ kind: "checkpoint", task: task.key }, signal)) !== "yes") return;
      await decisions.add("approved", [approvalOf(plan, task)]);
      this.end(task.key);
    });
  }

  /** Lets the task start again, whatever it was waiting for. */
  end(key: string): void {
    this.#open.get(key)?.abort();
    this.held.delete(key);
    this.#wake(key);
  }

  /** Call it before reading the plan, so that a wait counts until what ended it has been seen. */
  forgetEnded(): void {
    for (const [key, { signal }] of this.#open) if (signal.aborted) this.#open.delete(key);
  }

  #forHelp({ key }: Task, reason: string): void {
    const { run } = this.#loop;
    const branch = run.state.tasks.get(key)?.branch;
    this.#begin(key, async (signal) => {
      const answer = await run.ask({ kind: "blocked", task: key, reason, branch }, signal);
      if (answer === "skip") run.steer({ type: "skip", task: key });
      else if (answer && answer !== "leave")
        run.steer({ type: "retry", task: key, note: answer === "retry" ? undefined : answer });
    });
  }

  #forRoom({ key, id }: Task, paths: string[]): void {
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
    this.#begin(key, async (signal) => {
      do await pause(LOOK_EVERY_MS, signal);
      while (!signal.aborted && (await stillInTheWay(this.#loop, paths)));
      this.#wake(key);
    });
  }

  #begin(key: string, wait: (signal: AbortSignal) => Promise<void>): void {
    const { run, slots } = this.#loop;
    const cancel = new AbortController();
    this.#open.set(key, cancel);
    void wait(AbortSignal.any([run.ending, cancel.signal]))
      .catch((error: unknown) => run.fail(error))
      .finally(() => {
        cancel.abort();
        slots.changed.ring();
      });
  }
}
