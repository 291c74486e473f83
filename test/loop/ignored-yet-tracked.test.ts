import assert from "node:assert/strict";
import { type startPlan, startPrompt } from "../../src/app/runs.ts";
import { git, write } from "../support/folders.ts";
import { begin, commitAll, diligent, meanwhile, projectWith, run } from "../support/project.ts";
import { call, type Script, type Seen } from "../support/script.ts";
import { plan } from "./planning/planning.ts";

/** `src/lib/kept.js` and `api/.env` were committed before the rules that cover them. */
function project() {
  const cwd = projectWith(["A-1"], {
    "src/lib/kept.js": "needle\n",
    "src/app.js": "needle\n",
    ".gitignore": "",
    "api/.env": "WORD=needle\n",
  });
  commitAll(cwd, { ".gitignore": "lib/\n.env\n" });
  write(cwd, { "src/lib/built.js": "needle\n" });
  assert.equal(git(cwd, "status", "--short"), "");
  return cwd;
}

const searching =
  (then: Script, glob?: string): Script =>
  (seen) =>
    seen.step === 0 ? call("search", { pattern: "needle", glob }) : then(seen);

const classic: typeof startPlan = (settings, host) => startPrompt(settings, host, "Mend it");

const hits = (requests: Seen[]) =>
  requests.filter(({ step }) => step === 1).map(({ results }) => results[0]?.match(/^[^:]+/gm));

describe("a tracked file that a .gitignore covers, unless it is a .env", () => {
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
        classic,
      );
      await finished;
      assert.deepEqual(hits(requests), [files]);
    });
  }

  it("does not stop the classic loop when git fails", async () => {
    const cwd = project();
    const script = meanwhile(
      () => write(cwd, { ".git/index": "damaged" }),
      searching(() => "Looked."),
    );
    const { finished, requests } = begin(cwd, script, { maxIterations: 1 }, classic);
    assert.deepEqual([(await finished).outcome, hits(requests)], ["limit-reached", [["src/app.js"]]]);
  });
});
