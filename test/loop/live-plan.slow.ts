import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { git, read, repoWith, write } from "../support/folders.ts";
import {
  begin,
  briefs,
  diligent,
  landed,
  meanwhile,
  person,
  planText,
  projectWith,
  run,
} from "../support/project.ts";
import { finish, withLenientReviewer, writeFile } from "../support/script.ts";
import { until } from "../support/until.ts";

const checklist = (...items: string[]) => `# Plan\r\n\r\n${items.map((item) => `* ${item}\r\n`).join("")}`;

describe("edits to the plan during a run", () => {
  it("are kept and take effect, and no tick goes to the wrong task", async () => {
    const cwd = repoWith({ "PRD.md": checklist("[ ] Write apples", "[ ] Write pears") });
    const edit = () => write(cwd, { "PRD.md": checklist("[ ] Write plums", "[ ] Write apples") });
    const script = withLenientReviewer(({ brief }) => [
      writeFile(/Write (\w+)/.exec(brief)?.[1] ?? "", ""),
      finish(),
    ]);
    await run(cwd, meanwhile(edit, script), { jobs: 1 });
    assert.equal(read(cwd, "PRD.md"), checklist("[x] Write plums", "[x] Write apples"));
    assert.match(git(cwd, "show", "HEAD~:PRD.md"), /\[ \] Write plums\s+\* \[x\] Write apples/);
    assert.ok(!existsSync(join(cwd, "pears")));
  });

  it("have a reworded task judged as it now reads", async () => {
    const cwd = projectWith(["A-1"]);
    const reword = () => write(cwd, { "PRD.md": planText([{ id: "A-1", criteria: ["It is blue"] }]) });
    const result = await run(cwd, meanwhile(reword));
    assert.match(briefs(result, "reviewer").at(-1) ?? "", /It is blue/);
    assert.deepEqual(landed(cwd), ["A-1"]);
  });

  for (const [what, script] of [
    ["stops its Executor", () => ({ trouble: "silent" as const })],
    ["is not overwritten by a block", () => finish("blocked")],
  ] as const) {
    it(`close a task by a tick, which ${what}`, async () => {
      const cwd = projectWith(["A-1"]);
      const result = await run(
        cwd,
        meanwhile(() => write(cwd, { "PROGRESS.md": "- [x] A-1\n" }), script),
      );
      assert.deepEqual([result.exitCode, landed(cwd), read(cwd, "PROGRESS.md")], [0, [], "- [x] A-1\n"]);
    });
  }

  it("hold a task that is under way to a check that was added", async () => {
    const cwd = projectWith(["A-1"]);
    const add = () => write(cwd, { "PRD.md": planText(["A-1"], { checks: ["test ! -f A-1.txt"] }) });
    const result = await run(cwd, meanwhile(add), { attempts: 1 });
    assert.match(result.blocked[0]?.reason ?? "", /test ! -f A-1\.txt/);
  });

  it("hold a task back while one that it builds on is reopened", async () => {
    const cwd = projectWith(["A-1", "A-2"], { "PROGRESS.md": "- [x] A-1\n- [ ] A-2\n" });
    const result = await run(
      cwd,
      meanwhile(() => write(cwd, { "PROGRESS.md": "- [ ] A-1\n- [ ] A-2\n" })),
    );
    assert.deepEqual([landed(cwd), result.iterations], [["A-1", "A-2"], 2]);
  });

  it("are waited for while they leave the plan broken", async () => {
    const cwd = projectWith(["A-1"]);
    const running = begin(
      cwd,
      meanwhile(() => write(cwd, { "PRD.md": planText(["A-1", "A-1"]) })),
      person(),
    );
    await until("it waits", () => running.state.wait?.kind === "broken-plan");
    write(cwd, { "PRD.md": planText(["A-1"]) });
    assert.deepEqual([(await running.finished).exitCode, running.requests.length], [0, 2]);
  });
});

describe("other people's plans", () => {
  it("runs a prd.json by priority, and ticks it in place", async () => {
    const story = (id: string, priority: number) => ({
      id,
      title: id,
      acceptanceCriteria: ["Works"],
      priority,
      passes: false,
    });
    const plan = JSON.stringify(
      { project: "Shop", userStories: [story("US-1", 2), story("US-2", 1)] },
      undefined,
      "\t",
    );
    const cwd = repoWith({ "prd.json": plan });
    await run(cwd, diligent);
    assert.deepEqual(
      [landed(cwd), read(cwd, "prd.json")],
      [["US-2", "US-1"], plan.replaceAll("false", "true")],
    );
  });

  it("resumes a numbered Chinese plan in a package of a monorepo whose path has spaces", async () => {
    const sample = fileURLToPath(new URL("../plan/fixtures/chinese-numbered", import.meta.url));
    const files = ["PRD.md", "PROGRESS.md"].map((name) => [`包/订单 导出/${name}`, read(sample, name)]);
    const cwd = join(repoWith(Object.fromEntries(files), "我的 项目-"), "包/订单 导出");
    const result = await run(cwd, diligent, { check: "test -f PRD.md" });
    assert.deepEqual([result.exitCode, landed(cwd)], [0, ["EXPORT-002", "EXPORT-003"]]);
    assert.equal(read(cwd, "PROGRESS.md"), read(sample, "PROGRESS.md").replaceAll("[ ]", "[x]"));
    assert.equal(read(cwd, "EXPORT-003.txt"), "EXPORT-003\n");
  });
});
