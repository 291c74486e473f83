import assert from "node:assert/strict";
import { startPrompt } from "../../src/app/runs.ts";
import { git, write } from "../support/folders.ts";
import { begin, commitAll, diligent, projectWith, run } from "../support/project.ts";
import { call, type Script, type Seen } from "../support/script.ts";
import { plan } from "./planning/planning.ts";

/** `src/lib/kept.js` was committed before the rule that covers it. */
function project() {
  const cwd = projectWith(["A-1"], { "src/lib/kept.js": "needle\n", "src/app.js": "needle\n" });
  commitAll(cwd, { ".gitignore": "lib/\n" });
  write(cwd, { "src/lib/built.js": "needle\n" });
  assert.equal(git(cwd, "status", "--short"), "");
  return cwd;
}

const searching =
  (then: Script, glob?: string): Script =>
  (seen) =>
    seen.step === 0 ? call("search", { pattern: "needle", glob }) : then(seen);

const hits = (requests: Seen[]) =>
  requests.filter(({ step }) => step === 1).map(({ results }) => results[0]?.match(/^[^:]+/gm));

describe("a tracked file that a .gitignore covers", () => {
  const found = ["src/app.js", "src/lib/kept.js"];

  it("is found by an Executor and by a Reviewer", async () => {
    assert.deepEqual(hits((await run(project(), searching(diligent))).requests), [found, found]);
  });

  it("is found by the Planner", async () => {
    const { requests } = await plan(
      project(),
      "Add a part",
      searching(() => "Looked."),
      { plan: "NEW.md" },
    );
    assert.deepEqual(hits(requests), [found]);
  });

  for (const [glob, files] of [
    [undefined, found],
    ["src/lib", ["src/lib/built.js", "src/lib/kept.js"]],
  ] as const) {
    it(`is found by the classic loop in ${glob ?? "the project"}`, async () => {
      const options = { maxIterations: 1 };
      const { finished, requests } = begin(
        project(),
        searching(() => "Looked.", glob),
        options,
        (settings, host) => startPrompt(settings, host, "Mend it"),
      );
      await finished;
      assert.deepEqual(hits(requests), [files]);
    });
  }
});
