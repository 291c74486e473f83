import assert from "node:assert/strict";
import fc from "fast-check";
import { LandingQueue } from "../../src/loop/landing-queue.ts";

/** A commit is the letters of the changes in it, oldest first. `u` is a commit of the user's. */
const LETTERS = "abcdef";
const letter = fc.constantFrom(..."abcdefu".split(""));
const change = fc.record({
  redWith: fc.option(letter, { freq: 2 }),
  conflictsWith: fc.option(letter, { freq: 2 }),
  aborts: fc.constantFrom(false, false, false, true),
});

describe("the landing queue", () => {
  it("lands in order only what was checked on that very stack, refuses only with cause, and always drains", async () => {
    const changes = fc.array(change, { minLength: 1, maxLength: LETTERS.length });
    const property = fc.asyncProperty(
      fc.scheduler(),
      changes,
      fc.nat(2),
      async (clock, specs, userCommits) => {
        const delay = () => clock.schedule(Promise.resolve());
        let branch = "";
        const queue = new LandingQueue(async () => {
          const tip = branch;
          await delay();
          return tip;
        });
        for (let count = 0; count < userCommits; count++) void delay().then(() => (branch += "u"));

        const journeys = specs.map(async ({ redWith, conflictsWith, aborts }, at) => {
          const name = LETTERS.charAt(at);
          const stop = new AbortController();
          if (aborts) void delay().then(() => stop.abort("aborted"));
          let [base, checked] = ["", ""];
          const result = await queue
            .join<"refused", "landed">({
              signal: stop.signal,
              async stackOn(onto) {
                await delay();
                base = onto;
                return conflictsWith && onto.includes(conflictsWith)
                  ? { refusal: "refused" }
                  : { commit: onto + name };
              },
              async check() {
                await delay();
                if (redWith && (base + name).includes(redWith)) return "refused";
                checked = base + name;
                return undefined;
              },
              async land() {
                await delay();
                if (branch !== base) return "moved";
                branch += name;
                assert.equal(checked, branch);
                return "landed";
              },
            })
            .catch((error: unknown) => assert.equal(error, "aborted"));
          assert.equal(branch.includes(name), result === "landed");
          if (result === "refused") assert.ok(branch.startsWith(base), "Refused on a stack that never was.");
        });

        let settled = false;
        const all = Promise.all(journeys).finally(() => (settled = true));
        all.catch(() => {});
        await clock.waitIdle();
        assert.ok(settled, "Deadlock.");
        await all;
        const order = branch.replaceAll("u", "").split("");
        assert.deepEqual(order, order.toSorted());
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 400 });
  });
});
