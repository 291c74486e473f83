import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Question } from "../../../src/loop/run/questions.ts";
import { planOf } from "../../../src/plan/parse.ts";
import { folderWith, git, read, repoWith } from "../../support/folders.ts";
import { planText, statuses } from "../../support/project.ts";
import { call, writeFile } from "../../support/script.ts";
import { plan, submit, task } from "./planning.ts";

const sound = submit([task("H-1"), task("H-2", { depends_on: ["H-1"] })], {
  title: "Health",
  overview: "Why.",
});
const question = (text: string) => call("ask_user", { question: text, suggestions: ["Yes", "No"] });

describe("planning a feature", () => {
  it("starts from a map of the project and its instructions, and writes both files", async () => {
    const manifest = '{ "scripts": { "test": "mocha" } }';
    const cwd = folderWith({ "package.json": manifest, "src/app.js": "", "AGENTS.md": "Use tabs." });
    const { outcome, reason, requests } = await plan(cwd, "添加 /health", [sound]);
    assert.deepEqual([outcome, reason], ["complete", "Wrote PRD.md with 2 tasks."]);
    assert.match(requests[0]?.brief ?? "", /src\/app.js[^]*mocha[^]*npm test[^]*添加/);
    assert.match(requests[0]?.instructions ?? "", /Use tabs/);
    assert.equal(planOf({ name: "PRD.md", plan: read(cwd, "PRD.md") }).request, "添加 /health");
    assert.match(read(cwd, "PROGRESS.md"), /- \[ ] H-1: Build h-1\n- \[ ] H-2/);
  });

  it("writes each task's size, and drops one that it cannot use without asking again", async () => {
    const cwd = folderWith();
    const tasks = [task("H-1", { size: "large" }), { ...task("H-2"), size: "3 points" }];
    const { requests } = await plan(cwd, "A blog", [call("submit_plan", { title: "", overview: "", tasks })]);
    assert.deepEqual([read(cwd, "PRD.md").match(/.*Size.*/g), requests.length], [["**Size**: large"], 1]);
  });

  it("plans in an empty folder, into a folder that is not there yet", async () => {
    const cwd = folderWith();
    const { requests } = await plan(cwd, "A blog", [sound], { plan: "docs/blog/PRD.md" });
    assert.match(requests[0]?.brief ?? "", /The folder is empty/);
    assert.deepEqual(statuses(join(cwd, "docs/blog")), { "H-1": "pending", "H-2": "pending" });
  });

  it("has no tool that writes or runs, and changes nothing without a plan", async () => {
    const cwd = folderWith();
    const { exitCode, reason, requests } = await plan(cwd, "Implement it", [
      writeFile("a.js", ""),
      "Done.",
      "Done.",
    ]);
    assert.deepEqual(requests[0]?.tools, [
      "read_file",
      "list_files",
      "search",
      "fetch_url",
      "ask_user",
      "submit_plan",
    ]);
    assert.deepEqual([exitCode, readdirSync(cwd)], [1, []]);
    assert.match(reason, /submitted no plan.*It said: Done/);
  });

  it("passes on a few questions, by tool or in prose, and no more", async () => {
    const asked: Question[] = [];
    const ask = async (each: Question) => (asked.push(each), "Yes");
    const script = ["Which port?", ..."abcd".split("").map(question), sound];
    const { requests } = await plan(folderWith(), "Health", script, { ask });
    assert.deepEqual(
      asked.map((each) => each.kind === "model" && each.suggestions.length),
      [0, 2, 2, 2],
    );
    assert.match(requests.at(-1)?.results.join() ?? "", /^Yes,Yes,Yes,That is enough questions/);
  });

  it("is told to record assumptions when nobody is there", async () => {
    const { outcome, requests } = await plan(folderWith(), "Health", [question("Auth?"), sound]);
    assert.equal(outcome, "complete");
    for (const told of [requests[0]?.brief, requests[1]?.results[0]])
      assert.match(told ?? "", /list your assumptions/);
  });

  const bad: [RegExp, ReturnType<typeof task>[]][] = [
    [/no task/, []],
    [/no criteria/, [task("A-1", { criteria: [" "] })]],
    [
      /Remove one of these dependencies/,
      [task("A-1", { depends_on: ["A-2"] }), task("A-2", { depends_on: ["A-1"] })],
    ],
    [/A-9, which is not in the plan/, [task("A-1", { depends_on: ["A-9"] })]],
    [/More than one task/, [task("A-1"), task("A-1")]],
    [/never ends/, [task("A-1", { verification: ["npm run dev"] })]],
  ];
  for (const [fault, tasks] of bad) {
    it(`sends a plan back with "${fault.source}"`, async () => {
      const cwd = folderWith();
      const { requests } = await plan(cwd, "Health", [submit(tasks), sound]);
      assert.match(requests[1]?.results[0] ?? "", fault);
      assert.deepEqual(Object.keys(statuses(cwd)), ["H-1", "H-2"]);
    });
  }

  it("takes tasks that come as JSON in a string", async () => {
    const cwd = folderWith();
    await plan(cwd, "Health", [
      submit([], { tasks: JSON.stringify([{ ...task("A-1"), depends_on: null }]) }),
    ]);
    assert.deepEqual(statuses(cwd), { "A-1": "pending" });
  });

  it("uses the Planner that is picked, and lists them for an unknown one", async () => {
    const cwd = folderWith({
      ".github/agents/ralph-billing-planner.agent.md": "---\nmodel: big\n---\nCents.",
    });
    assert.match(
      (await plan(cwd, "Refunds", [], { planner: "tax" })).reason,
      /RalphPlanner, RalphBillingPlanner/,
    );
    const [request] = (await plan(cwd, "Refunds", [sound], { planner: "billing" })).requests;
    assert.deepEqual([request?.model, request?.instructions.slice(0, 6)], ["big", "Cents."]);
  });
});

