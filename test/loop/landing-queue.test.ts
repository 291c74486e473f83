import assert from "node:assert/strict";
import fc from "fast-check";
import { LandingQueue, type QueuedChange, type Stack } from "../../src/loop/landing-queue.ts";

/** A commit is the letters of the changes in it, oldest first. `u` is a commit of the user's. */
const LETTERS = "abcdef";
const letter = fc.constantFrom(..."abcdefu".split(""));
const change = fc.record({
  redWith: fc.option(letter, { freq: 2 }),
  conflictsWith: fc.option(letter, { freq: 2 }),
  failsReview: fc.constantFrom(false, false, false, true),
  isPatient: fc.boolean(),
  aborts: fc.constantFrom(false, false, false, true),
});

/** Takes a change the way that an attempt does: a reservation, a first check, a review, and the queue. */
async function journey(
  queue: LandingQueue,
  change: QueuedChange<"refused", "landed">,
  passesReview: () => Promise<boolean>,
  tip: () => string,
) {
  const position = queue.reserve();
  try {
    const stacked = await change.stackOn(
      (await queue.ahead(position, change.signal)) ?? { commit: tip(), checks: [] },
    );
    if ("commit" in stacked) queue.expect(position, stacked);
    if ("refusal" in stacked || (await change.check())) queue.cancel(position);
    return (await passesReview()) ? await queue.join(position, change) : "failed";
  } finally {
    queue.cancel(position);
  }
}

describe("the landing queue", () => {
  it("lands only what was checked on that very stack, refuses only with cause, and always drains", async () => {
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

        const journeys = specs.map(async ({ redWith, conflictsWith, failsReview, isPatient, aborts }, at) => {
          const name = LETTERS.charAt(at);
          const stop = new AbortController();
          const { signal } = stop;
          if (aborts) void delay().then(() => stop.abort("aborted"));
          let [stack, checked] = [{ commit: "", checks: [] }, ""];
          const change: QueuedChange<"refused", "landed"> = {
            signal,
            patience: isPatient ? new Promise(() => {}) : delay(),
            async stackOn(onto) {
              await delay();
              if (stack.commit !== onto.commit + name) stack = { commit: onto.commit + name, checks: [] };
              return conflictsWith && onto.commit.includes(conflictsWith) ? { refusal: "refused" } : stack;
            },
            async check() {
              await delay();
              if (redWith && stack.commit.includes(redWith)) return "refused";
              checked = stack.commit;
              return undefined;
            },
            async land() {
              await delay();
              if (branch + name !== stack.commit) return "moved";
              branch += name;
              assert.equal(checked, branch);
              return "landed";
            },
          };
          const result = await journey(
            queue,
            change,
            () => delay().then(() => !failsReview),
            () => branch,
          ).catch((error: unknown) => assert.equal(error, "aborted"));
          assert.equal(branch.includes(name), result === "landed");
          if (result === "refused")
            assert.ok(branch.startsWith(stack.commit.slice(0, -1)), "Refused on a stack that never was.");
        });

        let settled = false;
        const all = Promise.all(journeys).finally(() => (settled = true));
        all.catch(() => {});
        await clock.waitIdle();
        assert.ok(settled, "Deadlock.");
        await all;
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 400 });
  });

  it("stacks nothing twice when every change is good and waits its turn, whatever order the reviews end in", async () => {
    const property = fc.asyncProperty(fc.scheduler(), async (clock) => {
      const delay = () => clock.schedule(Promise.resolve());
      let branch = "";
      const queue = new LandingQueue(async () => branch);
      const stacks = new Map<string, Stack>();
      const journeys = LETTERS.split("").map((name) =>
        journey(
          queue,
          {
            signal: new AbortController().signal,
            patience: new Promise(() => {}),
            async stackOn(onto) {
              await delay();
              const commit = onto.commit + name;
              const stack = stacks.get(commit) ?? { commit, checks: [] };
              stacks.set(commit, stack);
              return stack;
            },
            check: () => delay().then(() => undefined),
            land: () => delay().then(() => ((branch += name), "landed")),
          },
          () => delay().then(() => true),
          () => branch,
        ),
      );
      await clock.waitFor(Promise.all(journeys));
      assert.deepEqual([branch, stacks.size], [LETTERS, LETTERS.length]);
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });
});
