import assert from "node:assert/strict";
import { wordOutcome } from "../../../src/app/wording/summaries.ts";
import { doing, planText, projectWith, run } from "../../support/project.ts";
import { writeFile } from "../../support/script.ts";

async function adviceAfter(manifest: object) {
  const cwd = projectWith([], { "PRD.md": planText(["A-1"], { setup: ["true"] }), "package.json": "{}" });
  const outcome = await run(cwd, doing(writeFile("package.json", JSON.stringify(manifest))));
  assert.equal(outcome.landed.length, 1);
  return wordOutcome(outcome).find(({ label }) => label === "Dependencies")?.items;
}

describe("the user's own installation", () => {
  it("is said to be stale when a dependency lands, and not for another change to the manifest", async () => {
    assert.deepEqual(
      await Promise.all([adviceAfter({ dependencies: { helmet: "8" } }), adviceAfter({ description: "A" })]),
      [["They changed in package.json. Run `npm install` in your own folder."], undefined],
    );
  });
});
