import type { Plan } from "../../plan/plan.ts";
import { pause } from "../../shell/pause.ts";
import type { Loop } from "../loop.ts";
import { inWorkspace } from "./workspace-site.ts";

/** Whatever was just begun gets the machine to itself for this long. If it ends sooner, a spare would have saved nothing. */
export const HEAD_START_MS = 300;

interface Demand {
  plan: Plan;
  inUse: number;
  wanted: number;
}

/** Prepares workspaces while the first checks run and while the models work, for tasks that will soon run side by side. */
export class Spares {
  readonly #loop: Loop;
  readonly #over = new AbortController();
  readonly #unclaimed = new Set<Promise<void>>();
  readonly #ready = new WeakSet<Promise<void>>();
  /** How many workspaces this run has used or is preparing. The first is preflight's. */
  #count = 1;
  #demand: Demand | undefined;

  constructor(loop: Loop) {
    this.#loop = loop;
  }

  /** Will soon add as many as are wanted by then. */
  keepAhead(demand: Demand): void {
    this.#count = Math.max(this.#count, demand.inUse);
    const isDue = this.#demand !== undefined;
    this.#demand = demand;
    if (!isDue) void pause(HEAD_START_MS, this.#over.signal).then(() => this.#meetDemand());
  }

  /** For the task that makes this many under way. Waiting for a spare that is half ready beats beginning another. */
  async claim(task: string, inUse: number): Promise<void> {
    const [spare] = this.#unclaimed;
    if (!spare || inUse + this.#unclaimed.size <= this.#count) return;
    this.#unclaimed.delete(spare);
    if (!this.#ready.has(spare)) this.#loop.run.emit({ type: "waiting", task, wait: { kind: "workspace" } });
    await spare;
  }

  async close(): Promise<void> {
    this.#over.abort();
    await Promise.all(this.#unclaimed);
  }

  /** It waits until all are in use, or the pool would hand out a prepared one. */
  #meetDemand(): void {
    const demand = this.#demand;
    this.#demand = undefined;
    if (!demand || this.#over.signal.aborted || demand.inUse + this.#unclaimed.size < this.#count) return;
    for (; this.#count < demand.wanted; this.#count++) this.#add(demand.plan);
  }

  /** Whatever goes wrong here, the task that gets this workspace meets it again, and tells of it. */
  #add(plan: Plan): void {
    const markReady = (): void => void this.#ready.add(spare);
    const spare = this.#prepare(plan).then(markReady, markReady);
    this.#unclaimed.add(spare);
  }

  async #prepare(plan: Plan): Promise<void> {
    const tip = await this.#loop.tip();
    await inWorkspace(this.#loop, (site) => {
      const signal = AbortSignal.any([site.signal, this.#over.signal]);
      return this.#loop.setup.prepare({ ...site, signal }, plan, tip);
    });
  }
}
