import assert from "node:assert/strict";
import { git, read, write } from "../../support/folders.ts";
import { briefs, diligent, doing, landed, projectWith, run, statuses } from "../../support/project.ts";
import type { Said, Seen } from "../../support/script.ts";
import { call, runCommand, verdict, writeFile, type Script } from "../../support/script.ts";

const reviewing =
  (reviewer: (seen: Seen) => Said): Script =>
  (seen) =>
    seen.role === "reviewer" ? reviewer(seen) : diligent(seen);
const pass = (...criteria: [boolean, string][]) =>
  call("submit_review", {
    verdict: "pass",
    criteria: criteria.map(([met, evidence]) => ({ met, evidence })),
  });
const agent = (header: string, prose: string) => `---\n${header}\n---\n${prose}\n`;

describe("the review", () => {
  for (const [what, reviewer] of [
    ["answers in prose", () => "LGTM. Verdict: pass."],
    ["passes it with a criterion unmet", () => pass([true, "Seen."], [false, "Missing."])],
    ["passes it with a criterion left out", () => pass([true, "Seen."])],
  ] as const) {
    it(`blocks a task when the Reviewer ${what}`, async () => {
      const cwd = projectWith([{ id: "A-1", criteria: ["One", "Two"] }]);
      await run(cwd, reviewing(reviewer), { attempts: 1 });
      assert.deepEqual([landed(cwd), statuses(cwd)], [[], { "A-1": "blocked" }]);
    });
  }

  it("asks a silent Reviewer again, and never the Executor", async () => {
    const cwd = projectWith(["A-1"]);
    const first = await run(
      cwd,
      reviewing(() => "Hm."),
    );
    const second = await run(cwd, diligent);
    const begun = [...first.requests, ...second.requests].filter(({ step }) => step === 0);
    assert.deepEqual(
      begun.map(({ role }) => role),
      ["executor", "reviewer", "reviewer", "reviewer"],
    );
    assert.deepEqual(landed(cwd), ["A-1"]);
  });

  it("can read the plan's documents, although they are not committed", async () => {
    const cwd = projectWith([]);
    write(cwd, { "specs/a/tasks.md": "- [ ] T001 Do it\n", "specs/a/contracts/api.yaml": "paths: {}\n" });
    const look = call("read_file", { path: `${cwd}/specs/a/contracts/api.yaml` });
    const script = reviewing((seen) => (seen.step ? verdict(seen, true) : look));
    const { requests } = await run(cwd, script, { plan: "specs/a/tasks.md" });
    assert.deepEqual(requests.at(-1)?.results, ["paths: {}"]);
  });

  it("lands nothing that the Reviewer's commands did", async () => {
    const cwd = projectWith(["A-1"]);
    const meddle = runCommand("echo meddled | tee app.txt A-1.txt extra.txt && git commit -qam meddled");
    const result = await run(
      cwd,
      reviewing((seen) => (seen.step ? verdict(seen, true) : meddle)),
      { allowAllCommands: true },
    );
    assert.match(result.requests.at(-1)?.results[0] ?? "", /meddled/);
    assert.equal(git(cwd, "diff", "--name-only", "HEAD~"), "A-1.txt\nPROGRESS.md");
    assert.equal(read(cwd, "A-1.txt"), "A-1\n");
  });

  it("needs every further Reviewer's pass, and takes an override's prose, model and tools", async () => {
    const cwd = projectWith(["A-1"], {
      ".github/agents/mine.agent.md": agent("name: RalphReviewer\nmodel: careful", "House rules."),
      ".github/agents/ralph-security-reviewer.agent.md": agent("description: x", "Look for injection."),
    });
    let looks = 0;
    const script = reviewing((seen) =>
      verdict(seen, !seen.instructions.includes("injection") || ++looks > 1, "It is unsafe."),
    );
    const result = await run(cwd, script);
    const reviews = result.requests.filter(({ role }) => role === "reviewer");
    assert.deepEqual(
      reviews.map(({ model }) => model),
      ["careful", "scripted", "careful", "scripted"],
    );
    assert.match(reviews[0]?.instructions ?? "", /^House rules\.[^]*submit_review/);
    assert.ok(!reviews[0]?.tools.includes("run_command"));
    assert.match(briefs(result)[1] ?? "", /RalphSecurityReviewer failed it: It is unsafe/);
    assert.match(git(cwd, "log", "-1"), /Reviewed-By: RalphReviewer\n.*Reviewed-By: RalphSecurityReviewer/);
  });

  it("tells a small model what it has not been shown of a 10,000-line diff", async () => {
    const cwd = projectWith([{ id: "A-1", description: "Keep this sentence." }]);
    const script = doing(
      runCommand("seq -f 'line number %g' 10000 > big.md"),
      writeFile("yarn.lock", "locked\n"),
    );
    const result = await run(cwd, script, { maxInputTokens: 12_000, allowAllCommands: true });
    const [brief = ""] = briefs(result, "reviewer");
    assert.match(
      brief,
      /Keep this sentence[^]*Passed: sh check\.sh[^]*yarn\.lock[^]*not been shown[^]*big\.md/,
    );
    assert.doesNotMatch(brief, /\+locked/);
    assert.equal(result.exitCode, 0);
  });
});
