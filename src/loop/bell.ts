/** Lets code wait for something to change. Take `next` before looking, so that no ring is missed. */
export class Bell {
  #ring = (): void => {};
  #next = this.#arm();

  get next(): Promise<void> {
    return this.#next;
  }

  ring(): void {
    this.#ring();
    this.#next = this.#arm();
  }

  /** Waits for a ring after which the condition holds. Throws when the signal fires. */
  async until(condition: () => boolean, signal: AbortSignal): Promise<void> {
    const ring = (): void => this.ring();
    signal.addEventListener("abort", ring);
    while (!signal.aborted && !condition()) await this.next;
    signal.removeEventListener("abort", ring);
    signal.throwIfAborted();
  }

  #arm(): Promise<void> {
    return new Promise((resolve) => (this.#ring = resolve));
  }
}
