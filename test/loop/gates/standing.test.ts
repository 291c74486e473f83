import assert from "node:assert/strict";
import { Standing } from "../../../src/loop/gates/standing.ts";
import type { Plan } from "../../../src/plan/plan.ts";

const planWith = (...checks: string[]) => ({ checks }) as Plan;
const result = (command: string, ok: boolean) => ({ command, ok, output: "", durationMs: 0 });

describe("the standing of checks", () => {
  it("takes the options' checks, else the plan's, else all that were ever inferred", () => {
    assert.deepEqual(new Standing(["option"]).checks(planWith("plan"), ["now"]), ["option"]);
    const standing = new Standing([]);
    standing.adopt(["earlier"]);
    assert.deepEqual(standing.checks(planWith("plan"), ["now"]), ["plan"]);
    assert.deepEqual(standing.checks(planWith(), ["now"]), ["earlier", "now"]);
  });

  it("enforces a red chain's green stages, and the chain itself from when it first passes", () => {
    const standing = new Standing(["chain"]);
    standing.excuse("chain", "allowed", ["lint"]);
    standing.learn([result("chain", false)]);
    assert.deepEqual(
      [standing.checks(planWith()), standing.excuseFor("chain")],
      [["lint", "chain"], "allowed"],
    );
    standing.learn([result("chain", true)]);
    assert.deepEqual([standing.checks(planWith()), standing.excuseFor("chain")], [["chain"], undefined]);
  });

  it("excuses only a check that a change brings to a new project", () => {
    const standing = new Standing([]);
    standing.adopt(["old"]);
    standing.expect(["early"], planWith());
    assert.equal(standing.excuseFor("early"), undefined);
    standing.isNewProject = true;
    standing.expect(["old", "new"], planWith());
    standing.expect(["unused"], planWith("stated"));
    assert.deepEqual(
      ["old", "new", "unused"].map((check) => standing.excuseFor(check)),
      [undefined, "premature", undefined],
    );
  });
});
