import type { Plan } from "../../plan/plan.ts";
import type { Loop } from "../loop.ts";
import { inWorkspace } from "./workspace-site.ts";

/** Prepares workspaces while the models work, for tasks that will soon run side by side. */
export class Spares {
  readonly #loop: Loop;
  readonly #over = new AbortController();
  readonly #unclaimed = new Set<Promise<void>>();
  /** How many workspaces this run has used or is preparing. The first is preflight's. */
  #count = 1;

  constructor(loop: Loop) {
    this.#loop = loop;
  }

  /** Adds one if more are wanted. It waits until all are in use, or the pool would hand out a prepared one. */
  keepAhead(plan: Plan, { inUse, wanted }: { inUse: number; wanted: number }): void {
    this.#count = Math.max(this.#count, inUse);
    if (wanted <= this.#count || inUse + this.#unclaimed.size < this.#count) return;
    this.#count++;
    // Whatever goes wrong here, the task that gets this workspace meets it again, and tells of it.
    const spare: Promise<void> = this.#prepare(plan).catch(() => {});
    this.#unclaimed.add(spare);
  }

  /** Waiting for a spare that is half ready is quicker than beginning another. */
  async claim(): Promise<void> {
    const [spare] = this.#unclaimed;
    if (spare) this.#unclaimed.delete(spare);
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
