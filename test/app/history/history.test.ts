import assert from "node:assert/strict";
import MarkdownIt from "markdown-it";
import { planAt } from "../../../src/app/find-plans.ts";
import { asHtml } from "../../../src/app/history/as-html.ts";
import { asMarkdown, asText } from "../../../src/app/history/as-text.ts";
import { evidenceFor } from "../../../src/app/history/evidence.ts";
import { reportOn } from "../../../src/app/history/report.ts";
import { transcriptOf } from "../../../src/app/history/transcript.ts";
import { folderWith, git, write } from "../../support/folders.ts";
import { diligent, planText, projectWith, run } from "../../support/project.ts";
import { finish, verdict, writeFile } from "../../support/script.ts";

const HOSTILE = "<img src=x> [run](command:quit) @octocat #12 \u001b[2J ``` | https://example.com";

describe("the history of a run", () => {
  let cwd: string;
  const plan = () => planAt(cwd, "PRD.md");

  before(async () => {
    cwd = projectWith([
      { id: "A-1", criteria: ["It greets"], verify: ["cat app.txt", "npm run dev"] },
      "A-2",
    ]);
    await run(cwd, (seen) => {
      if (seen.role === "reviewer") return verdict(seen, true);
      if (seen.task === "A-2") return finish("blocked", HOSTILE);
      const text = seen.brief.includes("Feedback") ? "hello\n" : "broken\n";
      return { text: "Let me write it.", calls: [writeFile("app.txt", text), finish("done", "Greets.")] };
    });
  });

  it("gives a done task's criteria, checks, manual steps and earlier attempts", async () => {
    const { blocks, change } = await evidenceFor(cwd, plan(), "A-1");
    const text = asText(blocks);

    assert.equal(change?.commit, git(cwd, "rev-parse", "HEAD"));
    assert.match(text, /✓ It greets\n {2}The diff shows it\./);
    assert.match(text, /✓ cat app\.txt \(.*\)\n\n {4}hello/);
    assert.match(text, /Left for you to try\n-+\n\n- npm run dev/);
    assert.match(text, /Attempt 1\n\nThe check `sh check\.sh` failed\.\n\n {4}\.\/app\.txt:broken/);
  });

  it("gives the transcript in order, and says who speaks", async () => {
    const { events } = await evidenceFor(cwd, plan(), "A-1");
    const order =
      /RalphExecutor ──\nLet me write it\.\n\n.*✓ write_file app\.txt[^]*Sent back[^]*Attempt 2 begins[^]*✓ RalphReviewer[^]*Landed as/;
    assert.match(transcriptOf(events), order);
  });

  it("falls back on the commit's trailers in a clone", async () => {
    const clone = folderWith();
    git(clone, "clone", "--quiet", cwd, ".");
    const { blocks } = await evidenceFor(clone, planAt(clone, "PRD.md"), "A-1");

    assert.match(asText(blocks), /Ralph-Check: sh check\.sh\n- Ralph-Reviewed-By: RalphReviewer/);
    await assert.rejects(reportOn(clone, planAt(clone, "PRD.md")), /No run of PRD\.md is on record/);
  });

  it("reports what needs a person, each task's steps and the cost by role", async () => {
    const blocks = await reportOn(cwd, plan());
    const markdown = asMarkdown(blocks);
    const lanes = blocks.find((block) => block.kind === "timeline")?.lanes;

    assert.match(markdown, /## Needs you\n\n- A-2: .*\n- A-1: try by hand: npm run dev/);
    assert.match(markdown, /## Checks\n\n```text\ncat app\.txt\nsh check\.sh\n```/);
    assert.match(markdown, /\| A-1: Write part a-1 \| done \| \w{7} \| 2 \| \S+ \| 3 \|/);
    assert.match(markdown, /\| RalphExecutor \(scripted\) \| 3 \|.*\n\| RalphReviewer \(scripted\) \| 1 \|/);
    assert.deepEqual(
      lanes?.[0]?.spans.map(({ phase }) => phase),
      ["running", "checking", "running", "checking", "reviewing", "landing"],
    );
  });

  it("keeps a model's text as text in every form", async () => {
    const blocks = [...(await reportOn(cwd, plan())), ...(await evidenceFor(cwd, plan(), "A-2")).blocks];
    const likeGitHub = new MarkdownIt({ html: true, linkify: true });
    likeGitHub.linkify.set({ fuzzyLink: false });
    const rendered = likeGitHub.render(asMarkdown(blocks));

    for (const page of [rendered, asHtml(blocks)]) {
      assert.match(page, /img src=x/);
      assert.doesNotMatch(page, /<(img|a|script)\b/);
    }
    assert.doesNotMatch(rendered, /@octocat|#12/);
    assert.ok(!asText(blocks).includes("\u001b"));
  });
});

describe("the report on a plan that took several runs", () => {
  it("covers them all, and none of the plan that it replaced", async () => {
    const cwd = projectWith(["A-1", "A-2"]);
    const report = async () => asMarkdown(await reportOn(cwd, planAt(cwd, "PRD.md")));
    await run(cwd, (seen) => (seen.task === "A-2" ? finish("blocked", "Which port?") : diligent(seen)));
    await run(cwd, diligent);

    const both = await report();
    assert.match(both, /cover 2 runs/);
    assert.match(both, /\| A-1: .* \| done \| \w{7} \| 1 \| \S+ \| 2 \|/);
    assert.match(both, /\| A-2: .* \| done \| \w{7} \| 2 \| \S+ \| 3 \|/);
    assert.match(both, /\| In all \| 5 \|/);

    write(cwd, { "PRD.md": planText([{ id: "A-1", title: "Something else" }]) });
    await assert.rejects(report(), /No run of PRD\.md is on record/);
  });
});
