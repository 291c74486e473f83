import type { Plan } from "../../plan/plan.ts";
import type { Loop } from "../loop.ts";
import { inWorkspace } from "./workspace-site.ts";

/** Prepares workspaces while the first checks run and while the models work, for tasks that will soon run side by side. */
export class Spares {
  readonly #loop: Loop;
  readonly #over = new AbortController();
  readonly #unclaimed = new Set<Promise<void>>();
  /** How many workspaces this run has used or is preparing. The first is preflight's. */
  #count = 1;

  constructor(loop: Loop) {
    this.#loop = loop;
  }

  /** Adds as many as are wanted. It waits until all are in use, or the pool would hand out a prepared one. */
  keepAhead(plan: Plan, { inUse, wanted }: { inUse: number; wanted: number }): void {
    this.#count = Math.max(this.#count, inUse);
    if (inUse + this.#unclaimed.size < this.#count) return;
    // Whatever goes wrong here, the task that gets this workspace meets it again, and tells of it.
    for (; this.#count < wanted; this.#count++) this.#unclaimed.add(this.#prepare(plan).catch(() => {}));
  }

  /** For the task that makes this many under way. Waiting for a spare that is half ready beats beginning another. */
  async claim(inUse: number): Promise<void> {
    const [spare] = this.#unclaimed;
    if (!spare || inUse + this.#unclaimed.size <= this.#count) return;
    this.#unclaimed.delete(spare);
    await spare;
  }

  async close(): Promise<void> {
    this.#over.abort();
    await Promise.all(this.#unclaimed);
  }

  async #prepare(plan: Plan): Promise<void> {
    const tip = await this.#loop.tip();
    await inWorkspace(this.#loop, (site) => {
      const signal = AbortSignal.any([site.signal, this.#over.signal]);
      return this.#loop.setup.prepare({ ...site, signal }, plan, tip);
    });
  }
}
