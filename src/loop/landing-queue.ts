import { Bell } from "./bell.ts";

/** The branch as it will be once a change, and those ahead of it, have landed. */
export interface Stack {
  commit: string;
  /** The Verification commands of those changes. */
  checks: readonly string[];
}

/** A change's place in the order. Its stack is `pending` while that is made, and `none` if it looks like failing. */
export interface Position {
  stack: Stack | "pending" | "none";
  /** Fires when a change that it was stacked on gives up its reservation. */
  readonly undermined: AbortController;
}

/** A reviewed change. `Refusal` is whatever keeps it from landing. */
export interface QueuedChange<Refusal, Arrival> {
  signal: AbortSignal;
  /** Settles when those that were expected before it are no longer worth waiting for. */
  patience: Promise<unknown>;
  /** Puts the change on top of this. Where it already stands on that code, it gives the very stack that it gave last. */
  stackOn(onto: Stack): Promise<Stack | { refusal: Refusal }>;
  /** Checks the change as it was last stacked. */
  check(): Promise<Refusal | undefined>;
  /** Lands it, unless it must be stacked and checked again, as when the branch has moved. */
  land(): Promise<Arrival | "moved">;
}

/**
 * A merge train. Changes land in the order that they join, and each is checked on top of those ahead of it while
 * they are still being checked. Only a refusal at the head, on the branch's real code, counts.
 *
 * A change reserves a position before its first check and its review. That is only a forecast of the order, but
 * where it comes true, the first check was of the code that lands, and no second one is needed.
 */
export class LandingQueue {
  readonly #tip: () => Promise<string>;
  readonly #joined: Position[] = [];
  #reserved: Position[] = [];
  readonly #changed = new Bell();

  constructor(tip: () => Promise<string>) {
    this.#tip = tip;
  }

  reserve(): Position {
    const position: Position = { stack: "pending", undermined: new AbortController() };
    this.#reserved.push(position);
    return position;
  }

  /** What the position will stand on, if the forecast holds. Undefined means the branch itself. */
  async ahead(position: Position, signal: AbortSignal): Promise<Stack | undefined> {
    for (;;) {
      const ahead = this.#ahead(position);
      if (ahead !== "pending") return ahead === "none" ? undefined : ahead;
      await this.#changed.until(() => this.#ahead(position) !== "pending", signal);
    }
  }

  /** Lets those behind it build on this. */
  expect(position: Position, stack: Position["stack"]): void {
    position.stack = stack;
    this.#changed.ring();
  }

  /** Gives up a reservation that has not been taken up. */
  cancel(position: Position): void {
    const at = this.#reserved.indexOf(position);
    if (at < 0) return;
    this.#reserved.splice(at, 1);
    for (const { stack, undermined } of this.#reserved.slice(at)) if (stack !== "pending") undermined.abort();
    this.#dropForecast(at);
  }

  /** Whether changes that are expected before this one have yet to join. */
  isEarly(position: Position): boolean {
    return this.#reserved.indexOf(position) > 0;
  }

  async join<Refusal, Arrival>(
    position: Position,
    change: QueuedChange<Refusal, Arrival>,
  ): Promise<Refusal | Arrival> {
    await this.#takeUp(position, change);
    try {
      for (;;) {
        const ahead = await this.ahead(position, change.signal);
        const wasFirst = this.#joined[0] === position;
        const refusal = await this.#try(position, change, ahead ?? { commit: await this.#tip(), checks: [] });
        if (refusal !== undefined && wasFirst) return refusal;

        const isFirst = (): boolean => this.#joined[0] === position;
        await this.#changed.until(
          () => isFirst() || this.#ahead(position) !== (ahead ?? "none"),
          change.signal,
        );
        if (refusal !== undefined || !isFirst()) continue;
        const arrival = await change.land();
        if (arrival !== "moved") return arrival;
      }
    } finally {
      this.#joined.splice(this.#joined.indexOf(position), 1);
      this.#changed.ring();
    }
  }

  /** A change that is reviewed early waits a while for its turn, and then overtakes. */
  async #takeUp(position: Position, { patience, signal }: QueuedChange<unknown, unknown>): Promise<void> {
    let isPatient = true;
    void patience.then(() => {
      isPatient = false;
      this.#changed.ring();
    });
    await this.#changed.until(() => !(isPatient && this.isEarly(position)), signal);
    const wasExpected = this.#reserved[0] === position;
    this.#reserved = this.#reserved.filter((each) => each !== position);
    this.#joined.push(position);
    if (wasExpected) this.#changed.ring();
    else this.#dropForecast();
  }

  async #try<Refusal>(
    position: Position,
    change: QueuedChange<Refusal, unknown>,
    onto: Stack,
  ): Promise<Refusal | undefined> {
    const before = position.stack;
    const settle = (stack: Position["stack"]): void => {
      if (stack !== before) this.#dropForecast();
      this.expect(position, stack);
    };
    this.expect(position, "pending");
    const stacked = await change.stackOn(onto);
    if ("commit" in stacked) settle(stacked);
    const refusal = "commit" in stacked ? await change.check() : stacked.refusal;
    if (refusal !== undefined) settle("none");
    return refusal;
  }

  /** Those that were stacked on what no longer holds lose their reservations, and join wherever they can. */
  #dropForecast(from = 0): void {
    this.#reserved = this.#reserved.filter(({ stack }, at) => at < from || stack === "pending");
    this.#changed.ring();
  }

  #ahead(position: Position): Position["stack"] {
    const order = [...this.#joined, ...this.#reserved];
    const before = order.includes(position) ? order.slice(0, order.indexOf(position)) : this.#joined;
    return before.findLast(({ stack }) => stack !== "none")?.stack ?? "none";
  }
}
