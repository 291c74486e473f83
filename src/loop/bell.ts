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

  #arm(): Promise<void> {
    return new Promise((resolve) => (this.#ring = resolve));
  }
}
