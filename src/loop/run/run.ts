import { randomBytes } from "node:crypto";
import { EventEmitter, setMaxListeners } from "node:events";
import * as l10n from "@vscode/l10n";
import prettyMs from "pretty-ms";
import type { Backend } from "../../agent/backend.ts";
import { DiskFull, isOutOfSpace } from "../../repo/disk.ts";
import { mask } from "../../shell/secrets.ts";
import { messageOf, UserError } from "../../user-error.ts";
import type { Happening, RunEvent } from "./events.ts";
import { withDiskBlamed } from "./full-disk.ts";
import type { FurtherTools } from "./further-tools.ts";
import { Models } from "./models.ts";
import type { Order } from "./orders.ts";
import { type End, EXIT_CODES, Interrupted, type Outcome } from "./outcome.ts";
import type { Ask, Question } from "./questions.ts";
import type { Settings } from "./settings.ts";
import { emptyState, fold, type RunState } from "./state.ts";
import { tallyOf } from "./tally.ts";

/** The face that a run works for. */
export interface Host {
  backend: Backend;
  /** Names the face to a second start, such as "VS Code". */
  face?: string | undefined;
  signal?: AbortSignal | undefined;
  onEvent?: ((event: RunEvent) => void) | undefined;
  /** Left out when nobody is there. */
  ask?: Ask | undefined;
  /** Absolute paths of files with unsaved edits, which a landing must not change. */
  unsavedFiles?: (() => readonly string[]) | undefined;
}

const cancelled = (): End => ({ outcome: "cancelled", reason: l10n.t("Stopped. The work so far is kept.") });
const paused = (): End => ({ outcome: "paused", reason: l10n.t("Paused. Start again to carry on.") });

/** The lifetime of one run of any kind: its events, its questions and its end. */
export class Run {
  /** Ids sort by time. */
  readonly id = `${new Date().toISOString().replaceAll(/[-:.]/g, "")}-${randomBytes(2).toString("hex")}`;
  readonly state: RunState = emptyState();
  readonly feed = new EventEmitter<{ event: [RunEvent]; order: [Order] }>().setMaxListeners(0);
  readonly settings: Settings;
  readonly host: Host;
  readonly models: Models;
  readonly furtherTools: FurtherTools;
  /** Orders for tasks, which wait here until the Coordinator takes them: they may come during the preflight. */
  readonly orders: Order[] = [];
  /** For the outcome. */
  failingChecks: string[] = [];
  staleInstall: Outcome["staleInstall"];
  readonly #stopped = new AbortController();
  readonly #ending = new AbortController();
  readonly #cleanups: ((last: RunEvent) => unknown)[] = [];
  #conclude = async (outcome: Outcome): Promise<Outcome> => outcome;
  #end: End | undefined;
  /** What stopped the run, if that was an error. */
  #error: unknown;
  #questions = 0;

  constructor(settings: Settings, host: Host, furtherTools: (run: Run) => FurtherTools) {
    this.settings = settings;
    this.host = host;
    setMaxListeners(0, this.signal, this.ending);
    this.models = new Models(this);
    this.furtherTools = furtherTools(this);
  }

  /** Fires when all work must stop at once. */
  get signal(): AbortSignal {
    return this.#stopped.signal;
  }

  /** Fires when no further work may begin. */
  get ending(): AbortSignal {
    return this.#ending.signal;
  }

  /** Why the run is ending early, if it is. */
  get end(): End | undefined {
    return this.#end;
  }

  get attended(): boolean {
    return this.host.ask !== undefined;
  }

