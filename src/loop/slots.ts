import { Bell } from "./bell.ts";

/** The run's jobs. A task holds a slot while it may need a model, and not while it is checked again to land. */
export class Slots {
  /** Rung when a slot is freed. The Coordinator rings it for all else that may let a task start. */
  readonly changed = new Bell();
  readonly #holders = new Set<string>();
  readonly #limit: () => number;

  constructor(limit: () => number) {
    this.#limit = limit;
  }

  get limit(): number {
    return this.#limit();
  }

  /** Each task under way has a workspace, so those without a slot are bounded too. One job means one task. */
  haveRoomBeside(underWay: number): boolean {
    return this.#holders.size < this.limit && underWay < 2 * this.limit - 1;
  }

  take(key: string): void {
    this.#holders.add(key);
  }

  release(key: string): void {
    if (this.#holders.delete(key)) this.changed.ring();
  }

  /** For a task that was sent back from the queue. */
  async retake(key: string, signal: AbortSignal): Promise<void> {
    await this.changed.until(() => {
      // Taken in the same breath, since several may wait for one slot.
      if (this.#holders.size < this.limit) this.take(key);
      return this.#holders.has(key);
    }, signal);
  }
}
