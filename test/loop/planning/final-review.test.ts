import assert from "node:assert/strict";
import { startReview } from "../../../src/app/runs.ts";
import { wordQuestion } from "../../../src/app/wording/questions.ts";
import { git, read } from "../../support/folders.ts";
import {
  begin,
  eventsOf,
  diligent,
  type Extras,
  planText,
  projectWith,
  run,
  statuses,
} from "../../support/project.ts";
import { type Said, type Script, verdict } from "../../support/script.ts";
import { submit, task } from "./planning.ts";

const GAP = "Nothing links to the page.";

describe("the review of the whole feature", () => {
  const text = planText(["A-1", "A-2"]).replace(
    "## Overview",
    "## Request\n\nA page that users can find.\n\n## Overview",
  );
  let cwd = "";
  let first: Awaited<ReturnType<typeof run>>;

  before(async () => {
    cwd = projectWith([], { "PRD.md": text });
    first = await run(cwd, diligent, { finalReview: true });
  });
  afterEach(() => git(cwd, "checkout", "--quiet", "."));

  function reviewWith(planner: Said, extras?: Extras) {
    const script: Script = (seen) => (seen.role === "reviewer" ? verdict(seen, false, GAP) : planner);
    return begin(cwd, script, extras, startReview).finished;
  }

  it("judges every task's change, without the plan files, against the first request", () => {
    const brief = first.requests.at(-1)?.brief ?? "";
    assert.match(first.reason, /whole feature passed/);
    assert.match(brief, /A page that users can find[^]*A-1\.txt[^]*A-2\.txt/);
    assert.doesNotMatch(brief, /PROGRESS\.md/);
  });

  it("proposes the gaps as new tasks, and changes nothing else", async () => {
    const { exitCode, reason } = await reviewWith(submit([task("A-2"), task("A-3")], { overview: "Other." }));
    assert.deepEqual([exitCode, statuses(cwd)], [1, { "A-1": "done", "A-2": "done", "A-3": "pending" }]);
    assert.match(reason, /Nothing links[^]*- A-3: Build a-3/);
    assert.match(read(cwd, "PRD.md"), /A sample/);
  });

  it("tells of the gaps when the user declines the tasks, or the Planner has none", async () => {
    const ask: Extras["ask"] = async () => undefined;
    for (const { exitCode, reason } of [
      await reviewWith(submit([task("A-3")]), { ask }),
      await reviewWith(""),
    ])
      assert.deepEqual([exitCode, reason.includes(GAP)], [1, true]);
    assert.equal(git(cwd, "status", "--short"), "");
  });

  it("shows the gaps when it asks about their tasks", async () => {
    const script: Script = (seen) =>
      seen.role === "reviewer" ? verdict(seen, false, GAP) : submit([task("A-3")]);
    const running = begin(cwd, script, { ask: async () => "no" }, startReview);
    await running.finished;
    const [{ question }] = eventsOf(running, "question.asked").slice(-1);
    assert.ok(wordQuestion(question, (key) => key).detail?.startsWith(`${GAP}\n\nA-3: `));
  });

  it("is no pass without a verdict, and needs something landed", async () => {
    assert.match((await begin(cwd, () => "Looks fine.", {}, startReview).finished).reason, /gave no verdict/);
    assert.match(
      (await begin(projectWith(["A-1"]), diligent, {}, startReview).finished).reason,
      /nothing to review/,
    );
  });
});