  /** Tells the story within the run's bounds, and never rejects: every run ends, and says why. */
  async conduct(story: () => Promise<End>): Promise<Outcome> {
    const startedAt = Date.now();
    this.#watchBounds();
    const told = await story().catch((error: unknown) => this.fail(error));
    const stated = told ?? this.#end ?? cancelled();
    const end = this.#error instanceof DiskFull ? stated : await withDiskBlamed(stated, this.settings.cwd);
    const outcome = await this.#conclude(this.#outcomeOf(end, Date.now() - startedAt));
    const last: RunEvent = { type: "run.finished", at: Date.now(), ...outcome };
    this.#stopped.abort(new Interrupted());
    this.feed.removeAllListeners();
    for (const cleanup of this.#cleanups.toReversed())
      await Promise.resolve(last)
        .then(cleanup)
        .catch(() => {});
    this.emit(last, last.at);
    return outcome;
  }

  /** Has the last word on the outcome, however the story ended. It must not reject. */
  concludeWith(conclude: (outcome: Outcome) => Promise<Outcome>): void {
    this.#conclude = conclude;
  }

  /** Runs when the story is over, newest first, before the host hears the last event. */
  defer(cleanup: (last: RunEvent) => unknown): void {
    this.#cleanups.push(cleanup);
  }

  emit(happening: Happening, at = Date.now()): void {
    if (this.state.outcome) return;
    const event = { ...happening, at };
    fold(this.state, event);
    for (const tell of [() => this.feed.emit("event", event), () => this.host.onEvent?.(event)]) {
      try {
        tell();
      } catch (error) {
        this.fail(error);
      }
    }
  }

  steer(order: Order): void {
    if (order.type === "stop") this.stop(cancelled());
    else if (order.type === "pause") this.windDown(paused());
    else if (order.type !== "answer") this.orders.push(order);
    this.feed.emit("order", order);
  }

  /** Lets the work under way finish, and begins no more. */
  windDown(end: End): void {
    if (this.#end && this.#end.outcome !== "paused") return;
    this.#end = end;
    this.#ending.abort(new Interrupted());
    this.emit({ type: "run.ending", reason: end.reason });
  }

  stop(end: End): void {
    if (this.signal.aborted) return;
    this.#end = undefined;
    this.#stopped.abort(new Interrupted());
    this.windDown(end);
  }

  /** Stops the run for an error, unless the error only tells of a stop. */
  fail(error: unknown): undefined {
    if (error instanceof Interrupted || this.signal.aborted) return;
    this.#error = isOutOfSpace(error) ? new DiskFull(messageOf(error)) : error;
    this.stop({ outcome: "failed", reason: messageOf(this.#error) });
  }

  /** Undefined when nobody answers, or when the signal fires first. An order can answer too. */
  async ask(asked: Question, signal = this.signal): Promise<string | undefined> {
    const { ask } = this.host;
    if (!ask || signal.aborted) return undefined;
    const question = { ...asked, id: String(++this.#questions) };
    const closed = new AbortController();
    let answer: string | undefined;
    try {
      answer = await new Promise((resolve, reject) => {
        const onOrder = (order: Order): void => {
          if (order.type === "answer" && order.question === question.id) resolve(order.answer);
        };
        this.feed.on("order", onOrder);
        closed.signal.addEventListener("abort", () => this.feed.off("order", onOrder));
        signal.addEventListener("abort", () => resolve(undefined), { signal: closed.signal });
        this.emit({ type: "question.asked", question });
        ask(question, closed.signal).then(resolve, reject);
      });
      return answer?.trim() || undefined;
    } finally {
      closed.abort();
      this.emit({ type: "question.closed", id: question.id, answer });
    }
  }

  #watchBounds(): void {
    const { signal } = this.host;
    if (signal?.aborted) this.stop(cancelled());
    signal?.addEventListener("abort", () => this.stop(cancelled()), { signal: this.signal });

    const { timeout } = this.settings;
    if (timeout === undefined) return;
    const reason = l10n.t("The time limit of {0} ran out. The work so far is kept.", prettyMs(timeout));
    const timer = setTimeout(() => this.stop({ outcome: "timed-out", reason }), timeout);
    this.defer(() => clearTimeout(timer));
  }

  #outcomeOf({ outcome, reason }: End, durationMs: number): Outcome {
    return {
      outcome,
      reason: mask(reason),
      exitCode: EXIT_CODES[outcome],
      durationMs,
      ...tallyOf(this.state),
      failingChecks: this.failingChecks,
      staleInstall: this.staleInstall,
      stack: stackOf(this.#error),
    };
  }
}

/** Only a fault of ours has one to show. */
function stackOf(error: unknown): string | undefined {
  const isOurs = error instanceof Error && !(error instanceof UserError) && !("code" in error);
  return isOurs ? error.stack && mask(error.stack) : undefined;
}