describe("planning where there is a plan already", () => {
  const old = planText(["H-1", "H-2"]);
  const progress = (second: string) =>
    `# Progress Log\n\n## Tasks\n\n- [x] H-1: Write part h-1\n- [${second}] H-2: Write part h-2\n`;
  const fresh = { "H-1": "pending", "H-2": "pending" };

  it("leaves an unfinished plan, or a file that is no plan, unless told otherwise", async () => {
    for (const [text, remedy] of [
      [old, /2 tasks still open.*--force/],
      ["Some thoughts.\n", /not a plan.*--force/],
    ] as const) {
      const cwd = folderWith({ "PRD.md": text });
      const refused = await plan(cwd, "New", [sound]);
      const declined = await plan(cwd, "New", [sound], { ask: async () => "no" });
      assert.match(refused.reason, remedy);
      assert.deepEqual([refused.exitCode, declined.exitCode], [1, 2]);
      assert.deepEqual([refused.requests, declined.requests, read(cwd, "PRD.md")], [[], [], text]);
    }
  });

  const replacements = {
    "a finished plan": [progress("x"), {}],
    "an unfinished plan with --force": [progress(" "), { force: true }],
    "an unfinished plan when the user says so": [progress(" "), { ask: async () => "replace" }],
  } as const;
  for (const [what, [ticks, extras]] of Object.entries(replacements)) {
    it(`archives ${what}, and none of its ticks carries over`, async () => {
      const cwd = repoWith({ "PRD.md": old, "PROGRESS.md": ticks });
      const { events } = await plan(cwd, "New", [sound], extras);
      const archived = events.find((event) => event.type === "plan.written")?.archived ?? "";
      assert.deepEqual([read(archived, "PRD.md"), read(archived, "PROGRESS.md")], [old, ticks]);
      assert.deepEqual(statuses(cwd), fresh);
      assert.doesNotMatch(read(cwd, "PROGRESS.md"), /Write part|PRD/);
      assert.equal(git(cwd, "status", "--short"), " M PRD.md\n M PROGRESS.md");
    });
  }

  it("adds to a stray PROGRESS.md, whose ticks close nothing", async () => {
    const cwd = folderWith({ "PROGRESS.md": "# Diary\n\nMy words.\n\n- [x] H-1: Build h-1\n" });
    await plan(cwd, "New", [sound]);
    assert.deepEqual(statuses(cwd), fresh);
    assert.match(read(cwd, "PROGRESS.md"), /My words/);
  });

  it("keeps another plan's ticks and the user's notes in a shared PROGRESS.md", async () => {
    const rest =
      "\n## Tasks (v2.md)\n\n- [x] V-1: Write part v-1\n\n## Notes\n\n- H-1: Old lore\n- My note\n";
    const cwd = folderWith({ "PRD.md": old, "PROGRESS.md": progress("x") + rest });
    await plan(cwd, "New", [sound]);
    const other = planOf({ name: "v2.md", plan: planText(["V-1"]), progress: read(cwd, "PROGRESS.md") });
    assert.deepEqual([statuses(cwd), other.tasks[0]?.status, other.notes], [fresh, "done", ["My note"]]);
  });
});
