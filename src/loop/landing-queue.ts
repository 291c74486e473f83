import { Bell } from "./bell.ts";

/** A reviewed change, as the queue sees it. `Refusal` is whatever keeps it from landing. */
export interface Passenger<Refusal, Arrival> {
  signal: AbortSignal;
  /** Puts the change on top of this commit, and gives the resulting commit. */
  stackOn(onto: string): Promise<{ commit: string } | { refusal: Refusal }>;
  /** Checks the change as it was last stacked. */
  check(): Promise<Refusal | undefined>;
  /** Lands it, unless it must be stacked and checked again, as when the branch has moved. */
  land(): Promise<Arrival | "moved">;
}

interface Place {
  /** The commit that it expects to land: `pending` while that is being made, `none` if it looks like failing. */
  hope: { commit: string } | "pending" | "none";
}

/**
 * A merge train. Changes land in order of arrival, and each is checked on top of those ahead of it while they
 * are still being checked. Only a refusal at the head, on the branch's real code, counts.
 */
export class LandingQueue {
  readonly #tip: () => Promise<string>;
  readonly #line: Place[] = [];
  readonly #changed = new Bell();

  constructor(tip: () => Promise<string>) {
    this.#tip = tip;
  }

  async join<Refusal, Arrival>(passenger: Passenger<Refusal, Arrival>): Promise<Refusal | Arrival> {
    const place: Place = { hope: "pending" };
    this.#line.push(place);
    try {
      for (;;) {
        this.#set(place, "pending");
        await this.#changed.until(() => this.#ahead(place) !== "pending", passenger.signal);
        const ahead = this.#ahead(place);
        const wasFirst = this.#line[0] === place;
        const refusal = await this.#try(
          place,
          passenger,
          typeof ahead === "object" ? ahead.commit : await this.#tip(),
        );
        if (refusal !== undefined && wasFirst) return refusal;

        await this.#changed.until(
          () => this.#line[0] === place || this.#ahead(place) !== ahead,
          passenger.signal,
        );
        if (refusal !== undefined || this.#line[0] !== place) continue;
        const arrival = await passenger.land();
        if (arrival !== "moved") return arrival;
      }
    } finally {
      this.#line.splice(this.#line.indexOf(place), 1);
      this.#changed.ring();
    }
  }

  async #try<Refusal>(
    place: Place,
    passenger: Passenger<Refusal, unknown>,
    onto: string,
  ): Promise<Refusal | undefined> {
    const stacked = await passenger.stackOn(onto);
    if ("commit" in stacked) this.#set(place, stacked);
    const refusal = "commit" in stacked ? await passenger.check() : stacked.refusal;
    if (refusal !== undefined) this.#set(place, "none");
    return refusal;
  }

  /** What this place should be stacked on. `none` means the branch itself. */
  #ahead(place: Place): Place["hope"] {
    const before = this.#line.slice(0, this.#line.indexOf(place));
    return before.findLast(({ hope }) => hope !== "none")?.hope ?? "none";
  }

  #set(place: Place, hope: Place["hope"]): void {
    place.hope = hope;
    this.#changed.ring();
  }
}
