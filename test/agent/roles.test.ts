import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { builtInAgents, personalAgents } from "../../src/agent/agent-folders.ts";
import { loadRoles, mayRunCommands } from "../../src/agent/roles.ts";
import { type Files, folderWith, read, write } from "../support/folders.ts";

function rolesWith(files: Files) {
  const root = folderWith();
  write(join(root, ".github/agents"), files);
  return loadRoles([root]);
}

const agent = (header: string, prose = "Be brief.") => `---\n${header}\n---\n\n${prose}\n`;

describe("roles", () => {
  afterEach(() => rmSync(personalAgents(), { recursive: true, force: true }));

  it("are built in, without what the files say for a chat with no engine", async () => {
    const { planners, executor, reviewers } = await rolesWith({});
    for (const { instructions } of [...planners, executor, ...reviewers])
      assert.doesNotMatch(
        instructions,
        /Without the Ralph engine|## Overview|Start Ralph Loop|Coordinator gives/,
      );
    assert.deepEqual(reviewers.map(mayRunCommands), [true]);
  });

  it("are overridden by name, from the project before the home folder, and keep the protocol", async () => {
    write(personalAgents(), {
      "a.agent.md": agent("name: RalphExecutor\nmodel: mine", "Personal."),
      "b.md": agent("name: Ralph Reviewer\nmodel: GPT-5 (copilot)", "Personal."),
    });
    const { executor, reviewers } = await rolesWith({
      "builder.agent.md": agent("name: RalphExecutor\nmodel: [one, two]", "Commit when you are done."),
    });
    assert.deepEqual([executor.models, reviewers[0].models], [["one", "two"], ["GPT-5 (copilot)"]]);
    assert.match(executor.instructions, /^Commit when you are done.\n\n## Protocol[^]*finish_task/);
    assert.match(reviewers[0].instructions, /^Personal[^]*submit_review/);
  });

  it("keep what a user adds at the end of an installed copy", async () => {
    const name = "ralph-planner.agent.md";
    const { planners } = await rolesWith({ [name]: `${read(builtInAgents, name)}\nAlways plan docs.\n` });
    assert.match(planners[0].instructions, /Always plan docs/);
    assert.doesNotMatch(planners[0].instructions, /Without the Ralph engine/);
  });

  it("count every further Reviewer once, even a copy that has another's name", async () => {
    write(personalAgents(), {
      "ralph-api-reviewer.agent.md": "Personal.",
      "ralph-own-reviewer.agent.md": "Own.",
    });
    const { reviewers } = await rolesWith({
      "ralph-api-reviewer.agent.md": "Project.",
      "ralph-reviewer.agent.md": agent("name: RalphReviewer", "Main."),
      "ralph-security-reviewer.agent.md": agent("name: RalphReviewer", "Copy."),
    });
    assert.deepEqual(
      reviewers.map(({ name, instructions }) => `${name} ${instructions.split("\n")[0]}`),
      [
        "RalphReviewer Main.",
        "RalphApiReviewer Project.",
        "RalphSecurityReviewer Copy.",
        "RalphOwnReviewer Own.",
      ],
    );
  });

  it("let a Reviewer run commands only when its file says so", async () => {
    const lists = {
      "[execute]": true,
      "read, Bash": true,
      "['execute/runInTerminal']": true,
      "[powershell]": true,
      "[read]": false,
      "": false,
    };
    for (const [list, may] of Object.entries(lists)) {
      const { reviewers } = await rolesWith({ "r.agent.md": agent(`name: RalphReviewer\ntools: ${list}`) });
      assert.equal(mayRunCommands(reviewers[0]), may, list);
    }
  });

  const plain = agent("name: RalphExecutor\nmodel:\n  - one\n  - two");
  const saved = {
    "CRLF and a BOM": `\uFEFF${plain.replaceAll("\n", "\r\n")}`,
    "a blank first line and trailing spaces": `\n${plain.replaceAll("\n", " \n")}`,
    tabs: plain.replaceAll("  ", "\t"),
    "non-breaking spaces": plain.replaceAll(/(?<=[:-]) /g, "\u00a0"),
    "a list at the margin": plain.replaceAll("  ", ""),
    "a colon in its description": plain.replace("model", "description: Use when: building\nmodel"),
  };
  for (const [form, text] of Object.entries(saved)) {
    it(`read a file with ${form}`, async () => {
      const { executor } = await rolesWith({ "mine.agent.md": text });
      assert.deepEqual(
        [executor.models, executor.instructions.split("\n")[0]],
        [["one", "two"], "Be brief."],
      );
    });
  }

  it("name a broken file of ours, and pass over another tool's", async () => {
    const broken = [
      agent("model: [one"),
      agent("model: {a: b}"),
      "---\nmodel: one\nProse.",
      Buffer.from(`\uFEFF${plain}`, "utf16le"),
    ];
    for (const text of broken) {
      const refusal = { name: "UserError", message: /ralph-executor\.agent\.md/ };
      await assert.rejects(rolesWith({ "ralph-executor.agent.md": text }), refusal);
      const { executor } = await rolesWith({ "other.agent.md": text, "ralph-notes.md": text });
      assert.deepEqual(executor.models, []);
    }
  });

  it("load from the manual's examples", async () => {
    const page = read(builtInAgents, "../docs/agents.md");
    const examples = [...page.matchAll(/`\.github\/agents\/(.+)`\s+```markdown\s([^]+?)```/g)];
    const { planners, executor, reviewers } = await rolesWith(
      Object.fromEntries(examples.map((found) => found.slice(1))),
    );
    assert.deepEqual(
      [...planners, ...reviewers].map(({ name }) => name),
      ["RalphPlanner", "RalphBillingPlanner", "RalphReviewer", "RalphSecurityReviewer"],
    );
    assert.deepEqual(executor.models, ["claude-sonnet-4.5", "gpt-5-mini"]);
    assert.match(executor.instructions, /^You implement one task/);
  });
});
